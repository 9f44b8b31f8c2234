"""Movement across a board: the cheapest way to walk, and where a shove ends."""

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from typing import NamedTuple

from bot.engine.map.grid import Board, Cell, Terrain
from bot.engine.map.sight import along


class RouteScore(NamedTuple):
    """How good a route is, with what matters most first. Less is better."""

    cost: int = 0
    # How many times it leaves an enemy's reach, and how many steps it takes from within one.
    departures: int = 0
    exposure: int = 0
    steps: int = 0
    strayed: int = 0


def cheapest_route(
    board: Board,
    start: Cell,
    goal: Cell,
    *,
    blocked: Collection[Cell],
    step: int,
    difficult: int,
    threats: Callable[[Cell], frozenset[int]] = lambda cell: frozenset(),
) -> tuple[list[Cell], int] | None:
    """Find the cells entered on the cheapest way to `goal`, and the cost; None if there is no way.

    Among equally cheap routes it takes the safest, by the enemies that `threats` gives for each cell. After
    that it takes the fewest steps, and then strays least from the straight line.
    """
    if goal != start and (goal in blocked or board.at(goal) is Terrain.WALL):
        return None
    closed = set(blocked) - {start}
    least = min(step, difficult) if Terrain.DIFFICULT in board.terrain else step
    came_from: dict[Cell, Cell] = {}
    best = {start: RouteScore()}
    frontier = [(RouteScore(), start)]
    while frontier:
        _, cell = heappop(frontier)
        if cell in closed:
            continue
        closed.add(cell)
        here = best[cell]
        if cell == goal:
            return _retrace(came_from, goal), here.cost
        enemies = threats(cell)
        for other in board.neighbours(cell):
            if other in closed or not board.can_step(cell, other):
                continue
            score = RouteScore(
                here.cost + (difficult if board.at(other) is Terrain.DIFFICULT else step),
                here.departures + (len(enemies - threats(other)) if enemies else 0),
                here.exposure + len(enemies),
                here.steps + 1,
                here.strayed + _stray(board, start, goal, other),
            )
            if other not in best or score < best[other]:
                best[other], came_from[other] = score, cell
                left = board.distance(other, goal)
                hoped = score._replace(cost=score.cost + left * least, steps=score.steps + left)
                heappush(frontier, (hoped, other))
    return None


def _stray(board: Board, start: Cell, goal: Cell, cell: Cell) -> int:
    """Measure how far a cell lies off the straight line, in units that only compare."""
    (ax, ay), (bx, by), (x, y) = board.to_axial(start), board.to_axial(goal), board.to_axial(cell)
    return abs((bx - ax) * (y - ay) - (by - ay) * (x - ax))


def _retrace(came_from: dict[Cell, Cell], cell: Cell) -> list[Cell]:
    route = []
    while cell in came_from:
        route.append(cell)
        cell = came_from[cell]
    return route[::-1]


def pushed(board: Board, source: Cell, target: Cell, cells: int, *, blocked: Collection[Cell]) -> list[Cell]:
    """List the cells `target` enters when pushed straight away from `source`, until something stops it."""
    gap = board.distance(source, target)
    return _slide(board, source, target, range(gap + 1, gap + cells + 1), blocked) if gap else []


def pulled(board: Board, source: Cell, target: Cell, cells: int, *, blocked: Collection[Cell]) -> list[Cell]:
    """List the cells `target` enters when pulled straight towards `source`, at most to beside it."""
    gap = board.distance(source, target)
    return _slide(board, source, target, range(gap - 1, 0, -1)[:cells], blocked)


def _slide(board: Board, source: Cell, target: Cell, gaps: range, blocked: Collection[Cell]) -> list[Cell]:
    """Move `target` along the line from `source`, to each of these distances from it in turn."""
    path = [target]
    for steps in gaps:
        ahead = along(board, source, target, steps)
        free = [cell for cell in ahead if cell not in blocked and board.can_step(path[-1], cell)]
        if not free:
            break
        path.append(free[0])
    return path[1:]
