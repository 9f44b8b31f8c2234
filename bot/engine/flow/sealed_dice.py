"""Dice that are fixed before the fight begins, so that undo cannot reroll them and anyone can check them."""

import hashlib
import hmac
from enum import IntEnum
from functools import partial
from typing import NamedTuple, Protocol

from bot.engine.model.attacks import AttackUse

KEY_BYTES = 32


class DiceStream(IntEnum):
    """One of a combatant's separate sequences of dice.

    After an undo, a player knows their next die. They must not be able to use up a bad one on something
    free, so whatever they can roll at will comes from another stream than their attacks and saves.
    """

    MAIN = 0
    DECLARED_DAMAGE = 1
    # What conditions deal, and the checks that they call for.
    CONDITIONS = 2
    # Checks to climb, jump or stay upright.
    MOVEMENT = 3
    # /hp from a GM, or with approval.
    GM_EDITS = 4
    # A player's /hp on themselves, and the conditions that they put on themselves.
    OWN_EDITS = 5
    # All that a free ability rolls, and what any other rolls beside attacks, saves and damage.
    ABILITIES = 6

    @classmethod
    def for_use(cls, use: AttackUse) -> "DiceStream":
        """Give the stream of an attack's roll, its save and its damage."""
        return cls.ABILITIES if use.is_free else cls.MAIN

    def roller(self, combatant: int) -> int:
        """Give the number that picks this stream of a combatant's dice. Their ids are below 2**32."""
        return combatant + self * 2**32


class Die(NamedTuple):
    """One die as the journal records it. A hidden combatant rolls under a negated number."""

    epoch: int
    roller: int
    sides: int
    nth: int
    face: int


class DiceSource(Protocol):
    """Where a fight's faces come from."""

    def __call__(self, epoch: int, roller: int, sides: int, nth: int, /) -> int:
        """Give the face of this roller's nth die of this size, counting from 0."""


def fingerprint(key: bytes) -> str:
    """Give the digest that commits the bot to a key without revealing it."""
    return hashlib.sha256(key).hexdigest()


def sealed_source(key: bytes) -> DiceSource:
    """Derive every face from a key."""
    return partial(_face, key)


def _face(key: bytes, epoch: int, roller: int, sides: int, nth: int) -> int:
    # Numbers past the last whole multiple of `sides` are rejected, so that every face is equally likely.
    fair = 2**256 - 2**256 % sides
    digest = hmac.digest(key, f"{epoch}:{roller}:{sides}:{nth}".encode(), "sha256")
    while (number := int.from_bytes(digest)) >= fair:
        digest = hmac.digest(key, digest, "sha256")
    return number % sides + 1
