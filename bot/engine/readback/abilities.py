"""Reading a whole entry of a sheet back: its triggers, parts, alternatives and prices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bot.engine.model.parts import Chance, Comparison, ConditionTest, Joiner, PartTest
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.text import listed
from bot.engine.model.timing import TriggerEvent, When
from bot.engine.readback import prices
from bot.engine.readback.amounts import with_average
from bot.engine.readback.parts import PartWording, makes_attack_roll
from bot.engine.readback.phrases import event, sentence
from bot.engine.readback.targets import TARGET, USER, recipient_of

if TYPE_CHECKING:
    from bot.engine.rules.ruleset import Ruleset

_OPERATORS = {
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
    "=": "is",
    "!=": "is not",
}
_MOMENTS = {
    TriggerEvent.ATTACKED: " (before the roll)",
    TriggerEvent.HIT: " (before the damage)",
}


def read_back(rules: Ruleset, sheet: Sheet, attack: Attack) -> str:
    """Say what an entry on this sheet does, with all that was assumed and its average effect."""
    pieces = (_AbilityWording(rules, sheet, each).sentences() for each in (attack, *attack.also))
    text = " Also: ".join(" ".join(map(sentence, sentences)) for sentences in pieces)
    return " ".join([text, *map(sentence, _creatures(attack))])


def _creatures(attack: Attack) -> Iterator[str]:
    """Show each creature's own sheet, since an approval covers it."""
    for creature in attack.creatures():
        if lines := "; ".join(filter(None, (creature.stats, creature.attacks))):
            yield f"“{creature.name}” has {lines}"


@dataclass
class _AbilityWording:
    """One active ability, passive or trigger. It is walked in order, as a joiner looks back."""

    rules: Ruleset
    sheet: Sheet
    first: Attack
    has_attacked: bool = False
    latest_was_save: bool = False

    def sentences(self) -> Iterator[str]:
        first = self.first
        opening = "always on" if first.passive else _trigger(first.when) if first.when else ""
        yield from self._choice(first, opening, is_first=True)
        if self.rules.abilities.is_magic(first):
            yield "magical"
        if first.passive:
            return
        if first.when and first.asks:
            yield "asks first"
        action = prices.action_taken(self.rules, first) if first.is_active or first.asks else "automatic"
        yield ", ".join([action, *self._price(first)])

    def _price(self, part: Attack) -> list[str]:
        return list(prices.beside_the_action(self.rules, part, partial(with_average, self.rules, self.sheet)))

    def _choice(self, part: Attack, opening: str, *, is_first: bool) -> Iterator[str]:
        """Give a part and those that follow it, or each of its alternatives by number."""
        if not is_first and (price := self._price(part)):
            opening = f"{opening}, if {USER} chooses to pay {listed(price)}"
        if not part.alternatives:
            yield from self._chain(part, opening, is_first=is_first)
            return
        options = (part, *part.alternatives)
        yield _after(opening, f"{USER} picks one of {len(options)}")
        before = (self.has_attacked, self.latest_was_save)
        for number, option in enumerate(options, 1):
            self.has_attacked, self.latest_was_save = before
            first_words, *rest = self._chain(option, "", is_first=is_first)
            yield f"option {number}: {first_words}"
            yield from rest

    def _chain(self, part: Attack, opening: str, *, is_first: bool) -> Iterator[str]:
        when = self.first.when
        whom = recipient_of(self.rules, self.sheet, part, when, is_first=is_first)
        first_words, *rest = PartWording(self.rules, self.sheet, part, whom, when).sentences()
        tests = [self._test(test, whom.briefly) for test in part.tests]
        yield _after(opening, _after(" and ".join(tests), first_words))
        yield from rest
        yield from self.rules.abilities.explain_traits(self.sheet, part)
        if part.save or makes_attack_roll(self.rules, part):
            self.latest_was_save = bool(part.save)
            self.has_attacked = self.has_attacked or not part.save
        for later in part.parts:
            yield from self._choice(later, self._joiner(later), is_first=False)

    def _joiner(self, part: Attack) -> str:
        match part.joiner:
            case Joiner.ON_HIT:
                return "if that save fails" if self.latest_was_save else "if this ability's attack hits"
            case Joiner.ON_MISS:
                return "if this ability's attack misses" if self.has_attacked else "if that save passes"
            case Joiner.ON_CRIT:
                return "if this ability's attack is a critical hit"
            case Joiner.ON_ROLL:
                die = "the attack's die" if self.has_attacked else "a d20, rolled once for this ability,"
                return f"if {die} shows {part.least_roll} or more"
        return "then"

    def _test(self, test: PartTest, whom: str) -> str:
        match test:
            case Chance():
                return f"{test.percent}% of the time"
            case ConditionTest():
                who = USER if test.of_self else "the opponent" if self.first.passive else whom or TARGET
                return f"if {who} {'does not have' if test.negated else 'has'} “{test.name}”"
            case Comparison():
                left, right = (with_average(self.rules, self.sheet, side) for side in (test.left, test.right))
                return f"if {left} {_OPERATORS[test.operator]} {right}"
        return f"if {USER} answers yes to “{test.words}”"


def _trigger(when: When) -> str:
    return f"whenever {event(when, 'an ally' if when.ally else USER)}{_MOMENTS.get(when.event, '')}"


def _after(opening: str, words: str) -> str:
    if opening == "then":
        return f"then {words}"
    return f"{opening}, {words}" if opening else words
