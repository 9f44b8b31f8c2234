"""Naming one alternative of an ability, for the button that picks it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, assert_never

from msgspec.structs import replace

from bot.engine.model import effects
from bot.engine.model.amounts import DEALT, HP, MAX_HP, OF_TARGET, WEAPON, filled_in
from bot.engine.model.parts import Recipient
from bot.engine.model.sheet import Attack
from bot.engine.parsing.stat_line import stat_label
from bot.engine.readback.amounts import AmountWriter, as_typed, in_words
from bot.engine.readback.modifiers import predicates
from bot.engine.readback.phrases import distance

if TYPE_CHECKING:
    from bot.engine.rules.ruleset import Ruleset

MAX_LABEL = 60
_NAMED_RECIPIENTS = (Recipient.SELF, Recipient.ALLY, Recipient.ALLIES, Recipient.ENEMIES)


def short_label(rules: Ruleset, part: Attack) -> str:
    """Say briefly what a part does. It holds no word that a member made up, so it can be stored as it is."""
    stats = [stat.name for stat in rules.sheet.stats]
    common_names = {HP, MAX_HP, WEAPON, DEALT, *stats, *rules.sheet.pools}

    def write(amount: str, noun: str) -> str:
        amount = filled_in(amount, lambda name: _unless_made_up(name, common_names))
        return as_typed(in_words(rules, amount), noun)

    words = ", ".join(_pieces(rules, part, write)) or "carry on"
    if part.targets and part.targets.who in _NAMED_RECIPIENTS:
        words = f"{part.targets.who}: {words}"
    return textwrap.shorten(words[0].upper() + words[1:], MAX_LABEL, placeholder="…")


def whole_label(rules: Ruleset, ability: Attack) -> str:
    """Say briefly what an ability does, with whatever its user may pick instead."""
    first, *others = (short_label(rules, each) for each in (ability, *ability.alternatives))
    if len(others) > 1:
        return f"{first}, or {len(others)} other choices"
    return ", or ".join([first, *(each[0].lower() + each[1:] for each in others)])


def _unless_made_up(name: str, common_names: set[str]) -> str:
    bare = name.removeprefix(OF_TARGET)
    return bare if bare in common_names else "pool"


def _pieces(rules: Ruleset, part: Attack, write: AmountWriter) -> Iterator[str]:
    if part.hits > 1:
        yield f"{part.hits} attacks"
    for damage in part.damage:
        yield write(damage.dice, damage.type or "damage")
    if not part.damage and rules.attacks.rolls_to_hit(part):
        yield "attack"
    if part.heal:
        yield f"heal {write(part.heal, '')}"
    if part.inflicts:
        name = rules.conditions.proper_name(part.inflicts)
        yield f"inflict {name if name in rules.conditions.table else 'a condition'}"
    for effect in part.effects:
        yield _effect(rules, effect, write)
    yield from (f"ignore {protection}" for protection in part.ignores)
    if part.save:
        yield f"{stat_label(part.save)} save"
    for later in part.parts:
        yield from _pieces(rules, replace(later, parts=()), write)


def _effect(rules: Ruleset, effect: effects.Effect, write: AmountWriter) -> str:
    match effect:
        case effects.Strike() | effects.Plus():
            word = "strike" if isinstance(effect, effects.Strike) else "plus"
            return f"{word} {write(effect.amount, effect.damage_type)}".strip()
        case effects.TempHp():
            return write(effect.amount, "temporary HP")
        case effects.Revive():
            return f"revive with {write(effect.amount, 'HP')}"
        case effects.Restore():
            return f"restore {write(effect.amount, '')}"
        case effects.Gives():
            changes = [change.removeprefix("has ") for change in predicates(effect.rules, write)]
            return ", ".join(changes) or "a reminder"
        case effects.ForcedMove():
            return f"{'pull' if effect.pulls else 'push'} {distance(rules, effect.distance)}"
        case effects.FreeMove():
            return f"step {distance(rules, effect.distance)}"
        case effects.Extra():
            return f"extra {effect.kind}"
        case effects.Note():
            return "a note"
        case effects.Become():
            return "change form"
        case effects.Cleanse() | effects.Reroll() | effects.Cancel() | effects.Intercept() | effects.Summon():
            return type(effect).__name__.lower()
        case _:
            assert_never(effect)
