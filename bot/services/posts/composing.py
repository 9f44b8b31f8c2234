"""Writing a post: its prose, with each `[[roll]]` made in place."""

import re
from typing import NamedTuple

from bot import dice
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.text import clean
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.posts.prose import DIE, for_discord, tidy, without_dice_marks
from bot.services.posts.speakers import Speaker
from bot.services.rolls.rolling import ResolvedDice, Roller

MAX_POST = 3500
MAX_ROLLS = 10
MAX_ROLL_TEXT = 60

# What a card has for the prose and its list of rolls, and what a roll needs of it beside its own text.
_CARD_ROOM = 3650
_ROOM_FOR_A_ROLL = 90
_LONGEST_TOTALS = 24
# A roll may end with a label in brackets, as `[[1d6[fire]]]` does.
_ROLL = re.compile(r"(?<!\\)\[\[(.{0,200}?)\]\](?!\])")
_OPENING = re.compile(r"(?<!\\)\[\[")
_LITERALLY = "For brackets that roll nothing, type \\[["


class Post(NamedTuple):
    """Prose whose rolls have been made."""

    speaker: Speaker
    # Markdown as it was typed, with each result in place.
    text: str
    # The dice of each roll, as the channel may see them.
    rolls: list[str]
    # In full, those that would show an NPC's secret numbers.
    secret_rolls: list[str]


async def compose(app: App, caller: Caller, speaker: Speaker, typed: str) -> Post:
    """Make a post. Its dice are those of `/roll`, so it neither uses nor shows a fight's sealed dice."""
    if not (text := without_dice_marks(tidy(typed))):
        raise Refusal("There is nothing to say.")
    parts = _ROLL.split(text)
    prose, asked = parts[::2], parts[1::2]
    if any(map(_OPENING.search, prose)):
        raise Refusal(f"A roll that opens with [[ must close with ]] on the same line. {_LITERALLY}")
    if len(asked) > MAX_ROLLS:
        raise Refusal(f"A post can have at most {MAX_ROLLS} rolls.")
    readings = [await _read(app, caller, speaker, each) for each in asked]
    _require_room(text, prose, readings)

    written, rolls, secret_rolls = prose[0], [], []
    for reading, following in zip(readings, prose[1:], strict=True):
        result = app.rolls.roll_resolved(reading)
        # Showing the dice that were asked for keeps `[[20]]` from passing for a lucky roll.
        written += f"`{DIE} {_as_shown(reading)} = {_totals(result)}`{following}"
        in_full = str(result).replace("\n", "; ")
        if reading.character and speaker.has_secret_stats:
            rolls.append(f"**{_totals(result)}** · with a secret stat")
            secret_rolls.append(in_full)
        else:
            rolls.append(in_full)
    return Post(speaker, written, rolls, secret_rolls)


async def _read(app: App, caller: Caller, speaker: Speaker, asked: str) -> ResolvedDice:
    roller = Roller(speaker.name, speaker.rules, speaker.sheet or Sheet())
    try:
        reading = await app.rolls.read(caller, asked, roller)
        dice.check(reading.text, reading.stats)
    except dice.DiceError as error:
        raise Refusal(f"I cannot roll [[{asked[:MAX_ROLL_TEXT]}]]. {error} {_LITERALLY}") from None
    if reading.character and speaker.sheet is None:
        raise Refusal(
            f"{speaker.name} has no stats here, so [[{asked}]] needs a number in place of its stat."
        )
    if len(reading.text) > MAX_ROLL_TEXT:
        raise Refusal(f"A roll in a post is at most {MAX_ROLL_TEXT} characters. Use /roll for a longer one.")
    return reading


def _require_room(text: str, prose: list[str], readings: list[ResolvedDice]) -> None:
    """Refuse a post that might not fit its card, before any die is rolled."""
    shown = for_discord("".join(prose)) + "".join(each.text for each in readings)
    needed = len(shown.encode("utf-16-le")) // 2 + _ROOM_FOR_A_ROLL * len(readings)
    if (excess := max(len(text) - MAX_POST, needed - _CARD_ROOM)) > 0:
        raise Refusal(f"That is about {excess:,} characters too long for one card. Split it into two posts.")


def _as_shown(reading: ResolvedDice) -> str:
    """Give a roll's text, with nothing in its label that could end its box or pass for another result."""
    return without_dice_marks(clean(reading.text)).replace("`", "'")


def _totals(result: dice.Result) -> str:
    totals = ", ".join(map(str, result.totals))
    return totals if len(totals) <= _LONGEST_TOTALS else f"{result.total} in all"
