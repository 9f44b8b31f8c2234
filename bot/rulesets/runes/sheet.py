"""The stat line, the words of an attack, and the presets."""

from collections.abc import Iterator

from bot.engine.abilities.strikes import strike_in
from bot.engine.model.amounts import names_in
from bot.engine.model.boss_words import ACTIONS, REACTIONS
from bot.engine.model.condition_rules import UNIVERSAL_CONDITIONS
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.sheet_rules import LikelyMistake, Preset, SheetKey, SheetRules, ValueKind
from bot.engine.model.state import Condition
from bot.engine.parsing.names import fold
from bot.rulesets.common.sheets import ability_errors, conflicting_traits, named_parts, unused, unused_value
from bot.rulesets.common.vocabulary import AC, ANY_DAMAGE_TYPE
from bot.rulesets.runes import builder, condition_notation, weapons
from bot.rulesets.runes.conditions import CONDITIONS, COUNTED, REPLACEABLE
from bot.rulesets.runes.state import HEALING, SAVES, SKILLS, SPECIAL_MOVES, RunesTrait, sheet_number

_NOT_FEET = "This is in hexes, not feet. The usual speed is 5, and the usual reach is 1."
_NO_NUMBER = "Immunity stops all of that damage, so leave out the number."
_STAT_ALIASES = {"perception": ("per",), "arcana": ("magic",), "fortitude": ("fort",), "reflex": ("ref",)}
_FLAG_TRAITS = (
    RunesTrait.FREE,
    RunesTrait.REACTION,
    RunesTrait.AGILE,
    RunesTrait.MAGICAL,
    RunesTrait.SPELL,
    RunesTrait.AREA,
    *weapons.CASTING,
    *weapons.PROVOKING,
    *weapons.RECURRING,
)


def _attack_errors(attack: Attack) -> Iterator[str]:
    yield from ability_errors(attack)
    for index, part in enumerate(named_parts(attack)):
        yield from _part_errors(part)
        if weapons.recurs(part) and (index or not _can_recur(part)):
            yield (
                f"In “{attack.name}”, “each start” and “each end” repeat only plain damage, healing and "
                "conditions. In a longer ability, write “gives heal 1d4 start for 3” or “when turn starts”."
            )


def _can_recur(attack: Attack) -> bool:
    more = attack.effects or attack.parts or attack.alternatives or attack.tests or attack.hits > 1
    return attack.is_active and not more


def _part_errors(attack: Attack) -> Iterator[str]:
    yield from conflicting_traits(attack, weapons.RANGES, tuple(weapons.COSTS), weapons.RECURRING)
    if RunesTrait.VOLLEY in attack.traits and not weapons.has_any(attack, tuple(weapons.MOST_INCREMENTS)):
        yield f"“{attack.name}” has volley, so it needs an increment, as in “projectile 12”."
    if weapons.recurs(attack):
        yield from _recurring_errors(attack)
    if attack.inflicts:
        yield from _condition_errors(attack, attack.inflicts)


def _recurring_errors(attack: Attack) -> Iterator[str]:
    if not attack.duration or attack.to_hit is not None or attack.stat:
        yield f"“{attack.name}” recurs, so it needs a duration and makes no attack roll."
    name = fold(attack.name)
    if (name in CONDITIONS and name not in REPLACEABLE) or name in UNIVERSAL_CONDITIONS:
        yield f"“{attack.name}” is the name of a condition. Give the ability another."


def _condition_errors(attack: Attack, condition: str) -> Iterator[str]:
    """Try reading the condition that an attack puts on, since a hit is too late to refuse it."""
    # A value with names is worked out on the hit, and is then at least 1.
    value = "1" if names_in(attack.value) else attack.value
    try:
        condition_notation.read(Condition(condition, value=value))
    except Refusal as refusal:
        advice = "" if attack.value else " In an attack, a value is written as “value 1d6”."
        yield f"In “{attack.name}”: {refusal}{advice}"


def _likely_mistakes(attack: Attack) -> Iterator[LikelyMistake]:
    yield from unused_value(attack, CONDITIONS)
    if not any(weapons.rolls_to_hit(part) or strike_in(part) for part in attack.all_parts()):
        yield from unused(attack, "It makes no attack roll", RunesTrait.AGILE, RunesTrait.NONLETHAL)


def _errors(sheet: Sheet) -> list[str]:
    errors = [] if sheet["hp"] else ["Realm of Runes has no formula for HP. State it, as in “hp 20, ac 16”."]
    for attack in sheet.attacks:
        errors += _attack_errors(attack)
    return errors


def _remarks(sheet: Sheet) -> Iterator[str]:
    if "ac" not in sheet.numbers:
        yield "no AC is stated, so it is 0"
    for attack in sheet.attacks:
        if attack.inflicts in COUNTED and attack.rounds > 1 and not attack.value:
            meant = f"for {attack.inflicts} {attack.rounds}, write “value {attack.rounds}”"
            yield f"{attack.name} inflicts {attack.inflicts} 1 for {attack.rounds} rounds; {meant}"


def _summary(sheet: Sheet) -> list[str]:
    moving = [f"{key.title()} {sheet_number(sheet, key)}" for key in ("speed", "reach")]
    return [f"{sheet['hp']} HP", f"AC {sheet['ac']}", *moving]


SHEET = SheetRules(
    stats=tuple(SheetKey(stat, aliases=_STAT_ALIASES.get(stat, ()), high=99) for stat in (*SKILLS, *SAVES)),
    keys=(
        SheetKey("hp", low=1, high=99_999),
        AC,
        *(
            SheetKey(word, low=0, high=99, unit="hexes", unlikely=range(20, 100), hint=_NOT_FEET)
            for word in ("speed", *SPECIAL_MOVES, "reach")
        ),
        ACTIONS,
        REACTIONS,
        *(SheetKey(word, low=0) for word in HEALING),
        *(
            SheetKey(word, ValueKind.FLAG)
            for word in ("opportunity", "mount", "incorporeal", "concentrating")
        ),
        SheetKey("skill", ValueKind.CHOICE, choices=SKILLS),
        SheetKey(
            "immune", ValueKind.TAGGED, choices=ANY_DAMAGE_TYPE, unlikely=range(2, 1000), hint=_NO_NUMBER
        ),
    ),
    traits=(
        SheetKey(RunesTrait.MELEE, ValueKind.FLAG),
        SheetKey(RunesTrait.REACH, ValueKind.RATED, low=1, high=99, unit="hexes"),
        SheetKey(RunesTrait.RANGE, ValueKind.RATED, ("ranged",), low=1, unit="hexes"),
        *(SheetKey(trait, low=1, unit="hexes") for trait in weapons.MOST_INCREMENTS),
        SheetKey(RunesTrait.VOLLEY, ValueKind.RATED, low=1, high=99),
        SheetKey(RunesTrait.ACTIONS, low=1, high=99),
        SheetKey(RunesTrait.NONLETHAL, ValueKind.FLAG, ("non-lethal",)),
        SheetKey(RunesTrait.BONUS, ValueKind.FLAG, ends_name=False),
        *(SheetKey(trait, ValueKind.FLAG) for trait in _FLAG_TRAITS),
    ),
    damage_types=ANY_DAMAGE_TYPE,
    default_save=SAVES[0],
    max_hp=lambda sheet: max(sheet["hp"], 1),
    summary=_summary,
    # The text has no rules for building a character, so no sheet breaks one.
    player_errors=lambda sheet: (),
    errors=_errors,
    likely_mistakes=_likely_mistakes,
    recurring=weapons.RECURRING,
    remarks=lambda sheet: list(_remarks(sheet)),
    blank=Sheet({"hp": 20, "ac": 15}),
    pages=builder.PAGES,
    presets=(
        Preset(
            "Guardian",
            "hp 24, ac 18, speed 4, perception 4, athletics 6, fortitude 7, reflex 3, will 4",
            "Sword +7 1d8+4 slashing; Glaive +7 1d8+2 slashing reach; Javelin +5 1d6+4 piercing thrown 4; "
            "Raise shield: self gives defence +2 for 1",
        ),
        Preset(
            "Archer",
            "hp 20, ac 16, perception 7, stealth 5, athletics 3, fortitude 4, reflex 7, will 4",
            "Longbow +7 1d8+2 piercing projectile 12 volley; Knife +6 1d4+2 piercing agile; "
            "Twin shot: hits 2, strike, cooldown 1",
        ),
        Preset(
            "Rogue",
            "hp 18, ac 17, speed 6, perception 5, stealth 8, acrobatics 7, fortitude 3, reflex 8, will 4",
            "Dagger +7 1d4+4 piercing melee thrown 2 agile; "
            "Gash +7 1d6+4 slashing actions 2 inflicts persistent bleed value 1d4; "
            "Nimble dodge: when hit, reaction, self gives defence +2 until used",
        ),
        Preset(
            "Runecaster",
            "hp 16, ac 14, perception 4, arcana 7, fortitude 3, reflex 4, will 7",
            "Firebolt +7 2d6 fire range 6 somatic verbal; Staff +3 1d6 bludgeoning; "
            "Dread save will dc 16 range 6 verbal inflicts frightened value 2 cooldown 1; "
            "Mend heal 1d8+3 melee somatic verbal cooldown 2; "
            "Runic ward: somatic, range 6, uses 2, ally temp 1d4+arcana/2",
        ),
    ),
    foe=Preset(
        "Raider", "hp 14, ac 14, perception 3, fortitude 4, reflex 3, will 1", "Axe +5 1d8+1 slashing"
    ),
)
