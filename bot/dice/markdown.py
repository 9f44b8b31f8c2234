"""Make arbitrary text inert in Discord markdown."""

import re

_GAP = "\u200b"
_SUSPECT = re.compile("[\\\\*_~`|@</\n\r\u202a-\u202e\u2066-\u2069]")
_FORMATTING = re.compile(r"[\\*_~`|]|(?<=\])\(")
# Discord finds pings and links even behind a backslash, so an invisible gap splits them instead.
_ACTIVE = re.compile(r"@(?=[\w&!])|<(?=[@#:/]|\w+:)|:(?=//)|(?<=discord)\.(?=gg/|com/)", re.IGNORECASE)
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
_BLOCK = re.compile(r"^ *(?:(?=>|(?:#+|-#|[-+])(?:\s|$))|[0-9]+(?=[.)](?:\s|$)))", re.MULTILINE)


def escape(text: str) -> str:
    """Return text that shows as typed: no formatting, heading, list, link, mention or timestamp."""
    if _SUSPECT.search(text) or "](" in text:
        text = _FORMATTING.sub(_after_backslash, _DIRECTION.sub("", text))
        text = _ACTIVE.sub(_before_gap, text)
    if "\n" in text or _BLOCK.match(text):
        return _BLOCK.sub(_before_backslash, text)
    return text


def _after_backslash(match: re.Match[str]) -> str:
    return "\\" + match[0]


def _before_backslash(match: re.Match[str]) -> str:
    return match[0] + "\\"


def _before_gap(match: re.Match[str]) -> str:
    return match[0] + _GAP
