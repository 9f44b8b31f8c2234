"""What an edit did to a sheet."""

from typing import NamedTuple

from bot.engine.model.sheet import Attack, Sheet
from bot.engine.parsing.names import fold
from bot.engine.parsing.stat_line import pairs_of


class SheetVersion(NamedTuple):
    """A character's name and sheet at one time."""

    name: str
    sheet: Sheet


class Differences(NamedTuple):
    """How one version of a sheet differs from an earlier one."""

    # The name, each stat and the order of the attacks, as in “str 4 → 5”.
    values: list[str]
    added: list[Attack]
    # Each as it was and as it is.
    changed: list[tuple[Attack, Attack]]
    removed: list[Attack]

    def summary(self) -> str:
        """List them in one line, with attacks and abilities by name alone."""
        return ", ".join(
            [
                *self.values,
                *(f"added {each.name}" for each in self.added),
                *(f"changed {new.name}" for _, new in self.changed),
                *(f"removed {each.name}" for each in self.removed),
            ]
        )


def differences(old: SheetVersion, new: SheetVersion) -> Differences:
    """Compare two versions of a sheet."""
    before, after = ({"name": each.name} | pairs_of(each.sheet) for each in (old, new))
    values = [
        f"{key} {before.get(key, 'none')} → {after.get(key, 'none')}"
        for key in before | after
        if before.get(key) != after.get(key)
    ]
    had, has = ({fold(attack.name): attack for attack in each.sheet.attacks} for each in (old, new))
    # The order decides which weapon is in hand.
    if [name for name in had if name in has] != [name for name in has if name in had]:
        values.append("attacks in a new order")
    return Differences(
        values,
        added=[attack for name, attack in has.items() if name not in had],
        changed=[(had[name], attack) for name, attack in has.items() if had.get(name, attack) != attack],
        removed=[attack for name, attack in had.items() if name not in has],
    )
