"""Walking distances to every cell at once, quick enough for hundreds of NPCs to ask in one round."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import heappop, heappush
from math import inf

from bot.engine.map.grid import Board, Cell, Terrain


@lru_cache(maxsize=16)
def _steps(board: Board) -> dict[Cell, list[tuple[Cell, bool]]]:
    """List the steps out of each cell, and whether each is onto difficult ground."""
    entries = {cell: (cell, board.at(cell) is Terrain.DIFFICULT) for cell in board.cells()}
    return {
        cell: [entries[other] for other in board.neighbours(cell) if board.can_step(cell, other)]
        for cell in entries
    }


def walking_costs(
    board: Board,
    origins: Iterable[Cell],
    *,
    step: int,
    difficult: int,
    blocked: Collection[Cell] = (),
    most: float = inf,
) -> dict[Cell, int]:
    """Give the cost of walking from the nearest origin to each cell within `most`, the cheapest first."""
    steps, costs = _steps(board), dict[Cell, int]()
    frontier = sorted((0, cell) for cell in origins)
    seen = {*blocked, *(cell for _, cell in frontier)}
    while frontier:
        cost, cell = heappop(frontier)
        costs[cell] = cost
        for other, is_difficult in steps[cell]:
            # A cell costs the same from any side, so the first way to it is the cheapest.
            if other not in seen:
                seen.add(other)
                if (total := cost + (difficult if is_difficult else step)) <= most:
                    heappush(frontier, (total, other))
    return costs
