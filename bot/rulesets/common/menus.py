"""Ready-made drop-downs for guided builders."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.sheet_rules import BuilderMenu
from bot.engine.parsing.stat_line import with_pairs


def number_menu(key: str, label: str, values: Iterable[int], *, signed: bool = True) -> BuilderMenu:
    """Choose one of up to 25 numbers."""
    spelling = "+" if signed else ""
    return BuilderMenu(
        label,
        {format(value, spelling): "" for value in values},
        get=lambda sheet: format(sheet[key], spelling),
        put=lambda sheet, value: with_pairs(sheet, {key: int(value)}),
    )


def choice_menu(key: str, label: str, options: Mapping[str, str]) -> BuilderMenu:
    """Choose a word; the first is what an empty sheet has."""

    def chosen(sheet: Sheet) -> str:
        return sheet.choices.get(key, next(iter(options)))

    return BuilderMenu(label, options, get=chosen, put=lambda sheet, value: with_pairs(sheet, {key: value}))


def stat_menus(stats: Mapping[str, str], values: Sequence[int]) -> tuple[BuilderMenu, ...]:
    """Choose each stat, given by its short name and its long one."""
    return tuple(
        dataclasses.replace(number_menu(short, long.title(), values), stat=short)
        for short, long in stats.items()
    )


def flag_menu(key: str, meaning: str) -> BuilderMenu:
    """Choose yes or no."""
    return BuilderMenu(
        key.capitalize(),
        {"no": "", "yes": meaning},
        get=lambda sheet: "yes" if sheet[key] else "no",
        put=lambda sheet, value: with_pairs(sheet, {key: int(value == "yes")}),
    )


def slot_menus(
    labels: Sequence[str],
    options: Mapping[str, str],
    *,
    carried: Callable[[Sheet], Sequence[Attack]],
    option_for: Callable[[Attack], str],
    stock: Callable[[Sheet, str, int], Attack],
) -> list[BuilderMenu]:
    """Choose weapons for slots that fill in order. They go ahead of a sheet's other attacks.

    `carried` lists the attacks now in slots, and `stock` makes the one for an option in a slot, or refuses.
    """

    def menu(slot: int) -> BuilderMenu:
        def get(sheet: Sheet) -> str:
            held = carried(sheet)
            return option_for(held[slot]) if slot < len(held) else "none"

        def put(sheet: Sheet, value: str) -> Sheet:
            if value == get(sheet):
                return sheet
            held = carried(sheet)
            if slot > len(held):
                raise Refusal(f"Choose the {labels[len(held)].lower()} first.")
            chosen = [] if value == "none" else [stock(sheet, value, slot)]
            others = [attack for attack in sheet.attacks if attack not in held]
            return replace(sheet, attacks=(*held[:slot], *chosen, *held[slot + 1 :], *others))

        return BuilderMenu(labels[slot], {"none": "", **options}, get, put)

    return [menu(slot) for slot in range(len(labels))]
