"""Vocabulary and checks that several systems' sheets share."""

from collections.abc import Iterator, Sequence

from bot.engine.sheet import Attack
from bot.engine.text import listed

SIX_STATS = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
}


def clashes(attack: Attack, *exclusive: Sequence[str]) -> Iterator[str]:
    """Say where an attack has more than one trait from a group that allows only one."""
    for group in exclusive:
        if len(found := [trait for trait in group if trait in attack.traits]) > 1:
            yield f"“{attack.name}” can have only one of {listed(found)}."
