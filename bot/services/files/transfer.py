"""Reading an uploaded file whole, and writing exports that can be uploaded again."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice

from bot.engine.names import fold
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.sheets import legal
from bot.services.characters import MAX_CHARACTERS
from bot.services.files import csv_form, json_form
from bot.services.files.entries import MAX_ENTRIES, Entry, as_npc, located

MAX_BYTES = 1024 * 1024
_LOOKS_LIKE_JSON = re.compile(r'\A[\s\[]*\{|"format"\s*:')
# Each way to export, with its file extension.
LAYOUTS = {
    "json": ("json", json_form.write),
    "csv": ("csv", csv_form.write),
    "columns": ("csv", csv_form.write_columns),
}


def read_npcs(data: bytes, default: Ruleset) -> list[Entry]:
    """Read a bestiary in JSON or CSV. `default` is for entries that name no system."""
    text = _text(data)
    form = json_form if _LOOKS_LIKE_JSON.search(text) else csv_form
    return _checked(form.read(text, default), as_npc, MAX_ENTRIES)


def read_characters(data: bytes, default: Ruleset) -> list[Entry]:
    """Read characters in JSON, each held to the limits of creation."""
    return _checked(
        json_form.read(_text(data), default),
        lambda entry: Entry.of(entry.name, entry.rules, legal(entry.rules, entry.sheet())),
        MAX_CHARACTERS,
    )


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"Line {line} is not UTF-8 text. In Excel, save as “CSV UTF-8”; in Sheets, download as CSV; "
            "in Notepad, choose the encoding UTF-8."
        ) from None


def _checked(found: Iterable[tuple[str, Entry]], check: Callable[[Entry], Entry], most: int) -> list[Entry]:
    placed = list(islice(found, most + 1))
    if not placed:
        raise Refusal("The file holds no sheets.")
    if len(placed) > most:
        raise Refusal(f"The limit is {most:,} entries, and the file has more.")
    entries, seen = [], dict[tuple[str, str], str]()
    for place, written in placed:
        with located(place):
            entries.append(entry := check(written))
            if (first := seen.setdefault((entry.system, fold(entry.name)), place)) != place:
                raise Refusal(f"“{entry.name}” is also in {first.lower()}. Give each its own name.")
    return entries


def export(stem: str, layout: str, entries: Sequence[Entry]) -> dict[str, bytes]:
    """Write entries by file name, in as many files as it takes for each to be small enough to import."""
    extension, write = LAYOUTS[layout]
    splits = ([write(entries[start::parts]) for start in range(parts)] for parts in count(1))
    files = next(each for each in splits if max(map(len, each)) <= MAX_BYTES)
    return {f"{stem}{f'-{n}' if files[1:] else ''}.{extension}": data for n, data in enumerate(files, 1)}
