"""Saying whom a part of an ability reaches."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.engine.model.parts import Recipient, Targets
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.tags import AttackTag
from bot.engine.model.timing import TriggerEvent, When
from bot.engine.readback.phrases import distance

if TYPE_CHECKING:
    from bot.engine.rules.ruleset import Ruleset

USER = "the user"
TARGET = "the target"
_OWN_ATTACKS = (TriggerEvent.I_HIT, TriggerEvent.I_MISS, TriggerEvent.I_CRIT, TriggerEvent.I_KILL)


@dataclass
class Mention:
    """Someone who is described in full the first time that they come up, and briefly after that."""

    in_full: str
    briefly: str

    def __call__(self) -> str:
        """Give the words for this mention."""
        words, self.in_full = self.in_full, self.briefly
        return words


def recipient_of(rules: Ruleset, sheet: Sheet, part: Attack, when: When | None, *, is_first: bool) -> Mention:
    """Describe whom a part is for, with its range. `when` is the trigger that the part belongs to."""
    targets = part.targets or Targets(Recipient.SELF if part.passive else Recipient.TARGET)
    reach = _reach(rules, sheet, part)
    if targets.burst:
        centre = f"a target{reach}" if rules.abilities.is_ranged(part) else USER
        kinds = {Recipient.ALLIES: "each ally", Recipient.ENEMIES: "each enemy"}
        within = distance(rules, targets.burst)
        return Mention(f"{kinds.get(targets.who, 'everyone')} within {within} of {centre}", "each")
    match targets.who:
        case Recipient.SELF:
            return Mention(USER, USER)
        case Recipient.SUBJECT:
            subject = "that ally" if when and when.ally else USER
            return Mention(subject, subject)
        case Recipient.OTHER_PARTY:
            return Mention(_other_party(when) + _if_within(rules, sheet, part), _other_party(when))
        case Recipient.ALLIES:
            return Mention(f"every ally{_within(rules, sheet, part)} ({USER} too)", "each")
        case Recipient.ENEMIES:
            return Mention(f"every enemy{_within(rules, sheet, part)}", "each")
    return _picked(part, targets, reach, is_first=is_first)


def _picked(part: Attack, targets: Targets, reach: str, *, is_first: bool) -> Mention:
    one, several = {Recipient.ALLY: ("an ally", "allies"), Recipient.ENEMY: ("an enemy", "enemies")}.get(
        targets.who, ("a target", "targets")
    )
    if targets.most > 1:
        return Mention(f"each of up to {targets.most} {several}{reach}", "each")
    if targets.who is Recipient.TARGET and not is_first:
        return Mention(TARGET, TARGET)
    if AttackTag.AREA in part.traits:
        return Mention(f"each target in an area{reach}", "each")
    return Mention(one + reach, f"that {targets.who}" if targets.who is not Recipient.TARGET else TARGET)


def _other_party(when: When | None) -> str:
    if when and when.event in _OWN_ATTACKS:
        return "the one attacked"
    return "the healer" if when and when.event is TriggerEvent.HEALED else "the attacker"


def _within(rules: Ruleset, sheet: Sheet, part: Attack) -> str:
    furthest = rules.abilities.range_of(sheet, part)
    return "" if furthest is None else f" within {distance(rules, furthest)}"


def _if_within(rules: Ruleset, sheet: Sheet, part: Attack) -> str:
    within = _within(rules, sheet, part)
    return within and f" (if{within})"


def _reach(rules: Ruleset, sheet: Sheet, part: Attack) -> str:
    return _within(rules, sheet, part) or " at any range"
