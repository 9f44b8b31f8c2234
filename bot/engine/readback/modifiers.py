"""Saying what a condition's rules do to whoever bears it."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.model.condition_rules import ConditionModifier, ConditionRules, Scale
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.model.text import listed
from bot.engine.parsing.stat_line import stat_label
from bot.engine.parsing.stat_mistakes import ABILITIES
from bot.engine.readback.amounts import AmountWriter, as_typed
from bot.engine.readback.phrases import attack_kind, other_end, sentence

# By tag: what is changed, and the same with a place for the attacks that a filter picks out.
_CHANGED: dict[str, tuple[str, str]] = {
    Tag.ATTACK: ("attacks", "{}"),
    Tag.ATTACKED: ("attacks against them", "{} against them"),
    Tag.CHECK: ("checks", "checks against {}"),
    Tag.SAVE: ("saves", "saves against {}"),
    Tag.DEFENCE: ("defence", "defence against {}"),
    Tag.DAMAGE: ("damage dealt", "damage dealt with {}"),
    Tag.TAKES: ("damage taken", "damage taken from {}"),
    Tag.HEALING: ("healing received", "healing received from {}"),
    Tag.SPEED: ("speed", "speed against {}"),
}
_SCALED: dict[str, tuple[str, str]] = {
    Tag.DAMAGE: ("deals {} damage", "with"),
    Tag.TAKES: ("takes {} damage", "from"),
    Tag.HEALING: ("receives {} healing", "from"),
    Tag.SPEED: ("has {} speed", "against"),
}
_BANS: dict[str, str] = {
    Tag.MOVE: "cannot move",
    Tag.ATTACK: "cannot attack",
    Tag.REACTION: "has no reactions",
    Tag.ACT: "takes no actions",
    Tag.TURN: "loses their turns",
    AttackTag.MAGIC: "cannot use magic",
}


def summarise(condition_rules: ConditionRules) -> str:
    """Write a condition's rules as sentences. Its reminders are left out, being a member's own words."""
    clauses = [*_roll_changes(condition_rules, as_typed), *_other_changes(condition_rules, as_typed)]
    return " ".join(map(sentence, clauses))


def predicates(condition_rules: ConditionRules, write: AmountWriter) -> list[str]:
    """Write a condition's rules so that each can follow its bearer, as `has +2 to attacks` can."""
    own = tuple(each for each in condition_rules.modifiers if each.tags[0] != Tag.ATTACKED)
    rolls = [f"has {change}" for change in _roll_changes(replace(condition_rules, modifiers=own), write)]
    return [*rolls, *_changes_to_attackers(condition_rules, write), *_other_changes(condition_rules, write)]


def _changes_to_attackers(condition_rules: ConditionRules, write: AmountWriter) -> Iterator[str]:
    for modifier in condition_rules.modifiers:
        if modifier.tags[0] == Tag.ATTACKED:
            yield from (f"gives enemies {size} {_changed(modifier)}" for size in _sizes(modifier, write))


def _roll_changes(condition_rules: ConditionRules, write: AmountWriter) -> Iterator[str]:
    """Say each size of change once, with all that it applies to."""
    by_size: dict[str, list[str]] = {}
    for modifier in condition_rules.modifiers:
        for size in _sizes(modifier, write):
            by_size.setdefault(size, []).append(_changed(modifier))
    for size, changed in by_size.items():
        yield f"{size} {listed(changed, most=len(changed))}"


def _sizes(modifier: ConditionModifier, write: AmountWriter) -> Iterator[str]:
    # A type that is also the filter is said with the filter.
    added_type = "" if modifier.type in modifier.tags else modifier.type
    if modifier.flat:
        yield f"{as_typed(f'{modifier.flat:+}', added_type)} to"
    if modifier.amount:
        yield f"{write(modifier.amount, added_type)} to"
    if modifier.advantage:
        yield "advantage on" if modifier.advantage > 0 else "disadvantage on"


def _changed(modifier: ConditionModifier) -> str:
    return _rolls_changed(modifier) + _other_end(modifier)


def _other_end(modifier: ConditionModifier) -> str:
    preposition = "against" if modifier.tags[0] in (Tag.ATTACK, Tag.DAMAGE) else "by"
    return other_end(preposition, modifier.tags, modifier.unless)


def _rolls_changed(modifier: ConditionModifier) -> str:
    tag, *filters = modifier.tags
    is_of_stat = tag == Tag.CHECK or (tag in (Tag.ATTACK, Tag.SAVE) and set(filters) <= set(ABILITIES))
    if is_of_stat and len(filters) == 1 and not modifier.unless:
        return f"{stat_label(filters[0])} {_CHANGED[tag][0]}"
    # A number changes the stat wherever it is used, and advantage only its rolls.
    stat = stat_label(tag) + (" rolls" if modifier.advantage else "")
    whole, filtered = _CHANGED.get(tag, (stat, stat + " for {}"))
    return filtered.format(attack_kind(filters, modifier.unless)) if filters or modifier.unless else whole


def _other_changes(condition_rules: ConditionRules, write: AmountWriter) -> Iterator[str]:
    for modifier in condition_rules.modifiers:
        if modifier.scale:
            yield _scaled(modifier, modifier.scale)
    for tick in condition_rules.ticks:
        damage = f"{tick.type} damage".strip()
        change = f"heals {write(tick.dice, '')}" if tick.heals else f"takes {write(tick.dice, damage)}"
        yield f"{change} as each of their turns {tick.phase}s"
    for tag in condition_rules.forbids:
        yield _BANS.get(tag, f"cannot use {tag.title()}")
    if condition_rules.moves_safely:
        yield "provokes no attacks by moving"
    if condition_rules.taunts:
        yield "has disadvantage on attacks against all but whoever taunted them"


def _scaled(modifier: ConditionModifier, scale: Scale) -> str:
    tag, *filters = modifier.tags
    change, preposition = _SCALED.get(tag, (f"has {{}} {tag}", "against"))
    words = change.format("no" if scale is Scale.NONE else scale)
    if filters or modifier.unless:
        words += f" {preposition} {attack_kind(filters, modifier.unless)}"
    return words + _other_end(modifier)
