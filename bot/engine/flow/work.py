"""Counting the work of one command. It is counted and never timed, so every machine decides alike."""

from dataclasses import dataclass
from math import inf

MAX_DICE = 10_000
MAX_TEXT = 1_000_000
# A unit is roughly a microsecond on an ordinary server.
MAX_WORK = 2_000_000


class OverLimit(Exception):
    """A command has gone past a limit. Unlike a `Refusal`, no rule or dry run may catch it and carry on."""


class TooMuchWork(OverLimit):
    """A command has used all the work that its meter allows."""


@dataclass(slots=True)
class WorkMeter:
    """What a command may still do. Its dry runs use the same work, but dice and text of their own."""

    max_work: float = inf
    max_dice: float = inf
    max_text: float = inf
    spent: int = 0

    def spend(self, work: int) -> None:
        """Count some work, and stop the command if that is too much."""
        self.spent += work
        if self.spent > self.max_work:
            raise TooMuchWork(
                "That is more than I can work out in one command. "
                "Name fewer combatants, or use shorter reaches on the map."
            )

    def count_die(self, rolled: int) -> None:
        """Count one more die, given how many have been rolled already."""
        if rolled >= self.max_dice:
            raise OverLimit(
                f"One command rolls at most {MAX_DICE:,} dice, with rerolls and explosions. "
                "Name fewer combatants, or use fewer dice."
            )
        self.spend(4)

    def count_event(self, text_so_far: int) -> None:
        """Count one more event, which brings the command's text to this length."""
        if text_so_far > self.max_text:
            raise OverLimit(
                f"One command writes at most {MAX_TEXT:,} characters to the log. Name fewer combatants."
            )
        self.spend(15)
