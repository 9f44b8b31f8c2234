"""Which columns of a spreadsheet are read in one system, and which are left out."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet_rules import ValueKind
from bot.engine.rules.ruleset import Ruleset
from bot.services.characters.files.headings import Column, Content, find_column

_TO_HIT = re.compile(r"([+-]?\d{1,9})(?:[.,]00?)?(?: to hit)?")
_DICE = re.compile(r"\dd\d", re.IGNORECASE)


class ColumnLayout:
    """The meanings of a row of headings, by each column's index."""

    def __init__(self, headings: Sequence[str], rules: Ruleset) -> None:
        found = {at: column for at, heading in enumerate(headings) if (column := find_column(heading, rules))}
        self.columns: dict[int, Column] = {}
        # Each column that says the same as a better one, with the index of that one.
        self.repeats: dict[int, int] = {}
        first: dict[Hashable, int] = {}
        for at, column in sorted(found.items(), key=lambda item: item[1].rank.value):
            best = first.setdefault(_subject(column, headings[at]), at)
            if best == at or column.holds is Content.NOTES:
                self.columns[at] = column
            else:
                self.repeats[at] = best
        # Parts of an attack that lacks its to-hit or its damage.
        self.loose_parts: set[int] = set()
        self._attacks = self._group_attacks()
        self._indexes = {column.holds: at for at, column in self.columns.items()}

    def cell(self, holds: Content, cells: Sequence[str]) -> str:
        """Give a row's name, system, stats or attacks."""
        return cells[self._indexes[holds]] if holds in self._indexes else ""

    def attack_line(self, cells: Sequence[str]) -> str:
        """Join a row's attacks, from whichever columns hold them, into one typed line."""
        spread = (
            _one_attack(number, {holds: cells[at] for holds, at in indexes.items()})
            for number, indexes in self._attacks.items()
        )
        return "; ".join(filter(None, [self.cell(Content.ATTACKS, cells), *spread]))

    def _group_attacks(self) -> dict[str, dict[Content, int]]:
        """Gather the columns of each numbered attack, and drop those that make up no attack."""
        attacks: dict[str, dict[Content, int]] = defaultdict(dict)
        for at, column in sorted(self.columns.items()):
            if column.holds in (Content.ATTACK, Content.TO_HIT, Content.DAMAGE, Content.DAMAGE_TYPE):
                attacks[column.attack][column.holds] = at
        for parts in attacks.values():
            # Damage alone would become an attack at +0, which the file never said.
            if not (Content.DAMAGE in parts and parts.keys() & {Content.ATTACK, Content.TO_HIT}):
                for holds in parts.keys() - {Content.ATTACK}:
                    self.loose_parts.add(parts[holds])
                    del self.columns[parts.pop(holds)]
        return attacks


def _one_attack(number: str, parts: dict[Content, str]) -> str:
    """Write the cells of one attack as it would be typed. Its first may be a name, a to-hit or all of it."""
    first, to_hit = parts.get(Content.ATTACK, ""), parts.get(Content.TO_HIT, "")
    damage = f"{parts.get(Content.DAMAGE, '')} {parts.get(Content.DAMAGE_TYPE, '')}".strip()
    if not (to_hit or damage):
        return first
    if _DICE.search(first):
        raise Refusal(f"“{first[:40]}” is a whole attack, so leave its to-hit and damage cells empty.")
    if not to_hit and _TO_HIT.fullmatch(first):
        first, to_hit = "", first
    if bonus := _TO_HIT.fullmatch(to_hit):
        to_hit = f"{int(bonus[1]):+}"
    if to_hit or not first:
        name = first.replace('"', "") or f"Attack {number}".strip()
        first = f'"{name}"'
    return " ".join(filter(None, [first, to_hit, damage]))


def _subject(column: Column, heading: str) -> Hashable:
    # `Damage Immunities` and `Condition Immunities` add up to one list.
    adds_up = column.key is not None and column.key.value_kind is ValueKind.TAGGED
    return column.holds, column.key, column.attack, heading.casefold() if adds_up else ""
