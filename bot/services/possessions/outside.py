"""Healing and items outside a fight, on the wounds that characters have kept."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from bot.engine import between_fights
from bot.engine.abilities.possessions import spending_in
from bot.engine.commands.act import Act, find_action
from bot.engine.commands.joining import Join
from bot.engine.flow.decide import Decision
from bot.engine.flow.editor import CommandInput
from bot.engine.flow.reader import FightReader, Member
from bot.engine.flow.sealed_dice import KEY_BYTES
from bot.engine.menus import details
from bot.engine.model.inventory import Spending, Supplies
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Fight, QuestionKind, Wounds
from bot.engine.model.text import clean
from bot.engine.parsing.items import item_key
from bot.engine.parsing.names import fold
from bot.engine.rules.ruleset import Ruleset
from bot.engine.rules.wounds import wounds_of
from bot.engine.view import EventText, narrate
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character, Unapproved, choose
from bot.services.characters.rows import read_wounds, setting_wounds
from bot.services.characters.sheet_changes import running_fights
from bot.services.possessions import in_fights, receipts
from bot.services.possessions.in_fights import HoldingsChanged
from bot.services.profiles.profile import find_character
from bot.storage.journal import FightSnapshot
from bot.storage.tables import characters

MAX_TARGETS = 10
_MENTION = re.compile(r"<@!?([0-9]{1,18}|[1-8][0-9]{18})>(.*)")
_NO_FIGHT = (
    "There is no fight here. Start one with /init start. Outside a fight, /act takes only a saved "
    "character's healing abilities and items."
)


class _Present(NamedTuple):
    """A character that takes part."""

    member: int
    character: Character


async def running_fight_of(app: App, guild: int, member: int, character: int) -> FightSnapshot | None:
    """Find a fight under way that a member's character is in, or has left and could come back to."""
    snapshots = await running_fights(app, Caller(guild, 0, member, 0, 0))
    return next((each for each in snapshots if character in in_fights.characters_in(each.fight)), None)


async def use(app: App, caller: Caller, act: Act) -> list[EventText]:
    """Use one of a saved character's abilities or items, keep what it heals, and pay for it for good."""
    if not (owned := await app.played.ranked(caller)):
        raise Refusal(_NO_FIGHT)
    user = _Present(caller.user, choose(owned, str(act.actor or "")))
    rules = user.character.rules
    ability = _find_ability(FightReader((await _stage(app, caller, [user]))[0], rules), act.action)
    targets = await _targets(app, caller, str(act.target or ""))
    present = list({each.character.id: each for each in (user, *targets)}.values())
    for each in present:
        await _require_free(app, caller, each, rules, acts=each is present[0])
    before, supplies = await _stage(app, caller, present)
    names = {who.character: who.name for who in before.combatants}
    named = ", ".join(names[each.character.id] for each in targets) or None
    command = replace(act, action=ability.name, actor=before.acting[0], target=named)
    decision = await _decide(app, caller, FightReader(before, rules), command, supplies)
    old, new = _wounds_in(before, rules), _wounds_in(decision.fight, rules)
    if old == new and not between_fights.has_note(ability):
        raise Refusal(
            f"{ability.name} would change no kept wounds, so it is not used. Anything else that it does "
            "lasts only in a fight."
        )
    spending = spending_in(decision.fight)
    if old != new and not spending:
        await _require_free_rest(app, caller, ability)
    changed = {character: wounds for character, wounds in new.items() if wounds != old[character]}
    await _commit(app, caller, present, changed, spending, supplies)
    return narrate(decision.events, decision.names, secrets=False)


async def usable(app: App, caller: Caller, actor: str) -> dict[str, str]:
    """List what a character could use outside a fight, each with its price."""
    user = _Present(caller.user, choose(await app.played.ranked(caller), actor))
    reader = FightReader((await _stage(app, caller, [user]))[0], user.character.rules)
    who = reader.fight.combatants[0]
    return {e.name: details(reader, who, e) for e in who.sheet.attacks if between_fights.helps_only(e)}


async def _stage(app: App, caller: Caller, present: Sequence[_Present]) -> tuple[Fight, Supplies]:
    settings, rules = (await app.servers.get(caller.guild)).settings, present[0].character.rules
    ids = [each.character.id for each in present]
    supplies = await in_fights.supplies_for(app.possessions, settings, rules, ids)
    joins = [(member, Join(each.name, each.sheet, each.id, wounds=each.wounds)) for member, each in present]
    return between_fights.stage(rules, settings.house_rules(rules), joins, supplies), supplies


def _find_ability(reader: FightReader, name: str) -> Attack:
    who = reader.fight.combatants[0]
    if who.inventory and (problem := who.inventory.problems.get(item_key(name))):
        raise Refusal(problem)
    with suppress(Refusal):
        found = find_action(reader, who, name)
        if isinstance(found, Attack) and between_fights.helps_only(found):
            return found
    raise Refusal(f"{_NO_FIGHT} “{clean(name)[:64]}” is not one that {who.name} can use now.")


async def _targets(app: App, caller: Caller, typed: str) -> list[_Present]:
    names = list(filter(None, map(str.strip, typed.split(","))))
    if len(names) > MAX_TARGETS:
        raise Refusal(f"Outside a fight, name at most {MAX_TARGETS} characters.")
    return [await _target(app, caller, name) for name in names]


async def _target(app: App, caller: Caller, typed: str) -> _Present:
    """Find a character by its player's mention, or by its whole name, as a profile is found."""
    if mention := _MENTION.fullmatch(typed):
        member, typed = int(mention[1]), mention[2].strip()
    else:
        named = select(characters.c.user_id).filter_by(guild_id=caller.guild, folded=fold(typed))
        members = {row.user_id for row in await app.db.rows(named)}
        if caller.user not in members and len(members) != 1:
            problem = "Several characters are" if members else "No character here is"
            raise Refusal(f"{problem} called “{clean(typed)[:64]}”. Type a whole name, or @ its player.")
        member = caller.user if caller.user in members else members.pop()
    return _Present(member, await find_character(app, caller, member, typed))


async def _require_free(app: App, caller: Caller, who: _Present, rules: Ruleset, *, acts: bool) -> None:
    """Require that a character could join a fight of this system, and is in none."""
    character = who.character
    if character.rules is not rules:
        raise Refusal(f"{character.name} is a {character.rules.title} character, and not {rules.title}.")
    try:
        await app.characters.joining(caller.guild, who.member, rules, character.name)
    except Unapproved:
        if acts:
            raise
    if await running_fight_of(app, caller.guild, who.member, character.id):
        raise Refusal(f"{character.name} is in a fight in another channel. Use it there, or once that ends.")


async def _decide(app: App, caller: Caller, staged: FightReader, act: Act, supplies: Supplies) -> Decision:
    defined = (await app.servers.get(caller.guild)).settings.conditions
    dice = app.fights.decider.dice_for(secrets.token_bytes(KEY_BYTES))
    # Nobody is a GM here, staff included.
    inputs = CommandInput(Member(caller.user), dice, now=caller.now, defined=defined, supplies=supplies)
    decision = await app.fights.decider.decide(staged.fight, staged.rules, act, inputs)
    if any(each.prompt.kind is not QuestionKind.OFFER for each in decision.fight.questions):
        raise Refusal(f"{act.action} stops to ask a question, so it works only in a fight.")
    return decision


def _wounds_in(fight: Fight, rules: Ruleset) -> dict[int, Wounds | None]:
    reader = FightReader(fight, rules)
    return {who.character: wounds_of(reader, who) for who in fight.combatants if who.character}


async def _require_free_rest(app: App, caller: Caller, ability: Attack) -> None:
    """Refuse healing that could be repeated for ever, unless the member could simply rest instead."""
    if (await app.servers.get(caller.guild)).settings.resting == "staff":
        raise Refusal(
            f"Staff decide on rests here, so healing outside a fight must use up an item or a daily use. "
            f"{ability.name} does neither."
        )


async def _commit(
    app: App,
    caller: Caller,
    present: Sequence[_Present],
    wounds: dict[int, Wounds | None],
    spending: dict[int, Spending],
    supplies: Supplies,
) -> None:
    """Keep the wounds and take the price, unless either has changed since it was read."""
    seen = {each.character.id: each.character.wounds for each in present}
    try:
        async with app.possessions.changing(*seen) as locked:
            await receipts.claim_interaction(locked.connection, caller)
            in_fights.require_unchanged(locked, supplies)
            stored = await locked.connection.execute(select(characters).where(characters.c.id.in_(seen)))
            if {row.id: read_wounds(row.wounds) for row in stored} != seen:
                raise HoldingsChanged
            for character, spent in spending.items():
                await in_fights.charge(locked, character, spent, Spending())
            for character, kept in wounds.items():
                await locked.connection.execute(setting_wounds(character, kept))
    except HoldingsChanged:
        raise Refusal("Those wounds or items changed just now, so nothing was used. Try again.") from None
