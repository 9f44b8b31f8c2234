"""Short, distinct token labels, in the Latin letters that Pillow's bundled font can draw.

A cell is letters and then a number, so a label is never that: its number comes first.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_lowercase

from anyascii import anyascii


def romanised(name: str) -> str:
    """Spell a name in ASCII, leaving out emoji unless it has nothing else."""
    lettering = "".join(char if unicodedata.category(char)[0] in "LMNP" else " " for char in name)
    return " ".join(anyascii(lettering).split()) or anyascii(name)


def name_and_number(name: str) -> tuple[str, str]:
    """Split a name such as “Bandit 2” into its words, romanised, and its last number if it has one."""
    spelt = romanised(name)
    number = re.search(r"\d+(?=\D*$)", spelt)
    if number is None:
        return spelt, ""
    return " ".join(f"{spelt[: number.start()]} {spelt[number.end() :]}".split()), number[0][-3:]


def initials(names: Sequence[str]) -> list[str]:
    """Label each name, so that no two labels match and the order of different names does not matter."""
    parts = [name_and_number(name) for name in names]
    groups = sorted({words for words, number in parts if number})
    # The members of a group share their letters, and need none if theirs is the only group.
    letters = (
        {groups[0]: ""}
        if len(groups) == 1
        else dict(zip(groups, _distinct(groups, map(_group_options, groups)), strict=True))
    )
    options = (_numbered(number, letters[words]) if number else _options(words) for words, number in parts)
    return _distinct(names, options)


def _distinct(names: Sequence[str], all_options: Iterable[Iterator[str]]) -> list[str]:
    """Give each name its first option, unless another wants that too."""
    options = list(all_options)
    labels = [next(choices) for choices in options]
    wanted = Counter(label.upper() for label in labels)
    used = set(wanted)
    for index in sorted(range(len(names)), key=names.__getitem__):
        if wanted[labels[index].upper()] > 1:
            labels[index] = next(label for label in options[index] if label.upper() not in used)
            used.add(labels[index].upper())
    return labels


def _any_letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


def _options(name: str) -> Iterator[str]:
    """Offer letters without end, the most natural first."""
    words = re.findall(r"[A-Za-z]+", name.replace("'", ""))
    first = words[0][0].upper() if words else "?"
    seconds = [word[0].upper() for word in words[1:]] + list("".join(words)[1:].lower())
    yield from (first + second for second in seconds)
    yield first
    yield from (first + more for more in _any_letters())


def _group_options(name: str) -> Iterator[str]:
    yield next(_options(name))[0].lower()
    yield from map(str.lower, _options(name))


def _numbered(number: str, letters: str) -> Iterator[str]:
    yield number + letters
    yield from (number + letters + more for more in _any_letters())
