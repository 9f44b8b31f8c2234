"""Dice that are fixed before the fight begins, so that undo cannot reroll them and anyone can check them."""

import hashlib
import hmac
from typing import NamedTuple, Protocol

KEY_BYTES = 32


class Die(NamedTuple):
    """One die as the journal records it. A hidden combatant rolls under its negated id."""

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


def sealed(key: bytes) -> DiceSource:
    """Derive every face from a key."""

    def face(epoch: int, roller: int, sides: int, nth: int) -> int:
        # Rejecting the ragged top of the range keeps every face exactly as likely as the next.
        fair = 2**256 - 2**256 % sides
        digest = hmac.digest(key, f"{epoch}:{roller}:{sides}:{nth}".encode(), "sha256")
        while (number := int.from_bytes(digest)) >= fair:
            digest = hmac.digest(key, digest, "sha256")
        return number % sides + 1

    return face
