"""Ready-made drop-downs for guided builders."""

from collections.abc import Iterable, Mapping

from bot.engine.sheet import Menu, Sheet
from bot.engine.stat_line import with_pairs


def number_menu(key: str, label: str, values: Iterable[int], *, signed: bool = True) -> Menu:
    """Choose one of up to 25 numbers."""
    spelling = "+" if signed else ""
    return Menu(
        label,
        {format(value, spelling): "" for value in values},
        get=lambda sheet: format(sheet[key], spelling),
        put=lambda sheet, value: with_pairs(sheet, {key: int(value)}),
    )


def choice_menu(key: str, label: str, options: Mapping[str, str]) -> Menu:
    """Choose a word; the first is what an empty sheet has."""

    def chosen(sheet: Sheet) -> str:
        return sheet.choices.get(key, next(iter(options)))

    return Menu(label, options, get=chosen, put=lambda sheet, value: with_pairs(sheet, {key: value}))
