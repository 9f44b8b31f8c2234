"""The JSON form of characters and bestiaries."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bot.engine.model.refusals import Refusal
from bot.engine.model.text import clean, listed
from bot.services.characters.files.entries import FIELDS, KnownSystems, SheetEntry
from bot.services.characters.files.findings import FilePosition, FindingKind, ImportFinding
from bot.services.characters.files.profiles import ExportedProfile, read_profile
from bot.services.characters.files.records import RawSheet

FORMAT = "roundkeeper sheets"
VERSION = 1
LOOKS_LIKE_JSON = re.compile(r'\A[\s\[]*\{|"format"\s*:')


def write(entries: Sequence[SheetEntry]) -> bytes:
    """Write a file that a person can read and edit."""
    sheets = [each.as_written() | each.profile.as_written() for each in entries]
    document = {"format": FORMAT, "version": VERSION, "sheets": sheets}
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def read(text: str, systems: KnownSystems, findings: list[ImportFinding]) -> Iterator[RawSheet | None]:
    """Yield a record for each sheet, or None for one whose fault is added to `findings`."""
    for number, fields in enumerate(_sheets(text, findings), 1):
        place = FilePosition("sheet", number)
        try:
            yield _record(place, fields, systems, findings)
        except Refusal as refusal:
            findings.append(ImportFinding(FindingKind.ROW_LEFT_OUT, str(refusal), place))
            yield None


def _sheets(text: str, findings: list[ImportFinding]) -> list[object]:
    try:
        document = json.loads(text, object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or str(document.get("format")).strip().lower() != FORMAT:
        raise Refusal(f"This is not a Roundkeeper file: its “format” must be “{FORMAT}”. Export one to copy.")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise Refusal(f"I read files whose “version” is {VERSION}. This one may be from a newer Roundkeeper.")
    findings += _unknown_fields(document, ("format", "version", "sheets"), None)
    if not isinstance(sheets := document.get("sheets"), list):
        raise Refusal("“sheets” must be a list, in square brackets.")
    return sheets


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in pairs:
        if (key := clean(written[:40]).lower()) in fields:
            raise Refusal(f"“{key}” is given twice between one pair of braces. Keep one.")
        fields[key] = value
    return fields


def _unknown_fields(
    fields: dict[str, Any], known: Sequence[str], place: FilePosition | None
) -> list[ImportFinding]:
    if not (unknown := [f"“{key}”" for key in fields if key not in known]):
        return []
    message = f"The only fields here are {listed(known)}, not {listed(unknown, 'or', most=50)}."
    return [ImportFinding(FindingKind.PART_LEFT_OUT, message, place)]


def _record(
    place: FilePosition, fields: object, systems: KnownSystems, findings: list[ImportFinding]
) -> RawSheet:
    if not isinstance(fields, dict):
        raise Refusal(f"It must be in braces, with {listed(FIELDS)}.")
    findings += _unknown_fields(fields, (*FIELDS, *ExportedProfile._fields), place)
    if wrong := [f"“{key}”" for key in FIELDS if not isinstance(fields.get(key), str | None)]:
        raise Refusal(f"{listed(wrong)} must be text in quotes, as you would type it in Discord.")
    name, system, stats, attacks = (fields.get(key) or "" for key in FIELDS)
    rules = systems.find(system)
    profile = read_profile(fields, place, findings)
    return RawSheet(place, name, rules, stats, attacks, names_system=system == rules.key, profile=profile)
