"""Short, distinct token labels, in the Latin letters that Pillow's bundled font can draw."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from anyascii import anyascii


def romanised(name: str) -> str:
    """Spell a name in ASCII, leaving out emoji unless it has nothing else."""
    lettering = "".join(char if unicodedata.category(char)[0] in "LMNP" else " " for char in name)
    return " ".join(anyascii(lettering).split()) or anyascii(name)


def initials(names: Sequence[str]) -> list[str]:
    """Label each name, so that no two labels match and the order of different names does not matter."""
    options = [_options(name) for name in names]
    labels = [next(choices) for choices in options]
    wanted = Counter(label.upper() for label in labels)
    used = set(wanted)
    for index in sorted(range(len(names)), key=names.__getitem__):
        if wanted[labels[index].upper()] > 1:
            labels[index] = next(label for label in options[index] if label.upper() not in used)
            used.add(labels[index].upper())
    return labels


def _options(name: str) -> Iterator[str]:
    """Offer labels without end, the most natural first."""
    spelt = romanised(name).replace("'", "")
    words = re.findall(r"[A-Za-z]+", spelt)
    number = "".join(re.findall(r"\d+", spelt)[-1:])[-3:]
    if not words:
        yield number or "?"
    first = words[0][0].upper() if words else "?"
    if number:
        yield first + number
    seconds = [word[0].upper() for word in words[1:]] + list("".join(words)[1:].lower())
    yield from (first + second + number for second in seconds)
    yield first
    yield from (f"{first}{serial}" for serial in count(1))
