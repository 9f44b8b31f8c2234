"""Movement across a board: the cheapest way to walk, and where a shove ends."""

from collections.abc import Callable, Collection
from heapq import heappop, heappush

from bot.engine.map.grid import Board, Cell, Terrain
from bot.engine.map.sight import along

# How good a route is, with what matters most first, and less being better: its cost, how many times it leaves
# an enemy's reach, how many steps it takes from within one, and how many steps it takes in all.
_Score = tuple[int, int, int, int]


class RouteFinder:
    """The best routes from one cell. It searches only as far as it is asked to, and remembers what it finds.

    The best route is the cheapest. Among those it is the safest, by the enemies that `threats` gives for each
    cell. After that it takes the fewest steps, and then strays least from the straight line. `towards` makes
    the search quicker for one goal, and changes no answer.
    """

    def __init__(
        self,
        board: Board,
        start: Cell,
        *,
        blocked: Collection[Cell],
        step: int,
        difficult: int,
        threats: Callable[[Cell], frozenset[int]] = lambda cell: frozenset(),
        towards: Cell | None = None,
    ) -> None:
        self._board, self._start, self._blocked = board, start, set(blocked) - {start}
        self._step, self._difficult, self._threats, self._towards = step, difficult, threats, towards
        self._least = min(step, difficult) if Terrain.DIFFICULT in board.terrain else step
        self._scores: dict[Cell, _Score] = {start: (0, 0, 0, 0)}
        # Every cell from which a cell can be entered with its best score.
        self._came_from: dict[Cell, list[Cell]] = {start: []}
        self._settled: set[Cell] = set()
        # Of cells that look equally promising the nearer come first, so none is settled before its ways in.
        self._frontier = [(0, 0, start)]

    def cost_of_entering(self, cell: Cell) -> int:
        """Give the cost of one step into a cell."""
        return self._difficult if self._board.at(cell) is Terrain.DIFFICULT else self._step

    def route_to(self, goal: Cell) -> list[Cell] | None:
        """List the cells entered on the best way to a cell, or give None if there is no way."""
        if goal != self._start and (goal in self._blocked or self._board.at(goal) is Terrain.WALL):
            return None
        while goal not in self._settled:
            if not self._frontier:
                return None
            _, _, cell = heappop(self._frontier)
            if cell not in self._settled:
                self._settle(cell)
        return self._straightest(goal)

    def _settle(self, cell: Cell) -> None:
        self._settled.add(cell)
        board, enemies = self._board, self._threats(cell)
        cost, departures, exposure, steps = self._scores[cell]
        for other in board.neighbours(cell):
            if other in self._settled or other in self._blocked or not board.can_step(cell, other):
                continue
            score = (
                cost + self.cost_of_entering(other),
                departures + (len(enemies - self._threats(other)) if enemies else 0),
                exposure + len(enemies),
                steps + 1,
            )
            best = self._scores.get(other)
            if best is None or score < best:
                self._scores[other], self._came_from[other] = score, [cell]
                to_go = board.distance(other, self._towards) * self._least if self._towards else 0
                heappush(self._frontier, (score[0] + to_go, score[0], other))
            elif score == best:
                self._came_from[other].append(cell)

    def _straightest(self, goal: Cell) -> list[Cell]:
        """Choose among equally good routes. They have as many steps, so all are walked back together."""
        to_axial = self._board.to_axial
        (start_x, start_y), (goal_x, goal_y) = to_axial(self._start), to_axial(goal)
        # For each cell reached so far: how far the way on from it strays, and that way.
        ways: dict[Cell, tuple[int, tuple[Cell, ...]]] = {goal: (0, ())}
        while self._start not in ways:
            earlier: dict[Cell, tuple[int, tuple[Cell, ...]]] = {}
            for cell, (strayed, onward) in ways.items():
                x, y = to_axial(cell)
                off_line = abs((goal_x - start_x) * (y - start_y) - (goal_y - start_y) * (x - start_x))
                way = strayed + off_line, (cell, *onward)
                for before in self._came_from[cell]:
                    if before not in earlier or way < earlier[before]:
                        earlier[before] = way
            ways = earlier
        return list(ways[self._start][1])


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
