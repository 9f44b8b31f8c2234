"""The stat line, its limits at creation, and the presets."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.model.amounts import has_dice
from bot.engine.model.sheet import Attack, Damage, Sheet
from bot.engine.model.sheet_rules import (
    BrokenLimit,
    BuildLimits,
    LikelyMistake,
    Preset,
    SheetKey,
    SheetRules,
    ValueKind,
)
from bot.engine.model.text import listed
from bot.rulesets.common.sheets import (
    ability_errors,
    conflicting_traits,
    later_part_errors,
    named_parts,
    unused_value,
)
from bot.rulesets.common.vocabulary import AC, ANY_DAMAGE_TYPE
from bot.rulesets.vadratha import builder, gear
from bot.rulesets.vadratha.abilities import VadrathaAbilities
from bot.rulesets.vadratha.builder import STATS
from bot.rulesets.vadratha.conditions import CONDITIONS
from bot.rulesets.vadratha.gear import Mold
from bot.rulesets.vadratha.state import VadrathaTrait

POINTS = 8
_DELIVERIES = (VadrathaTrait.MELEE, VadrathaTrait.RANGED, VadrathaTrait.THROWN)
_TRAITS = (
    SheetKey(Mold.LIGHT.value, ValueKind.FLAG),
    SheetKey(Mold.MODERATE.value, ValueKind.FLAG, ("medium",)),
    SheetKey(Mold.HEAVY.value, ValueKind.FLAG),
    *(
        SheetKey(trait.value, ValueKind.RATED, ("range", "projectile"), low=1, unit="blocks")
        if trait is VadrathaTrait.RANGED
        else SheetKey(trait.value, ValueKind.FLAG, ends_name=trait is not VadrathaTrait.VERBAL)
        for trait in VadrathaTrait
    ),
)
_FOR_NPCS = (
    SheetKey("hp", low=1, high=99_999),
    AC,
    SheetKey("armoured", ValueKind.FLAG, ("armored",)),
    SheetKey("named", ValueKind.FLAG),
)


def max_hp(sheet: Sheet) -> int:
    """Work out HP, unless a GM has stated it."""
    return sheet["hp"] or max(20 + 2 * sheet["vit"], 1)


def _points_left(sheet: Sheet) -> int:
    return POINTS - sum(sheet[stat] for stat in STATS)


def _over_caps(sheet: Sheet) -> int:
    highest, *others = sorted((sheet[stat] for stat in STATS), reverse=True)
    return max(highest - 5, 0) + sum(max(score - 3, 0) for score in others)


def _stats_too_high(sheet: Sheet) -> Iterator[str]:
    for stat in STATS:
        if sheet[stat] > 5:
            yield f"{stat.upper()} must be from -3 to 5."
    if len(high := [stat.upper() for stat in STATS if sheet[stat] >= 4]) > 1:
        yield f"Only one stat may be 4 or more, not {listed(high)}."
    if (left := _points_left(sheet)) < 0:
        yield f"That spends {POINTS - left} points, and there are only {POINTS}."


def _broken_limits(sheet: Sheet) -> Iterator[BrokenLimit]:
    dumped = {stat.upper(): sheet[stat] for stat in STATS if sheet[stat] < 0}
    for stat, score in dumped.items():
        if score < -3:
            yield BrokenLimit(f"{stat} must be from -3 to 5.", score)
    if len(dumped) > 1:
        yield BrokenLimit(f"Only one stat may be dumped below 0, not {listed(dumped)}.", dumped)
    yield from _gear_errors(sheet)
    if stated := {key.name: sheet[key.name] for key in _FOR_NPCS if key.name in sheet.numbers}:
        yield BrokenLimit(f"Only a GM may state {listed(stated)}. HP and AC follow from your stats.", stated)


def _gear_errors(sheet: Sheet) -> Iterator[BrokenLimit]:
    for key, kinds in (("armour", gear.ARMOUR), ("shield", gear.SHIELDS)):
        worn = sheet.choices.get(key, gear.NONE)
        if (needed := kinds[worn].strength) is not None and sheet["str"] < needed:
            yield BrokenLimit(f"The {worn} {key} needs STR {needed}.", sheet["str"])
    carried = gear.weapons(sheet)
    if len(carried) > len(gear.SLOTS):
        extra = [gear.mold_of(weapon) for weapon in carried[len(gear.SLOTS) :]]
        yield BrokenLimit("A character carries at most three weapons: primary, secondary and backup.", extra)
    for weapon, (slot, molds) in zip(carried, gear.SLOTS.items(), strict=False):
        if (mold := gear.mold_of(weapon)) not in molds:
            problem = f"The {slot} weapon must be {listed(molds, 'or')}, and {weapon.name} is not."
            yield BrokenLimit(problem, mold)


def _player_errors(sheet: Sheet) -> list[str]:
    return [*_stats_too_high(sheet), *(each.message for each in _broken_limits(sheet))]


def _attack_errors(attack: Attack) -> Iterator[str]:
    for part in named_parts(attack):
        yield from conflicting_traits(part, tuple(Mold), _DELIVERIES, tuple(VadrathaAbilities.action_traits))
    has_mold = any(map(gear.mold_of, attack.all_parts()))
    if has_mold and not (gear.mold_of(attack) and attack.is_active):
        yield f"In “{attack.name}”, a mold must begin the entry. For the weapon in hand, write “strike”."
    elif attack.has_only_traits and not gear.mold_of(attack):
        yield (
            f"“{attack.name}” needs a mold after its name (light, moderate or heavy), as in "
            "“Sword moderate melee”, or its own dice, as in “Claw +3 1d8”."
        )
    elif not gear.mold_of(attack):
        yield from ability_errors(attack)
    elif attack.save or attack.auto or _only_helps(attack):
        yield f"“{attack.name}” is a weapon mold, which rolls to hit. Write the ability as its own entry."
    elif attack.stat and not attack.damage and attack.stat not in gear.allowed_stats(attack):
        allowed = [stat.upper() for stat in gear.allowed_stats(attack)]
        yield f"“{attack.name}” attacks with {listed(allowed, 'or')}."
    else:
        yield from later_part_errors(attack)


def _only_helps(attack: Attack) -> bool:
    """Tell whether an entry's first part would heal or strengthen the one whom it is used on."""
    if attack.targets and attack.targets.is_friendly:
        return True
    return bool(attack.heal or attack.duration) and not (attack.damage or attack.inflicts)


def _likely_mistakes(attack: Attack) -> Iterator[LikelyMistake]:
    yield from unused_value(attack, CONDITIONS)
    if not gear.mold_of(attack):
        return
    if attack.to_hit is not None and not attack.damage:
        die = f"1d{gear.damage_die(attack)}"
        stated = replace(attack, to_hit=attack.to_hit + 3, damage=(Damage(f"{die}{attack.to_hit:+}"),))
        problem = (
            f"{attack.to_hit:+} would be the whole to-hit, in place of STR or AGI and all that they bring. "
            "For a weapon with a bonus, state both totals."
        )
        # The example must stay within the limit on a to-hit, and be able to deal damage.
        if 0 < attack.to_hit < 10:
            yield LikelyMistake(problem, "With a stat of 3", stated)
        else:
            yield LikelyMistake(problem, "For a plain one", replace(attack, to_hit=None))
    if len(attack.damage) == 1 and not has_dice(attack.damage[0].dice):
        problem = f"“{attack.damage[0]}” would be all of its damage, in place of the mold's die."
        yield LikelyMistake(problem, "To roll that die", replace(attack, damage=()))


def _summary(sheet: Sheet) -> list[str]:
    spare_hands = gear.HANDS - gear.hands_for(gear.primary_weapon(sheet))
    return [f"{max_hp(sheet)} HP", f"AC {gear.armour_class(sheet, spare_hands)}"]


def _remarks(sheet: Sheet) -> Iterator[str]:
    primary = gear.primary_weapon(sheet)
    if primary and gear.hands_for(primary) == gear.HANDS and gear.shield_of(sheet) != gear.NONE:
        yield f"the shield gives nothing while the {primary.name} is out"
    fixed_ac = gear.ARMOUR[gear.armour_of(sheet)].sets
    if fixed_ac and fixed_ac < gear.BASE_AC + sheet["agi"]:
        yield "this armour sets AC lower than wearing none"


SHEET = SheetRules(
    stats=tuple(SheetKey(short, aliases=(long,)) for short, long in STATS.items()),
    keys=(
        SheetKey("armour", ValueKind.CHOICE, ("armor",), tuple(map(str, gear.ARMOUR))),
        SheetKey("shield", ValueKind.CHOICE, (), tuple(map(str, gear.SHIELDS))),
        *_FOR_NPCS,
    ),
    traits=_TRAITS,
    damage_types=ANY_DAMAGE_TYPE,
    default_save="vit",
    max_hp=max_hp,
    summary=_summary,
    player_errors=_player_errors,
    limits=BuildLimits(
        points_left=_points_left,
        over_caps=_over_caps,
        broken=_broken_limits,
        gm_keys=tuple(key.name for key in _FOR_NPCS),
    ),
    errors=lambda sheet: [error for attack in sheet.attacks for error in _attack_errors(attack)],
    likely_mistakes=_likely_mistakes,
    remarks=lambda sheet: list(_remarks(sheet)),
    pages=builder.PAGES,
    presets=(
        Preset(
            "Knight",
            "str 4, agi 1, vit 3, armour heavy, shield heavy",
            "Sword moderate melee; Dagger light melee; "
            "Shield bash: bonus, melee, save agi dc 8+str, inflicts prone, cooldown 2",
        ),
        Preset(
            "Berserker",
            "str 5, agi 1, vit 3, int -1, armour moderate",
            "Greataxe heavy melee; Hatchet light melee; "
            "Rage: bonus, uses 1, self temp 2*vit, gives deals +2 with melee for 3",
        ),
        Preset(
            "Duellist",
            "str 1, agi 5, vit 2, armour light, shield light",
            "Rapier light melee; Sling light ranged; "
            "Parry: when hit by melee, reaction, uses 2, self gives defence +3 until used",
        ),
        Preset(
            "Ranger",
            "agi 4, vit 2, wis 2, armour light",
            "Bow moderate ranged; Knife light melee; "
            "Pinning shot: strike, on hit inflicts slowed 1, cooldown 2",
        ),
    ),
    foe=Preset("Bandit", "str 2, agi 1, hp 12, ac 10, armoured", "Axe moderate melee"),
)
