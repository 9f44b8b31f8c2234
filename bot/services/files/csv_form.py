"""The spreadsheet form of a bestiary: a `stats` column, a column for each stat, or both."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, zip_longest

from bot.engine.names import plain
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.sheet import Form, Key, Sheet
from bot.engine.stat_line import NUMBER, read_pairs, sheet_keys, spellings, with_pairs, write_stats
from bot.engine.text import listed
from bot.rulesets.registry import RULESETS
from bot.services.files.entries import Entry, as_npc, find_system, located

Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 20
_NOTES = "notes"
_HEADINGS = {"attack": "attacks", **dict.fromkeys(("note", "remarks", "comments", "description"), _NOTES)}
_BLANKS = ("", "-", "–", "—")
_TICKS = {"x": "yes", "y": "yes", "✓": "yes", "n": "no"}
# Three zeros could be a thousand.
_WHOLE = re.compile(r"([+-]?\d+)(?:[.,]00?)?")
_SUMS = ("total", "totals", "grand total", "subtotal", "sum", "average")
# A spreadsheet that splits on semicolons starts a new cell after each.
_FORMULA = r"""(?=['" ]*[-=+@－＝＋＠])"""
_TO_GUARD = re.compile(rf"(^|;){_FORMULA}")
_GUARDED = re.compile(rf"(^|;)'{_FORMULA}")


def write(entries: Sequence[Entry]) -> bytes:
    """Write entries with their stats in one column."""
    return _encode(
        [{"name": e.name, "stats": e.stats, "attacks": e.attacks, "system": e.system} for e in entries]
    )


def write_columns(entries: Sequence[Entry]) -> bytes:
    """Write entries of one system, with a column for each stat that any of them has."""
    keys = sheet_keys(entries[0].rules.sheet)
    stats = [_cells(entry.stats, keys) for entry in entries]
    used = [key.name for key in keys if any(key.name in cells for cells in stats)]
    return _encode(
        [
            {
                "name": e.name,
                **{key: cells.get(key, "") for key in used},
                "attacks": e.attacks,
                "system": e.system,
            }
            for e, cells in zip(entries, stats, strict=True)
        ]
    )


def _cells(stats: str, keys: Sequence[Key]) -> dict[str, str]:
    flags = {key.name for key in keys if key.form is Form.FLAG}
    known = {key.name for key in keys}
    cells: dict[str, list[str]] = {}
    for name, value in read_pairs(stats, keys).items():
        if name in known:
            cells[name] = [("yes" if value else "no") if name in flags else str(value)]
        else:
            key, _, tag = name.partition(" ")
            cells.setdefault(key, []).append(tag if value == 1 else f"{tag} {value}")
    return {key: ", ".join(parts) for key, parts in cells.items()}


def _encode(rows: Sequence[dict[str, str]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(
            each if NUMBER.fullmatch(each) else _TO_GUARD.sub(r"\1'", each) for each in row.values()
        )
    # Without the byte-order mark, Excel garbles accents.
    return out.getvalue().encode("utf-8-sig")


def read(text: str, default: Ruleset) -> Iterator[tuple[str, Entry]]:
    """Yield each entry with its row, as a spreadsheet numbers it."""
    separator, (top, headings) = _find_headings(text)
    named = [each for each in headings if each not in ("", _NOTES)]
    if len(set(named)) < len(named):
        twice = next(each for at, each in enumerate(named) if each in named[:at])
        raise Refusal(f"Row {top}: two columns are headed “{twice}”. Keep one.")
    for number, cells in _rows(text, separator):
        place = f"Row {number}"
        with located(place):
            if number < top and _is_npc(headings, cells, default):
                raise Refusal(f"This NPC is above the headings, in row {top}. Move the headings to the top.")
            if number <= top:
                continue
            entry = _entry(headings, cells, default)
        yield place, entry


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that hold anything."""
    # The added blank line comes back as an empty row, unless an open quote swallows it.
    reader = csv.reader(io.StringIO(text + "\n\n", newline=None), delimiter=separator, skipinitialspace=True)
    number, held = 0, None
    try:
        for number, cells in enumerate(reader, 1):
            if held:
                yield held
            held = (number, [cell.strip() for cell in cells]) if "".join(cells).strip() else None
    except csv.Error:
        raise Refusal(
            f"Row {number + 1}: a cell is far too long, or a quotation mark is not closed."
        ) from None
    if held:
        raise Refusal(f"Row {number}: a quotation mark is never closed.")


def _find_headings(text: str) -> tuple[str, Row]:
    """Find the separator and the row that give a `name` column beside another that is known."""
    known = {"stats", "attacks", *(word for system in RULESETS for word in _keys(system))}
    problem = Refusal(
        "I found no row of headings. Head the columns “name”, “stats” and “attacks”, "
        "or “name” and one stat each, such as “hp”."
    )
    for separator in _SEPARATORS:
        try:
            for number, cells in islice(_rows(text, separator), _MOST_TITLE_ROWS + 1):
                headings = [_heading(cell) for cell in cells]
                if "name" in headings and known.intersection(headings):
                    return separator, (number, headings)
        except Refusal as refusal:
            problem = refusal
    raise problem


def _heading(cell: str) -> str:
    words = cell and plain(cell[:40].replace("_", " ")).casefold().rstrip(":")
    return _HEADINGS.get(words, words)


@cache
def _keys(system: str) -> dict[str, Key]:
    return spellings(sheet_keys(RULESETS[system].sheet))


def _is_npc(headings: Sequence[str], cells: Sequence[str], default: Ruleset) -> bool:
    try:
        return bool(as_npc(_entry(headings, cells, default)).stats)
    except Refusal:
        return False


def _entry(headings: Sequence[str], cells: Sequence[str], default: Ruleset) -> Entry:
    row = {}
    for heading, cell in zip_longest(headings[: len(cells)], cells, fillvalue=""):
        if cell and not heading:
            raise Refusal(
                f"“{cell[:40]}” is under no heading. Head its column, "
                "or put quotes round a cell that holds commas or semicolons."
            )
        if heading != _NOTES and (heading == "name" or cell not in _BLANKS):
            row[heading] = _GUARDED.sub(r"\1", cell)
    name, system, stats, attacks = (row.pop(field, "") for field in Entry._fields)
    if _heading(name) in _SUMS and not (system or attacks):
        raise Refusal(f"“{name}” looks like a row of sums. Delete it, or give it an attack if it is an NPC.")
    rules = find_system(system, default)
    columns = [_stat(heading, cell, rules) for heading, cell in row.items()]
    return Entry(name, rules.key, ", ".join(filter(None, [stats, *columns])), attacks)


def _stat(heading: str, cell: str, rules: Ruleset) -> str:
    """Turn one stat's cell into its typed form."""
    if (key := _keys(rules.key).get(heading)) is None:
        known = listed([*Entry._fields, _NOTES, *(each.name for each in sheet_keys(rules.sheet))], most=50)
        raise Refusal(f"“{heading}” is not a column for {rules.title}. Delete it, or use one of {known}.")
    if key.form is Form.FLAG:
        cell = _TICKS.get(cell.lower(), cell)
    # Typed stats shrug off brackets and dashes, but in a spreadsheet “(1)” and “1-” are negative.
    whole = _WHOLE.fullmatch(plain(cell))
    if whole or key.form is not Form.NUMBER:
        with suppress(Refusal):
            pairs = read_pairs(f"{key.name} {whole[1] if whole else cell}", [key])
            return write_stats(with_pairs(Sheet(), pairs), rules.sheet)
    raise Refusal(f"“{heading}” holds “{cell[:40]}”, and must hold {_expected(key)}.")


def _expected(key: Key) -> str:
    if key.choices:
        return listed(key.choices, "or", most=20)
    return "yes or no" if key.form is Form.FLAG else f"a whole number from {key.low} to {key.high}"
