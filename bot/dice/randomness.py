"""Where faces come from: the operating system, or a function the caller supplies."""

from collections.abc import Callable, Sequence
from functools import cache
from os import urandom

from bot.dice.errors import MAX_DICE, TOO_MANY_DICE, DiceError

Faces = Callable[[int], int]
"""Given a die's sides, returns the face it shows."""

Draw = Callable[[int, int], Sequence[int]]
"""Given a count and the sides, returns that many faces."""


def from_os(count: int, sides: int) -> Sequence[int]:
    """Draw fair faces, discarding the random values that would favour low ones."""
    if sides > 255:
        fair = 2**32 - 2**32 % sides
        words = memoryview(urandom(4 * count)).cast("I")
        large = [word % sides + 1 for word in words if word < fair]
        return large if len(large) == count else [*large, *from_os(count - len(large), sides)]
    table, unfair = _byte_faces(sides)
    small = urandom(count).translate(table, unfair)
    while len(small) < count:
        small += urandom(count - len(small)).translate(table, unfair)
    return small


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    """Return the face each byte stands for, and the bytes to discard."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


def from_faces(faces: Faces) -> Draw:
    """Draw by asking `faces` once for each die."""
    return lambda count, sides: [faces(sides)] if count == 1 else [faces(sides) for _ in range(count)]


def rationed(draw: Draw) -> Draw:
    """Refuse to draw past the limit on dice, which rerolls and explosions can reach mid-roll."""
    left = MAX_DICE

    def draw_within_limit(count: int, sides: int) -> Sequence[int]:
        nonlocal left
        left -= count
        if left < 0:
            raise DiceError(TOO_MANY_DICE)
        return draw(count, sides)

    return draw_within_limit
