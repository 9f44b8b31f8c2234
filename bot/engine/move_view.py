"""What the Move panel is given: plain values, with nothing that its viewer may not know."""

from typing import NamedTuple

from bot.engine.map.grid import Cell
from bot.engine.view import MapView


class MovePreview(NamedTuple):
    """What a move would do."""

    # From the start to the goal.
    cells: tuple[Cell, ...]
    # Such as “15 ft”, and “bonus move + move action”.
    distance: str
    spent: str
    actions: int
    # What the effort would do to the mover.
    damage: int
    # Who would be offered an attack, and who would first make one that they were offered earlier.
    provoked: tuple[str, ...]
    strike_first: tuple[str, ...]
    # It spends something that nobody asked it to, such as a standard action.
    spends_unasked: bool
    # The command's own checksum of it.
    checksum: int

    @property
    def goal(self) -> Cell:
        """Where it ends."""
        return self.cells[-1]

    @property
    def provokes(self) -> bool:
        """Whether it brings an attack."""
        return bool(self.provoked or self.strike_first)

    @property
    def is_costly(self) -> bool:
        """Whether it takes more than one ordinary action."""
        return self.actions > 1 or self.damage > 0 or self.spends_unasked

    @property
    def needs_confirming(self) -> bool:
        """Whether one tap is too few for it."""
        return self.provokes or self.is_costly


class MoveView(NamedTuple):
    """Where a combatant can go by one kind of move."""

    mover: str
    # What is left of its turn.
    left: tuple[str, ...]
    kind: str
    kinds: tuple[str, ...]
    # The mover's token is the one that is acting.
    map: MapView
    moves: tuple[MovePreview, ...]
    # For each enemy that it can get next to, the nearest first: their name, and the best way there.
    approaches: tuple[tuple[str, MovePreview], ...]
    # Why there are no moves, if there are none.
    obstacle: str
    # Some enemy's reach is secret, and was taken to be one cell.
    presumes_reach: bool
