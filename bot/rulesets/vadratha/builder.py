"""The guided builder's pages."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.sheet_rules import BuilderPage
from bot.engine.model.text import counted
from bot.rulesets.common.menus import choice_menu, slot_menus, stat_menus
from bot.rulesets.vadratha import gear
from bot.rulesets.vadratha.gear import Mold
from bot.rulesets.vadratha.state import VadrathaTrait

STATS = {"str": "strength", "agi": "agility", "vit": "vitality", "int": "intelligence", "wis": "wisdom"}


def _melee(name: str, mold: Mold) -> Attack:
    return Attack(name, traits={mold.value: 1, VadrathaTrait.MELEE.value: 1})


def _ranged(name: str, mold: Mold) -> Attack:
    # With no number of its own, it has its mold's range.
    return Attack(name, traits={mold.value: 1, VadrathaTrait.RANGED.value: 0})


def _option_for(weapon: Attack) -> str:
    kind = VadrathaTrait.RANGED if gear.is_ranged(weapon) else VadrathaTrait.MELEE
    return f"{gear.mold_of(weapon)} {kind}"


_STOCK_WEAPONS = (
    _melee("Dagger", Mold.LIGHT),
    _melee("Sword", Mold.MODERATE),
    _melee("Greatsword", Mold.HEAVY),
    _ranged("Sling", Mold.LIGHT),
    _ranged("Bow", Mold.MODERATE),
    _ranged("Arbalest", Mold.HEAVY),
)
_STOCK = {_option_for(weapon): weapon for weapon in _STOCK_WEAPONS}


def _describe_armour(mold: gear.ArmourMold) -> str:
    if mold.sets:
        return f"Sets AC to {mold.sets}"
    return f"+{mold.adds} AC" if mold.adds else ""


def _armour_options(molds: Mapping[str, gear.ArmourMold]) -> dict[str, str]:
    return {str(name): _describe_armour(mold) for name, mold in molds.items()}


def _from_stock(sheet: Sheet, option: str, slot: int) -> Attack:
    """Give the chosen weapon, named after its slot if the sheet has one of that name already."""
    weapon = _STOCK[option]
    if any(each.name == weapon.name for each in sheet.attacks):
        return replace(weapon, name=f"{list(gear.SLOTS)[slot].title()} {weapon.name}")
    return weapon


_WEAPON_MENUS = slot_menus(
    [f"{slot.title()} weapon" for slot in gear.SLOTS],
    {
        option: f"{weapon.name}: 1d{gear.damage_die(weapon)}, {counted(gear.hands_for(weapon), 'hand')}"
        for option, weapon in _STOCK.items()
    },
    carried=gear.weapons,
    option_for=_option_for,
    stock=_from_stock,
)
PAGES = (
    BuilderPage(
        "Stats",
        "Spend 8 points. One stat may be 4 or 5. Dump one as low as -3 to spend more elsewhere.",
        stat_menus(STATS, range(5, -4, -1)),
    ),
    BuilderPage(
        "Gear",
        "A shield needs a free hand. You start a fight with the primary weapon out.",
        (
            choice_menu("armour", "Armour", _armour_options(gear.ARMOUR)),
            choice_menu("shield", "Shield", _armour_options(gear.SHIELDS)),
            *_WEAPON_MENUS,
        ),
    ),
)
