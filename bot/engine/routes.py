"""Movement across a board: the cheapest way to walk, and where a shove ends."""

from collections.abc import Collection
from heapq import heappop, heappush

from bot.engine.grid import Board, Cell, Terrain
from bot.engine.sight import along


def cheapest_route(
    board: Board, start: Cell, goal: Cell, *, blocked: Collection[Cell], step: int, difficult: int
) -> tuple[list[Cell], int] | None:
    """Find the cells entered on the cheapest way to `goal`, and the cost; None if there is no way.

    Among equally cheap routes it takes the fewest steps, and then strays least from the straight line.
    """
    if goal != start and (goal in blocked or board.at(goal) is Terrain.WALL):
        return None
    closed = set(blocked) - {start}
    least = min(step, difficult) if Terrain.DIFFICULT in board.terrain else step
    came_from: dict[Cell, Cell] = {}
    best = {start: (0, 0, 0)}
    frontier = [((0, 0, 0), start)]
    while frontier:
        _, cell = heappop(frontier)
        if cell in closed:
            continue
        closed.add(cell)
        cost, steps, strayed = best[cell]
        if cell == goal:
            return _retrace(came_from, goal), cost
        for other in board.neighbours(cell):
            if other in closed or not board.can_step(cell, other):
                continue
            price = difficult if board.at(other) is Terrain.DIFFICULT else step
            score = cost + price, steps + 1, strayed + _stray(board, start, goal, other)
            if other not in best or score < best[other]:
                best[other], came_from[other] = score, cell
                left = board.distance(other, goal)
                heappush(frontier, ((score[0] + left * least, score[1] + left, score[2]), other))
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
    if not gap:
        return []
    path = [target]
    for steps in range(gap + 1, gap + cells + 1):
        ahead = along(board, source, target, steps)
        free = [cell for cell in ahead if cell not in blocked and board.can_step(path[-1], cell)]
        if not free:
            break
        path.append(free[0])
    return path[1:]
