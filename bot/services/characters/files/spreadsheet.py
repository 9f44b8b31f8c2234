"""Turning the rows of a spreadsheet into records, from CSV and from a workbook alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.sheet_rules import SheetKey
from bot.engine.model.text import clean, listed
from bot.engine.parsing.names import fold
from bot.engine.parsing.stat_line import sheet_keys, with_pairs, write_stats
from bot.engine.rules.ruleset import Ruleset
from bot.services.characters.files import csv_form, workbook
from bot.services.characters.files.cells import CellValue, read_cell
from bot.services.characters.files.csv_form import Row
from bot.services.characters.files.entries import KnownSystems
from bot.services.characters.files.findings import FilePosition, FindingKind, ImportFinding
from bot.services.characters.files.headings import (
    LONGEST_HEADING,
    ColumnPriority,
    Content,
    borrowed_stat,
    find_column,
)
from bot.services.characters.files.layout import ColumnLayout
from bot.services.characters.files.records import RawSheet, read_as_typed

MAX_COLUMNS = 250
_MOST_TITLE_ROWS = 20
_BLANKS = ("", "-", "--", "–", "—", "n/a", "na")
_SUMS = ("total", "totals", "grand total", "subtotal", "sum", "average")
# A creature that lost one of these would still play, but as a very different one.
_ESSENTIAL_STATS = ("hp", "ac")
_NO_HEADINGS = (
    "I found no row of headings. Head the columns “name”, “stats” and “attacks”, "
    "or “name” and one stat each, such as “hp”."
)


def read_csv(text: str, systems: KnownSystems, findings: list[ImportFinding]) -> Iterator[RawSheet | None]:
    """Yield a record for each row, or None for one whose fault is added to `findings`."""
    problem, candidates = Refusal(_NO_HEADINGS), []
    for separator in csv_form.SEPARATORS:
        try:
            known, headings = _find_headings(csv_form.read_rows(text, separator), systems)
            candidates.append((known, headings, separator))
        except Refusal as refusal:
            # The commonest separator gives the likeliest cause.
            problem = refusal if str(problem) == _NO_HEADINGS else problem
    if not candidates:
        raise problem
    _, headings, separator = max(candidates, key=lambda candidate: candidate[0])
    return _Table(headings, "", systems, findings).records(csv_form.read_rows(text, separator))


def read_workbook(
    data: bytes, systems: KnownSystems, findings: list[ImportFinding]
) -> Iterator[RawSheet | None]:
    """Do the same for every worksheet that is in view and has headings."""
    worksheets = [each for each in workbook.read_worksheets(data) if each.rows]
    problem, found_any = Refusal(_NO_HEADINGS), False
    for title, hidden, rows in worksheets:
        if hidden:
            findings.append(ImportFinding(FindingKind.PART_LEFT_OUT, f"The worksheet “{title}” is hidden."))
            continue
        try:
            _, headings = _find_headings(rows, systems)
        except Refusal as refusal:
            findings.append(ImportFinding(FindingKind.PART_LEFT_OUT, f"The worksheet “{title}”: {refusal}"))
            problem = refusal
            continue
        found_any = True
        yield from _Table(headings, title if worksheets[1:] else "", systems, findings).records(rows)
    if not found_any:
        raise problem


def _find_headings(rows: Iterable[Row], systems: KnownSystems) -> tuple[int, Row]:
    """Find the row with a name column and the most other known ones, and count those."""
    best: tuple[int, Row] | None = None
    for number, cells in islice(rows, _MOST_TITLE_ROWS + 1):
        headings = _trimmed(cells)
        if len(headings) > MAX_COLUMNS:
            raise Refusal(f"The limit is {MAX_COLUMNS} columns, and row {number} has more.")
        meanings = [_holds_in_any_system(heading, systems) for heading in headings]
        known = sum(holds not in (None, Content.NAME, Content.NOTES, Content.SYSTEM) for holds in meanings)
        if Content.NAME in meanings and known > (best[0] if best else 0):
            best = known, (number, headings)
    if best is None:
        raise Refusal(_NO_HEADINGS)
    return best


def _holds_in_any_system(heading: str, systems: KnownSystems) -> Content | None:
    # Most cells that are tried are data, and numbers are quick to rule out.
    if not heading or heading.isdecimal():
        return None
    columns = (find_column(heading, rules) for rules in systems.by_key.values())
    return next((column.holds for column in columns if column), None)


def _trimmed(cells: Sequence[str]) -> list[str]:
    """Tidy a row, and drop the empty cells at its end."""
    tidy = [csv_form.without_formula_guard(cell.strip()) if cell else "" for cell in cells]
    while tidy and not tidy[-1]:
        tidy.pop()
    return tidy


def _quoted(text: str) -> str:
    return f"“{clean(text[:LONGEST_HEADING])}{'…' if text[LONGEST_HEADING:] else ''}”"


def _is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


class _Table:
    """Reads the rows under one row of headings."""

    def __init__(
        self, headings: Row, worksheet: str, systems: KnownSystems, findings: list[ImportFinding]
    ) -> None:
        self._top, self._headings = headings
        self._worksheet, self._systems, self._findings = worksheet, systems, findings
        self._layouts = {
            system: ColumnLayout(self._headings, rules) for system, rules in systems.by_key.items()
        }
        # For each system, the columns in which one of its rows holds anything.
        self._filled: dict[str, set[int]] = defaultdict(set)
        self._reworded: set[int] = set()

    def records(self, rows: Iterable[Row]) -> Iterator[RawSheet | None]:
        """Yield a record for each row, or None for a faulty one."""
        for number, untidy in rows:
            place, cells = FilePosition("row", number, self._worksheet), _trimmed(untidy)
            if number < self._top and self._is_npc(place, cells):
                self._report(
                    FindingKind.ROW_LEFT_OUT,
                    f"It is above the headings, which are in row {self._top}.",
                    place,
                )
            if number <= self._top or not cells:
                continue
            try:
                yield self._record(place, cells)
            except Refusal as refusal:
                self._report(FindingKind.ROW_LEFT_OUT, str(refusal), place)
                yield None
        for system, filled in self._filled.items():
            self._report_unread_columns(self._systems.by_key[system], sorted(filled))

    def _report(
        self, kind: FindingKind, message: str, place: FilePosition | None = None, topic: str = ""
    ) -> None:
        self._findings.append(ImportFinding(kind, message, place, topic))

    def _is_npc(self, place: FilePosition, cells: list[str]) -> bool:
        """Tell a row that was sorted above the headings from a title."""
        trial = _Table((0, self._headings), "", self._systems, [])
        record = next(trial.records([(place.number, cells)]), None)
        sheet = record and read_as_typed(record, [])
        return bool(sheet and (sheet.numbers or sheet.choices))

    def _record(self, place: FilePosition, cells: list[str]) -> RawSheet | None:
        if extra := [cell for cell in cells[len(self._headings) :] if cell]:
            raise Refusal(
                f"{_quoted(extra[0])} is under no heading. Head its column, "
                "or put quotes round a cell that holds commas or semicolons."
            )
        cells = cells + [""] * (len(self._headings) - len(cells))
        name = self._layouts[self._systems.default.key].cell(Content.NAME, cells)
        cells = ["" if _is_blank(cell) else cell for cell in cells]
        system = self._layouts[self._systems.default.key].cell(Content.SYSTEM, cells)
        rules = self._systems.find(system)
        layout = self._layouts[rules.key]
        attacks = layout.attack_line(cells)
        if fold(name[:20]).rstrip(":") in _SUMS and not (system or attacks):
            raise Refusal(f"“{name}” looks like a row of sums. If it is an NPC, give it an attack.")
        self._filled[rules.key].update(at for at, cell in enumerate(cells) if cell)
        record = RawSheet(place, name, rules, layout.cell(Content.STATS, cells), attacks, system == rules.key)
        return self._with_stat_columns(record, layout, cells)

    def _with_stat_columns(self, record: RawSheet, layout: ColumnLayout, cells: list[str]) -> RawSheet | None:
        pairs: dict[str, int | str] = {}
        scale_shown, usable = set[str](), True
        for at, column in layout.columns.items():
            if column.key is None or not cells[at]:
                continue
            if value := self._read_cell(record, at, cells[at], column.key):
                # A stat's own column outranks a mention in another, such as a flying speed under Speed.
                pairs = value.pairs | pairs | {k: v for k, v in value.pairs.items() if k == column.key.name}
                if value.scale_shown or column.rank is ColumnPriority.MODIFIER:
                    scale_shown.update(value.pairs)
            elif column.key.name in _ESSENTIAL_STATS:
                usable = False
        if not usable:
            # Its other faults belong in the same reply.
            read_as_typed(record, self._findings)
            return None
        return record._replace(pairs=pairs, scale_shown=scale_shown)

    def _read_cell(self, record: RawSheet, at: int, cell: str, key: SheetKey) -> CellValue | None:
        heading, rules = _quoted(self._headings[at]), record.rules
        try:
            value = read_cell(cell, key, rules)
        except Refusal as expected:
            kind = FindingKind.ROW_LEFT_OUT if key.name in _ESSENTIAL_STATS else FindingKind.PART_LEFT_OUT
            self._report(kind, f"{heading} holds {_quoted(cell)}, and {expected}.", record.place, heading)
            return None
        if value.left_out:
            parts = listed(map(_quoted, value.left_out), "or")
            message = f"In {heading}, {rules.title} has no use for {parts}."
            self._report(FindingKind.PART_LEFT_OUT, message, record.place, f"part of {heading}")
        if value.reworded and at not in self._reworded:
            self._reworded.add(at)
            read = write_stats(with_pairs(Sheet(), value.pairs), rules.sheet)
            self._report(
                FindingKind.NOTE, f"Under {heading}, a cell such as {_quoted(cell)} is read as “{read}”."
            )
        return value

    def _report_unread_columns(self, rules: Ruleset, filled: list[int]) -> None:
        layout = self._layouts[rules.key]
        labels = [
            _quoted(heading) if heading else f"column {at + 1} (no heading)"
            for at, heading in enumerate(self._headings)
        ]
        unknown, loose = [], []
        for at in filled:
            if at in layout.repeats:
                read = labels[layout.repeats[at]]
                message = f"The column {labels[at]} is for the same thing as {read}, which is the one read."
                self._report(FindingKind.PART_LEFT_OUT, message)
            elif at in layout.loose_parts:
                loose.append(labels[at])
            elif at not in layout.columns:
                unknown.append(labels[at])
            elif layout.columns[at].holds is Content.NOTES:
                self._report(
                    FindingKind.NOTE, f"The column {labels[at]} is for your own notes, and is not kept."
                )
            elif borrowed := borrowed_stat(self._headings[at], rules):
                self._report(FindingKind.NOTE, f"The column {labels[at]} is read as {borrowed.upper()}.")
        if loose:
            message = f"{listed(loose)}: an attack needs both a “to hit” and a “damage” column."
            self._report(FindingKind.PART_LEFT_OUT, message)
        if unknown:
            known = ["name", "stats", "attacks", *(key.name for key in sheet_keys(rules.sheet))]
            self._report(
                FindingKind.PART_LEFT_OUT,
                f"Columns that mean nothing in {rules.title}: {listed(unknown, most=MAX_COLUMNS)}. "
                f"It reads {listed(known, most=50)}.",
            )
