"""What an attack's traits mean: its cost, its range, and whom it can hurt."""

from collections.abc import Sequence

from bot.engine.model.sheet import Attack, Damage, Sheet, once_per_attack
from bot.engine.model.tags import Tag
from bot.engine.rules.budget import Cost
from bot.rulesets.runes.state import ONE_ACTION, ONE_REACTION, RunesActionKind, RunesTag, RunesTrait

# The most range increments that each kind of weapon can cross.
MOST_INCREMENTS = {RunesTrait.THROWN: 5, RunesTrait.PROJECTILE: 10}
RANGES = (RunesTrait.RANGE, *MOST_INCREMENTS)
CASTING = (RunesTrait.MATERIAL, RunesTrait.SOMATIC, RunesTrait.VERBAL)
PROVOKING = (RunesTrait.MOVE, RunesTrait.INTRICATE, RunesTrait.MANIPULATE)
RECURRING = (RunesTrait.EACH_START, RunesTrait.EACH_END)
# Each of these costs this much times its rating, which only `actions` has above 1.
COSTS: dict[str, Cost] = {
    RunesTrait.FREE: {},
    RunesTrait.REACTION: ONE_REACTION,
    RunesTrait.ACTIONS: ONE_ACTION,
    RunesTrait.BONUS: ONE_ACTION,
}
_BY_HAND = (RunesTrait.MATERIAL, RunesTrait.SOMATIC)
CLOSE = (RunesTrait.MELEE, RunesTrait.REACH)
_MAGICAL = (RunesTrait.MAGICAL, RunesTrait.SPELL, *CASTING)
_NEVER_A_STRIKE = (RunesTrait.SPELL, RunesTrait.AREA, *CASTING)

UNARMED = Attack(
    "Fist",
    to_hit=0,
    damage=(Damage("1d4", "bludgeoning"),),
    traits={RunesTrait.AGILE: 1, RunesTrait.NONLETHAL: 1},
    id=-1,
)


def has_any(attack: Attack, traits: tuple[RunesTrait, ...]) -> bool:
    """Tell whether an attack has at least one of these traits."""
    return not attack.traits.keys().isdisjoint(traits)


def traits_among(attack: Attack, traits: tuple[RunesTrait, ...]) -> list[RunesTrait]:
    """List which of these traits an attack has."""
    return [trait for trait in traits if trait in attack.traits]


@once_per_attack
def recurs(attack: Attack) -> bool:
    """Tell whether an ability takes effect on each of its target's turns, rather than when it is used."""
    return has_any(attack, RECURRING)


@once_per_attack
def rolls_to_hit(attack: Attack) -> bool:
    """Tell whether an attack is rolled against AC."""
    # This is asked at every stage of an attack, and most attacks have no traits to look through.
    return attack.rolls_to_hit and not (attack.traits and recurs(attack))


@once_per_attack
def cost_of(attack: Attack) -> Cost:
    """Give an attack's cost: as stated, else one action for each part of a casting, else one."""
    if not attack.traits:
        return ONE_ACTION
    for trait, cost in COSTS.items():
        if trait in attack.traits:
            return {kind: each * attack.traits[trait] for kind, each in cost.items()}
    return {RunesActionKind.ACTION: len(traits_among(attack, CASTING)) or 1}


@once_per_attack
def provoking_traits(attack: Attack) -> Sequence[RunesTrait]:
    """List an attack's traits that provoke. Casting with the hands is manipulation."""
    if not attack.traits:
        return []
    traits = traits_among(attack, PROVOKING)
    if has_any(attack, _BY_HAND) and RunesTrait.MANIPULATE not in traits:
        traits.append(RunesTrait.MANIPULATE)
    return traits


def is_melee(attack: Attack) -> bool:
    """Tell whether an attack can be made within reach, rather than only shot or cast from afar."""
    return has_any(attack, CLOSE) or (rolls_to_hit(attack) and not has_any(attack, RANGES))


@once_per_attack
def is_strike(attack: Attack) -> bool:
    """Tell whether an attack is a plain one-action Strike."""
    if not attack.is_unlimited or has_any(attack, _NEVER_A_STRIKE):
        return False
    return rolls_to_hit(attack) and cost_of(attack) == ONE_ACTION


@once_per_attack
def is_lethal_melee_strike(attack: Attack) -> bool:
    """Tell whether an attack is of the kind that threatens."""
    lethal = bool(attack.damage) and RunesTrait.NONLETHAL not in attack.traits
    return lethal and is_strike(attack) and is_melee(attack)


def extra_reach(attack: Attack) -> int:
    """Count the hexes that a weapon adds to natural reach. Plain `reach` is `reach 2`, which adds one."""
    if RunesTrait.REACH not in attack.traits:
        return 0
    return (attack.traits[RunesTrait.REACH] or 2) - 1


def increments_ignored(attack: Attack) -> int:
    """Count the range increments that an attack ignores. Plain `volley` is `volley 1`."""
    if RunesTrait.VOLLEY not in attack.traits:
        return 0
    return attack.traits[RunesTrait.VOLLEY] or 1


def furthest_range(attack: Attack) -> int | None:
    """Count the hexes that an attack with a range or an increment can cross. Plain `range` has no limit."""
    trait = traits_among(attack, RANGES)[0]
    return attack.traits[trait] * (MOST_INCREMENTS.get(trait, 1) + increments_ignored(attack)) or None


@once_per_attack
def is_magic(attack: Attack) -> bool:
    """Tell whether an attack is magical, as every spell is."""
    return has_any(attack, _MAGICAL)


@once_per_attack
def tags_of(attack: Attack) -> Sequence[str]:
    """List what a condition might forbid about an attack or ability, beside how it is cast."""
    tags: list[str] = [] if attack.benign else [Tag.ATTACK]
    if is_strike(attack):
        tags.append(RunesTag.STRIKE)
    return tags


def passes_through(attack: Attack, target: Sheet) -> bool:
    """Tell whether the target is incorporeal and the attack is not magical."""
    return bool(target["incorporeal"]) and not is_magic(attack)


def is_immune(target: Sheet, damage_type: str) -> bool:
    """Tell whether a target ignores damage of one type."""
    return bool(target[f"immune {damage_type}"])


def can_hurt(attack: Attack, target: Sheet) -> bool:
    """Tell whether any of an attack's damage would get through to a target."""
    if passes_through(attack, target):
        return False
    # Untyped dice count towards the first type, as they do when rolled.
    return any(not is_immune(target, part.type or attack.damage[0].type) for part in attack.damage)
