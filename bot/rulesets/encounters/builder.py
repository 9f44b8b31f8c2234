"""The guided form for a sheet."""

from msgspec.structs import replace

from bot.engine.model.sheet import Attack, Damage, Sheet
from bot.engine.model.sheet_rules import BuilderMenu, BuilderPage
from bot.rulesets.common.menus import choice_menu, flag_menu, number_menu, stat_menus
from bot.rulesets.common.sheets import SIX_STATS
from bot.rulesets.common.vocabulary import DAMAGE_TYPES
from bot.rulesets.encounters.state import SIZES, CreatureTrait, Skill

_NONE = "none"


def _stock(name: str, stat: str, dice: str, kind: str, **traits: int) -> Attack:
    return Attack(name, stat=stat, damage=(Damage(dice, kind),), traits=traits)


def _attack_menu(label: str, *stock: Attack, first: bool = False) -> BuilderMenu:
    """Choose one of some ready-made attacks, leaving any others on the sheet alone."""
    by_name = {attack.name: attack for attack in stock}

    def get(sheet: Sheet) -> str:
        return next((attack.name for attack in sheet.attacks if attack.name in by_name), _NONE)

    def put(sheet: Sheet, value: str) -> Sheet:
        old = get(sheet)
        if old == value:
            return sheet
        chosen = [by_name[value]] if value in by_name else []
        others = [attack for attack in sheet.attacks if attack.name not in (old, value)]
        return replace(sheet, attacks=(*chosen, *others) if first else (*others, *chosen))

    options = {attack.name: f"{attack.stat.upper()} to hit, {attack.damage[0]}" for attack in stock}
    return BuilderMenu(label, {_NONE: "", **options}, get, put)


def _trait_menu(trait: CreatureTrait) -> BuilderMenu:
    """Choose one damage type; more of them, and conditions, are typed."""

    def get(sheet: Sheet) -> str:
        return next((kind for kind in DAMAGE_TYPES if sheet[f"{trait} {kind}"]), _NONE)

    def put(sheet: Sheet, value: str) -> Sheet:
        kept = {key: number for key, number in sheet.numbers.items() if key != f"{trait} {get(sheet)}"}
        if value != _NONE:
            kept[f"{trait} {value}"] = 1
        return replace(sheet, numbers=kept)

    return BuilderMenu(trait.name.title(), dict.fromkeys((_NONE, *DAMAGE_TYPES), ""), get, put)


PAGES = (
    BuilderPage(
        "Abilities",
        "Choose each modifier as your table agreed. The rules set no budget.",
        stat_menus(SIX_STATS, range(8, -5, -1)),
    ),
    BuilderPage(
        "Body",
        "AC is the total, armour and shield included. Rend takes the armour bonus away. Type any number "
        "that is not listed.",
        (
            number_menu("hp", "HP", range(10, 60, 2), signed=False),
            number_menu("mp", "MP", range(25), signed=False),
            number_menu("ac", "AC", range(5, 26), signed=False),
            number_menu("armour", "Armour bonus", range(11)),
            flag_menu("shield", "Allows Full Defense"),
            number_menu("speed", "Speed in feet", range(10, 65, 5), signed=False),
        ),
    ),
    BuilderPage(
        "Skills",
        "Each is the whole bonus to its check.",
        tuple(number_menu(skill.value, skill.title(), range(12, -5, -1)) for skill in Skill),
    ),
    BuilderPage(
        "Attacks",
        "These are examples to start from. Type your own to set the to-hit, dice and conditions.",
        (
            _attack_menu(
                "Weapon",
                _stock("Sword", "str", "1d8", "slashing"),
                _stock("Mace", "str", "1d8", "bludgeoning"),
                _stock("Pike", "str", "1d6", "piercing", reach=10),
                _stock("Rapier", "dex", "1d6", "piercing", crit=19),
                _stock("Bow", "dex", "1d6", "piercing", ranged=80),
                _stock("Crossbow", "dex", "1d10", "piercing", ranged=100, reload=1),
                first=True,
            ),
            _attack_menu(
                "Off-hand weapon",
                _stock("Dagger", "dex", "1d4", "piercing", offhand=1),
                _stock("Hatchet", "str", "1d4", "slashing", offhand=1),
            ),
            _attack_menu(
                "Spell, for 1 MP",
                _stock("Flame", "int", "1d8", "fire", ranged=60, mp=1),
                _stock("Spark", "int", "1d8", "lightning", ranged=60, mp=1),
                _stock("Smite", "wis", "1d8", "radiant", ranged=60, mp=1),
            ),
        ),
    ),
    BuilderPage(
        "Nature",
        "Most characters leave these alone. For several traits, or one against a condition, type them.",
        (
            choice_menu("size", "Size", dict.fromkeys(("medium", *SIZES), "")),
            *(_trait_menu(trait) for trait in CreatureTrait),
        ),
    ),
)
