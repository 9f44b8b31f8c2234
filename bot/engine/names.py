"""Matching what someone typed to the name of a thing."""

import difflib
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from bot.engine.refusals import Refusal
from bot.engine.text import clean, listed

MAX_NAME = 64
_PLAIN = str.maketrans("‘’ʼ`´′“”„«»−–—‐", "'" * 6 + '"' * 5 + "-" * 4)

T = TypeVar("T")


def plain(text: str) -> str:
    """Swap the quotes, dashes and wide letters that phones produce for their keyboard forms."""
    # Normalising turns an acute accent into a space and a mark, and yields fresh quotes and dashes.
    return clean(unicodedata.normalize("NFKC", clean(text).translate(_PLAIN)).translate(_PLAIN))


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Give the form in which names are compared."""
    return plain(text).casefold()


def valid_name(text: str, kind: str = "name") -> str:
    """Tidy a new name, or say why it will not do."""
    name = clean(text)
    if not name:
        raise Refusal(f"The {kind} is empty.")
    if len(name) > MAX_NAME:
        raise Refusal(f"The {kind} is too long: the limit is {MAX_NAME} characters.")
    if "," in fold(name):
        raise Refusal(f"The {kind} cannot hold a comma, because commas separate names in a list.")
    return name


def pick(text: str, things: Iterable[T], kind: str, name: Callable[[T], str] = str) -> T:
    """Find the thing named exactly, or else by a prefix that fits only one."""
    wanted = fold(text)
    by_name = {fold(name(thing)): thing for thing in things}
    if wanted in by_name:
        return by_name[wanted]
    begun = [thing for folded, thing in by_name.items() if wanted and folded.startswith(wanted)]
    begun = begun or [thing for folded, thing in by_name.items() if folded.replace(" ", "") == wanted]
    if len(begun) == 1:
        return begun[0]
    shown = clean(text)[:MAX_NAME]
    if begun:
        raise Refusal(f"“{shown}” could be {listed(map(name, begun), 'or')}. Type more of the name.")
    if nearest := difflib.get_close_matches(wanted, by_name, n=1):
        # Numbered namesakes are all as likely to be meant.
        stem = nearest[0].rstrip("0123456789")
        alike = (thing for folded, thing in by_name.items() if folded.rstrip("0123456789") == stem)
        advice = f" Did you mean {listed(map(name, alike), 'or', most=4)}?"
    else:
        advice = f" Choose from {listed(map(name, by_name.values()))}." if by_name else ""
    raise Refusal(f"There is no {kind} called “{shown}”.{advice}")
