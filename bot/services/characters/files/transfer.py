"""Writing exports that can be uploaded again, and knowing one when it comes back."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from itertools import count

from bot.engine.model.sheet import Sheet
from bot.engine.model.state import pack
from bot.engine.rules.ruleset import Ruleset
from bot.services.characters.files import csv_form, decoding, json_form
from bot.services.characters.files.entries import SheetEntry
from bot.services.characters.files.profiles import NO_PROFILE, ExportedProfile

MAX_BYTES = 1024 * 1024
# Up to these sizes, a file is read or written sooner than a process could be started for it.
_SMALL_TEXT = 10_000
_SMALL_WORKBOOK = 100_000
# Each way to export, with its file extension.
LAYOUTS = {
    "json": ("json", json_form.write),
    "csv": ("csv", csv_form.write),
    "columns": ("csv", csv_form.write_columns),
}


def is_small(data: bytes) -> bool:
    """Tell whether an upload is quick to read. A workbook is judged by its size once unpacked."""
    if not decoding.is_zip(data):
        return len(data) <= _SMALL_TEXT
    if len(data) > _SMALL_WORKBOOK:
        return False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as workbook:
            return sum(part.file_size for part in workbook.infolist()) <= _SMALL_WORKBOOK
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return False


def are_few(entries: Sequence[SheetEntry]) -> bool:
    """Tell whether entries are quick to read or write."""
    return sum(entry.length for entry in entries) <= _SMALL_TEXT


def are_few_sheets(sheets: Sequence[tuple[str, Ruleset, Sheet]]) -> bool:
    """Tell whether characters are quick to write."""
    return len(pack([(name, sheet) for name, _, sheet in sheets])) <= _SMALL_TEXT


def export_characters(
    sheets: Sequence[tuple[str, Ruleset, Sheet]], profiles: Mapping[str, ExportedProfile] = {}
) -> dict[str, bytes]:
    """Write characters, each given as a name, a system and a sheet, with any profiles by name."""
    entries = [
        SheetEntry.of(name, rules, sheet)._replace(profile=profiles.get(name, NO_PROFILE))
        for name, rules, sheet in sheets
    ]
    return export("characters", "json", entries)


def sheets_of(entries: Sequence[SheetEntry]) -> list[Sheet]:
    """Read each entry's sheet."""
    return [entry.sheet() for entry in entries]


def export(stem: str, layout: str, entries: Sequence[SheetEntry]) -> dict[str, bytes]:
    """Write entries by file name, in as many files as it takes for each to be small enough to import."""
    extension, write = LAYOUTS[layout]
    splits = ([write(entries[start::parts]) for start in range(parts)] for parts in count(1))
    files = next(each for each in splits if max(map(len, each)) <= MAX_BYTES)
    return {f"{stem}{f'-{n}' if files[1:] else ''}.{extension}": data for n, data in enumerate(files, 1)}


def is_export(data: bytes, entries: Sequence[SheetEntry]) -> bool:
    """Tell whether a file is, byte for byte, what exporting its entries would write."""
    systems = {entry.system for entry in entries}
    # Only JSON holds several systems at once.
    writers = [write for _, write in LAYOUTS.values()] if len(systems) == 1 else [json_form.write]
    return any(write(entries) == data for write in writers)
