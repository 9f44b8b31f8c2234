"""Limits on what a fight may hold.

Upkeep, answers and endings are never refused, so their cost is limited here, when it is set up. Only growth
is refused, which lets a fight that is already past a limit play on.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from bot.dice import DiceError
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import OFFERED_ATTACKS, TAKE
from bot.engine.flow.work import MAX_DICE
from bot.engine.model.amounts import sample
from bot.engine.model.messages import msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, Fight, pack

MAX_STATE_BYTES = 500_000
MAX_FIGHT_CONDITIONS = 2_000
MAX_PENDING_DICE = 10_000
MAX_ABILITY_USES = 1_000
MAX_OPEN_QUESTIONS = 300
_SMALL_GROWTH = 2_000
# Damage or healing each turn writes an event, which costs about as much as this many dice.
_DICE_FOR_A_TICK = 5
# The fields of a parked attack that hold dice.
_DICE_FIELDS = ("dice", "heal", "value")

_TOO_LARGE = (
    f"A fight's sheets, conditions and open questions take at most {MAX_STATE_BYTES // 1000} kB. "
    "Use fewer or shorter ones, or make room with /gm remove."
)
_TOO_MANY_CONDITIONS = (
    f"A fight holds at most {MAX_FIGHT_CONDITIONS:,} conditions. Make room with /condition remove."
)
_TOO_MANY_DICE = (
    f"A round's conditions and the open questions may roll at most {MAX_PENDING_DICE:,} dice between them. "
    "Use fewer dice, or first settle some questions or remove some conditions."
)


def refuse_growth(before: Fight, editor: FightEditor, *, plays_a_turn: bool) -> None:
    """Refuse a command that has taken a fight past a limit, or further past it."""

    def check(measure: Callable[[FightReader], float], limit: int, message: str, slack: int = 0) -> None:
        size = measure(editor)
        if size > limit and size > measure(FightReader(before, editor.rules)) + slack:
            raise Refusal(message)

    # The few bytes that an attack or a move adds must not stop a full fight. The log's limit bounds them.
    check(_state_bytes, MAX_STATE_BYTES, _TOO_LARGE, _SMALL_GROWTH if plays_a_turn else 0)
    if editor.added_conditions:
        check(_conditions, MAX_FIGHT_CONDITIONS, _TOO_MANY_CONDITIONS)
    if editor.added_conditions or editor.fight.questions:
        check(_pending_dice, MAX_PENDING_DICE, _TOO_MANY_DICE)


def has_room_for_ability(editor: FightEditor) -> bool:
    """Tell whether one more trigger or later part may run, and say so the first time that none may.

    They can run in an answer or at the end of a turn, which nothing refuses.
    """
    editor.meter.spend(len(editor.present) // 8)
    has_room = (
        editor.ability_uses < MAX_ABILITY_USES
        and len(editor.dice) < MAX_DICE
        and len(editor.fight.questions) < MAX_OPEN_QUESTIONS
        and _conditions(editor) < MAX_FIGHT_CONDITIONS
    )
    if not (has_room or editor.stopped_abilities):
        editor.stopped_abilities = True
        editor.say(msg("Too much is happening at once, so the remaining abilities are left to the table"))
    return has_room


def _state_bytes(reader: FightReader) -> int:
    return len(pack(reader.fight))


def _conditions(reader: FightReader) -> int:
    return sum(len(who.conditions) for who in reader.fight.combatants)


def _pending_dice(reader: FightReader) -> float:
    """Estimate the dice of one round's upkeep, and of answering every open question."""
    fight, total = reader.fight, 0.0
    asked = {pending.who for pending in fight.questions}
    for who in fight.combatants:
        for condition in who.conditions:
            for tick in reader.in_force(condition).rules.ticks:
                total += max(_dice_in(reader, condition.value or tick.dice), _DICE_FOR_A_TICK)
        # An answer can set off an attack by whoever gives it, or by anyone who takes every offer.
        if who.id in asked or (asked and who.standing_orders.get(OFFERED_ATTACKS) == TAKE):
            total += _largest_attack(reader, who)
    for pending in fight.questions:
        for step in pending.steps:
            total += sum(_dice_in(reader, dice) for dice in _formulas(msgspec.msgpack.decode(step)))
    return total


def _largest_attack(reader: FightReader, who: Combatant) -> float:
    totals = (
        sum(_dice_in(reader, dice) for dice in (attack.value, *(part.dice for part in attack.damage)))
        for attack in who.sheet.attacks
    )
    return max(totals, default=0)


def _formulas(stored: object) -> Iterator[str]:
    if isinstance(stored, list):
        for each in stored:
            yield from _formulas(each)
    elif isinstance(stored, dict):
        for field, value in stored.items():
            if field in _DICE_FIELDS and isinstance(value, str):
                yield value
            elif isinstance(value, list | dict):
                yield from _formulas(value)


def _dice_in(reader: FightReader, text: str) -> float:
    if text:
        reader.meter.spend(10 + len(text))
        with suppress(DiceError):
            return sample(text).expected_dice
    return 0
