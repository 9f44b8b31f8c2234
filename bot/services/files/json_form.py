"""The JSON form of characters and bestiaries."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.text import clean, listed
from bot.services.files.entries import Entry, find_system, located

FORMAT = "roundkeeper sheets"
VERSION = 1


def write(entries: Sequence[Entry]) -> bytes:
    """Write a file that a person can read and edit."""
    document = {"format": FORMAT, "version": VERSION, "sheets": [each._asdict() for each in entries]}
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def read(text: str, default: Ruleset) -> Iterator[tuple[str, Entry]]:
    """Yield each entry with its place in the file."""
    for number, fields in enumerate(_sheets(text), 1):
        place = f"Sheet {number}"
        with located(place):
            entry = _entry(fields, default)
        yield place, entry


def _sheets(text: str) -> list[object]:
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
    _only(document, ("format", "version", "sheets"))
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


def _only(fields: dict[str, Any], known: Collection[str]) -> None:
    if stray := [key for key in fields if key not in known]:
        raise Refusal(f"“{stray[0]}” is not a field here. Remove it: there are only {listed(known)}.")


def _entry(fields: object, default: Ruleset) -> Entry:
    if not isinstance(fields, dict):
        raise Refusal(f"It must be in braces, with {listed(Entry._fields)}.")
    _only(fields, Entry._fields)
    if wrong := [key for key, value in fields.items() if not isinstance(value, str | None)]:
        raise Refusal(f"“{wrong[0]}” must be text in quotes, as you would type it in Discord.")
    entry = Entry(*(fields.get(key) or "" for key in Entry._fields))
    return entry._replace(system=find_system(entry.system, default).key)
