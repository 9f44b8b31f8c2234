"""The guided builder's pages."""

import dataclasses
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Damage, Sheet
from bot.engine.model.sheet_rules import BuilderMenu, BuilderPage
from bot.engine.parsing.names import fold
from bot.rulesets.common.menus import number_menu, slot_menus
from bot.rulesets.runes import weapons
from bot.rulesets.runes.state import SAVES, SKILLS, RunesTrait, sheet_number

_SLOTS = ("Main", "Second", "Third")


def _weapon(name: str, dice: str, damage_type: str, traits: dict[str, int]) -> Attack:
    return Attack(name, to_hit=5, damage=(Damage(dice, damage_type),), traits=traits)


_STOCK = {
    weapon.name: weapon
    for weapon in (
        _weapon("Sword", "1d8+3", "slashing", {}),
        _weapon("Greataxe", "1d12+3", "slashing", {}),
        _weapon(
            "Dagger", "1d4+3", "piercing", {RunesTrait.MELEE: 1, RunesTrait.THROWN: 2, RunesTrait.AGILE: 1}
        ),
        _weapon("Glaive", "1d8+3", "slashing", {RunesTrait.REACH: 0}),
        _weapon("Javelin", "1d6+3", "piercing", {RunesTrait.THROWN: 4}),
        _weapon("Longbow", "1d8", "piercing", {RunesTrait.PROJECTILE: 12}),
        _weapon(
            "Firebolt", "2d6", "fire", {RunesTrait.RANGE: 6, RunesTrait.SOMATIC: 1, RunesTrait.VERBAL: 1}
        ),
    )
}


def _count_menu(key: str, label: str, values: Iterable[int]) -> BuilderMenu:
    menu = number_menu(key, label, values, signed=False)
    return dataclasses.replace(menu, get=lambda sheet: str(sheet_number(sheet, key)))


def _modifier_menus(stats: Iterable[str]) -> tuple[BuilderMenu, ...]:
    return tuple(number_menu(stat, stat.title(), range(-4, 21)) for stat in stats)


def _from_stock(sheet: Sheet, name: str, slot: int) -> Attack:
    if any(fold(attack.name) == fold(name) for attack in sheet.attacks):
        raise Refusal(f"The sheet already has a {name}.")
    return _STOCK[name]


def _carried(sheet: Sheet) -> list[Attack]:
    """List the plain attacks. An ability is in no slot, so that choosing a weapon never replaces it."""
    return [
        each
        for each in sheet.attacks
        if each.damage and each.is_unlimited and not (each.effects or each.parts)
    ]


def _to_hit_menu(slot: int) -> BuilderMenu:
    def held(sheet: Sheet) -> Attack | None:
        carried = _carried(sheet)
        return carried[slot] if slot < len(carried) else None

    def get(sheet: Sheet) -> str:
        weapon = held(sheet)
        return f"{weapon.to_hit:+}" if weapon and weapon.to_hit else "+0"

    def put(sheet: Sheet, value: str) -> Sheet:
        if value == get(sheet):
            return sheet
        if (weapon := held(sheet)) is None or not weapons.rolls_to_hit(weapon):
            raise Refusal(f"Choose a {_SLOTS[slot].lower()} attack that rolls to hit first.")
        changed = replace(weapon, to_hit=int(value), stat="")
        return replace(sheet, attacks=tuple(changed if each == weapon else each for each in sheet.attacks))

    return BuilderMenu(f"{_SLOTS[slot]} to-hit", {f"{bonus:+}": "" for bonus in range(25)}, get, put)


def _attack_menus() -> Iterator[BuilderMenu]:
    weapons = slot_menus(
        [f"{slot} attack" for slot in _SLOTS],
        {name: ", ".join([str(each.damage[0]), *each.traits]) for name, each in _STOCK.items()},
        carried=_carried,
        option_for=lambda attack: attack.name,
        stock=_from_stock,
    )
    for slot, weapon in enumerate(weapons):
        yield weapon
        yield _to_hit_menu(slot)


PAGES = (
    BuilderPage(
        "Body",
        "Copy the totals from your own sheet. Speed and reach are in hexes.",
        (
            _count_menu("hp", "HP", (*range(6, 40, 2), *range(40, 120, 10))),
            _count_menu("ac", "AC", range(8, 33)),
            _count_menu("speed", "Speed", range(1, 16)),
            _count_menu("reach", "Reach", range(1, 6)),
        ),
    ),
    BuilderPage(
        "Senses and saves",
        "Initiative is Perception, or Stealth if you start hidden.",
        _modifier_menus(("perception", "stealth", *SAVES)),
    ),
    BuilderPage(
        "Skills",
        "A caster who starts a fight concentrating rolls initiative with their tradition's skill.",
        _modifier_menus(SKILLS[2:]),
    ),
    BuilderPage(
        "Attacks",
        "These are starting points. Type your own to change the dice or add traits.",
        tuple(_attack_menus()),
    ),
)
