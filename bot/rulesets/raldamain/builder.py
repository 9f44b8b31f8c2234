"""The guided builder's pages."""

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Damage, Sheet
from bot.engine.model.sheet_rules import BuilderPage
from bot.engine.parsing.names import fold
from bot.rulesets.common.menus import flag_menu, number_menu, slot_menus, stat_menus
from bot.rulesets.common.sheets import SIX_STATS


def _weapon(name: str, dice: str, kind: str, **traits: int) -> Attack:
    return Attack(name, damage=(Damage(dice, kind),), traits={"weapon": 1, **traits})


_STOCK = {
    "sword": (_weapon("Sword", "1d8", "slashing"), "1d8 + STR; parries with STR"),
    "maul": (_weapon("Maul", "1d10", "bludgeoning"), "1d10 + STR; parries with STR"),
    "spear": (_weapon("Spear", "1d6", "piercing", reach=10), "1d6 + STR; reaches 10 ft"),
    "rapier": (_weapon("Rapier", "1d6", "piercing", light=1), "1d6 + STR; hits and parries with DEX"),
    "dagger": (_weapon("Dagger", "1d4", "piercing", light=1), "1d4 + STR; hits and parries with DEX"),
    "bow": (_weapon("Bow", "1d6", "piercing", ranged=90), "1d6 + STR; hits with DEX, to 90 ft"),
}


def _carried(sheet: Sheet) -> list[Attack]:
    return [attack for attack in sheet.attacks if fold(attack.name) in _STOCK]


def _from_stock(sheet: Sheet, name: str, slot: int) -> Attack:
    if any(fold(attack.name) == name for attack in sheet.attacks):
        raise Refusal(f"You already carry a {name}.")
    return _STOCK[name][0]


PAGES = (
    BuilderPage(
        "Level and talents",
        "A new character is level 1. Take a talent only if your ranks grant it.",
        (
            number_menu("level", "Level", range(1, 21), signed=False),
            number_menu("acrobatics", "Acrobatics levels", range(6), signed=False),
            flag_menu("evasion", "A defended area attack deals nothing"),
            flag_menu("greater uncanny dodge", "Defend even when joint attackers flank you"),
        ),
    ),
    BuilderPage(
        "Stats",
        "Share out 3, 2, 2, 1, 1 and 0. You may move one point, and each even level adds one.",
        stat_menus(SIX_STATS, range(-1, 14)),
    ),
    BuilderPage(
        "Gear",
        "Armour's Defense comes off every blow. The weapons are our suggestions, and you can type your own.",
        (
            number_menu("defense", "Armour's Defense", range(0, 9, 2), signed=False),
            *slot_menus(
                ("Main weapon", "Second weapon"),
                {name: summary for name, (_, summary) in _STOCK.items()},
                carried=_carried,
                option_for=lambda attack: fold(attack.name),
                stock=_from_stock,
            ),
        ),
    ),
)
