"""Checks, degrees of success, and the penalties that do not stack."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec.structs import replace

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackRoll, Outcome
from bot.engine.model.messages import Text, msg
from bot.engine.model.rolls import Roll, RollModifier
from bot.engine.model.state import Combatant
from bot.engine.rules.check_rules import CheckRules
from bot.rulesets.runes.rulings import DEGREES
from bot.rulesets.runes.state import RunesCondition

_CRITICAL_MARGIN = 10
_NATURAL_SHIFTS = {20: 1, 1: -1}
# Their penalties are of one type, so only the worse counts.
_SAME_TYPE = frozenset({RunesCondition.SICK, RunesCondition.FRIGHTENED})


class Degree(IntEnum):
    """How well a check went."""

    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3


_OUTCOMES = {Degree.SUCCESS: Outcome.HIT, Degree.CRITICAL_SUCCESS: Outcome.CRITICAL}


class RunesChecks(CheckRules):
    """A d20 plus modifiers, judged in four degrees."""

    def roll(self, editor: FightEditor, who: Combatant, modifiers: Sequence[RollModifier]) -> Roll:
        """Roll a d20 with the modifiers that stack."""
        return super().roll(editor, who, _stacked(modifiers))

    def succeeds(self, reader: FightReader, roll: Roll, dc: int) -> bool:
        """Tell whether a check is at least a success, once a natural 20 or 1 has shifted it."""
        return degree(reader, roll, dc) >= Degree.SUCCESS


def _stacked(modifiers: Sequence[RollModifier]) -> Sequence[RollModifier]:
    """Leave out the milder of two penalties of one type, and note that on the other."""
    same_type = [each for each in modifiers if each.condition in _SAME_TYPE]
    if len(same_type) < 2:
        return modifiers
    worse, milder = sorted(same_type, key=lambda each: each.flat)
    label = msg("{worse} ({milder} does not stack)", worse=worse.label, milder=milder.label)
    return [replace(each, label=label) if each is worse else each for each in modifiers if each is not milder]


def natural_shift(reader: FightReader, roll: Roll) -> int:
    """Count the degrees that a natural 20 or 1 adds."""
    if roll.natural in _NATURAL_SHIFTS and reader.house_rule(DEGREES) == "on":
        return _NATURAL_SHIFTS[roll.natural]
    return 0


def degree(reader: FightReader, roll: Roll, dc: int) -> Degree:
    """Judge a roll against a DC."""
    margin = roll.total - dc
    unshifted = Degree.SUCCESS if margin >= 0 else Degree.FAILURE
    if reader.house_rule(DEGREES) == "off":
        return unshifted
    if margin >= _CRITICAL_MARGIN:
        unshifted = Degree.CRITICAL_SUCCESS
    elif margin <= -_CRITICAL_MARGIN:
        unshifted = Degree.CRITICAL_FAILURE
    if shift := natural_shift(reader, roll):
        return Degree(min(max(unshifted + shift, Degree.CRITICAL_FAILURE), Degree.CRITICAL_SUCCESS))
    return unshifted


def highest_dc_met(reader: FightReader, roll: Roll) -> int:
    """Give the highest DC against which a roll succeeds, once a natural 20 or 1 has shifted it."""
    shift = natural_shift(reader, roll)
    if shift > 0:
        return roll.total + _CRITICAL_MARGIN - 1
    return roll.total - _CRITICAL_MARGIN if shift else roll.total


def judge_attack(reader: FightReader, roll: Roll, ac: int, breakdown: Text) -> AttackRoll:
    """Judge an attack roll against an AC."""
    outcome = _OUTCOMES.get(degree(reader, roll, ac), Outcome.MISS)
    return AttackRoll(outcome, breakdown, roll.total, roll.natural, margin=highest_dc_met(reader, roll) - ac)
