"""The tests of a part that can be settled by looking, with no die and no question."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from bot.engine.abilities.values import Scope
from bot.engine.model.amounts import OF_TARGET, has_dice
from bot.engine.model.attacks import DiceShown
from bot.engine.model.parts import Comparison, ConditionTest, DiceShow, PartTest, RollTest
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant
from bot.engine.parsing.names import fold

BLOODIED = "bloodied"

COMPARE: Mapping[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def is_certain(test: PartTest) -> bool:
    """Tell whether a test needs neither dice nor an answer."""
    if isinstance(test, Comparison):
        return not (has_dice(test.left) or has_dice(test.right))
    return isinstance(test, ConditionTest | RollTest)


def concerns_target(test: PartTest) -> bool:
    """Tell whether a test can come out differently for each target."""
    if isinstance(test, Comparison):
        return OF_TARGET in test.left or OF_TARGET in test.right
    return isinstance(test, ConditionTest) and not test.of_self


def holds(scope: Scope, test: PartTest) -> bool:
    """Tell whether a test is certain to pass."""
    if isinstance(test, ConditionTest):
        return _has(scope, scope.user if test.of_self else scope.target, test.name) != test.negated
    if isinstance(test, Comparison) and is_certain(test):
        return COMPARE[test.operator](scope.number(test.left), scope.number(test.right))
    return isinstance(test, RollTest) and _is_shown(scope.shown, test)


def _is_shown(shown: DiceShown, test: RollTest) -> bool:
    return {
        DiceShow.EVEN: shown.face > 0 and shown.face % 2 == 0,
        DiceShow.ODD: shown.face % 2 == 1,
        DiceShow.AT_LEAST: shown.face >= test.least,
        DiceShow.DOUBLES: shown.doubles,
    }[test.shows]


def could_pass(scope: Scope, part: Attack) -> bool:
    """Tell whether none of a part's tests is certain to fail."""
    return all(holds(scope, test) or not is_certain(test) for test in part.tests)


def _has(scope: Scope, who: Combatant, name: str) -> bool:
    reader = scope.reader
    wanted = {fold(name), reader.rules.conditions.proper_name(name)}
    # Players can tell this much of an NPC's HP from the word for its health.
    if BLOODIED in wanted and 0 < 2 * who.hp <= reader.max_hp(who):
        return True
    return any(fold(active.condition.name) in wanted for active in reader.conditions(who))


def without_passed_tests(scope: Scope, part: Attack) -> Attack:
    """Drop the tests on the user that pass now, so that paying the price cannot make them fail."""
    tests = tuple(test for test in part.tests if concerns_target(test) or not holds(scope, test))
    return replace(part, tests=tests)
