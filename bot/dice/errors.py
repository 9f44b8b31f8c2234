"""The limits on a roll, and the errors that explain a refusal."""

MAX_LENGTH = 500
MAX_DEPTH = 32
MAX_SIDES = 1_000_000
MAX_ROLLS = 100
MAX_DICE = 10_000
# Twelve digits, so that a hundred totals fit in one reply.
MAX_TOTAL = 999_999_999_999

TOO_MANY_DICE = f"The limit is {MAX_DICE:,} dice in all, counting repeats, rerolls and explosions."
TOO_LARGE = f"The limit for a total is {MAX_TOTAL:,}. Use smaller numbers."


class DiceError(ValueError):
    """A refusal, explained in plain text for the player."""


class CharacterNeeded(DiceError):
    """The text names a stat, and no character was given."""


def pointing(text: str, place: int, problem: str) -> DiceError:
    """Return an error that quotes the text from the place where it went wrong."""
    rest = " ".join(text[place:].split())
    if not rest:
        return DiceError(f"After “{text.strip()[-20:]}”: {problem}")
    return DiceError(f"At “{clip(rest, 20)}”: {problem}")


def clip(text: str, room: int) -> str:
    """Cut the text to fit, marking the cut."""
    return text if len(text) <= room else text[: room - 1] + "…"
