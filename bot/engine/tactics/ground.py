"""Where on the map a combatant could go this turn, and which of those cells suit it."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from math import inf

from bot.engine.commands.act import Act
from bot.engine.commands.base import Command
from bot.engine.commands.battle_map import MoveOnMap
from bot.engine.flow.reader import FightReader
from bot.engine.map import positions, routes
from bot.engine.map.grid import Cell, Terrain, cell_name
from bot.engine.model.state import Combatant
from bot.engine.model.tags import Tag
from bot.engine.rules.tactic_rules import WayToMove

_WORK_OF_A_CELL = 25
# A system may refuse a route for reasons of its own, so a few cells are put forward.
_CELLS_TRIED = 3
_ENEMIES_TRIED = 3


class Ground:
    """The map as one combatant on it finds it, at one moment."""

    def __init__(self, reader: FightReader, who: Combatant, start: Cell) -> None:
        self._reader, self._who, self._start = reader, who, start
        self._board = positions.board_of(reader)
        self._taken = positions.occupied(reader, but=who)
        self._blocked = {cell for cell, other in self._taken.items() if other.side != who.side}
        self._step = reader.rules.map.per_cell
        self._difficult = reader.rules.map.difficult_cost(reader, who, "")
        ways = (
            ()
            if reader.forbidding_condition(who, Tag.MOVE)
            else reader.rules.tactics.ways_to_move(reader, who)
        )
        self._ways = [way for way in ways if way.distance >= self._step and not who.is_hazard]
        self._costs: dict[int, dict[Cell, int]] = {}
        self.threatened = bool(positions.threatening(reader, who))

    @property
    def can_move(self) -> bool:
        """Whether it has any movement left."""
        return bool(self._ways)

    def reaches(self, target: Combatant, furthest: int | None, cell: Cell | None = None) -> bool:
        """Tell whether something with this range would get to a target, from here or from another cell."""
        if target is self._who or target.cell is None:
            return True
        reach = 10**9 if furthest is None else furthest
        return positions.reaches(self._reader, target, reach, cell or self._start)

    def into_range(self, target: Combatant, furthest: int | None, most: float) -> list[Command]:
        """List the shortest moves, of at most this distance, that leave an attack and a target for it."""
        gap = (self._reader.distance(self._who, target) or 0) - (inf if furthest is None else furthest)
        for way in self._ways:
            if not (way.costs_attack or way.provokes_entering or way.after) and gap <= way.distance:
                cells = (cell for cell, cost in self._within(way.distance).items() if cost <= most)
                if moves := self._moves(
                    way, (cell for cell in cells if self.reaches(target, furthest, cell))
                ):
                    return moves
        return []

    def towards(self, enemies: Sequence[Combatant], furthest: int | None) -> Iterator[Command]:
        """List moves along the way to the first enemy that there is a way to, stopping once in range."""
        if not self._ways:
            return
        for enemy in enemies[:_ENEMIES_TRIED]:
            if self.reaches(enemy, furthest):
                return
            if route := self._route_to(enemy):
                yield from self._along(route, enemy, furthest)

    def _along(self, route: list[Cell], enemy: Combatant, furthest: int | None) -> Iterator[Command]:
        last = next((at for at, cell in enumerate(route) if self.reaches(enemy, furthest, cell)), len(route))
        for way in self._ways:
            within = self._within(way.distance)
            cells = [cell for cell in within if self.reaches(enemy, furthest, cell)]
            for on_route in reversed(route[: last + 1]):
                # Allies may be standing on the route itself, and then a cell beside it will do.
                beside = (each for each in self._board.neighbours(on_route) if on_route in self._taken)
                cells += [each for each in (on_route, *beside) if each in within]
            gap = self._board.distance(self._start, route[-1])
            has_walls = len(route) > gap
            cells = [each for each in cells if has_walls or self._board.distance(each, route[-1]) < gap]
            if way.provokes_entering:
                cells = [each for each in cells if not self._is_threatened_at(each)]
            yield from self._moves(way, iter(dict.fromkeys(cells)))

    def back_off(
        self, enemies: Sequence[Combatant], target: Combatant, furthest: int | None
    ) -> Iterator[Command]:
        """List moves that gain distance from the enemies at no risk, and keep a target in range."""
        for way in self._ways:
            if not way.costs_attack and not (way.provokes_leaving if self.threatened else way.after):
                yield from self._away(way, enemies, lambda cell: self.reaches(target, furthest, cell))

    def run_away(self, enemies: Sequence[Combatant]) -> Iterator[Command]:
        """List moves that gain the most distance from the enemies, whatever they cost."""
        for way in self._ways:
            yield from self._away(way, enemies, lambda cell: True)

    def _away(
        self, way: WayToMove, enemies: Sequence[Combatant], suits: Callable[[Cell], bool]
    ) -> list[Command]:
        theirs = [each.cell for each in enemies if each.cell]
        within = self._within(way.distance)
        self._reader.meter.spend(len(within) * len(theirs))

        def gap(cell: Cell) -> int:
            return min((self._board.distance(cell, each) for each in theirs), default=0)

        here, gaps = gap(self._start), {cell: gap(cell) for cell in within}
        further = sorted((cell for cell in within if gaps[cell] > here), key=lambda cell: -gaps[cell])
        return self._moves(way, filter(suits, further))

    def _is_threatened_at(self, cell: Cell) -> bool:
        reader = self._reader
        enemies = (self._taken[each] for each in self._blocked)
        return any(
            positions.reaches(reader, each, reader.rules.map.reach(reader, each), cell) for each in enemies
        )

    def _moves(self, way: WayToMove, cells: Iterator[Cell]) -> list[Command]:
        who = self._who.id
        moves: list[Command] = [
            MoveOnMap(cell_name(cell), who, way.kind)
            for _, cell in zip(range(_CELLS_TRIED), cells, strict=False)
        ]
        return [Act(way.after, actor=who)] if moves and way.after else moves

    def _route_to(self, enemy: Combatant) -> list[Cell]:
        def count_work(cell: Cell) -> frozenset[int]:
            self._reader.meter.spend(2 * _WORK_OF_A_CELL)
            return frozenset()

        if enemy.cell is None:
            return []
        found = routes.cheapest_route(
            self._board,
            self._start,
            enemy.cell,
            blocked=self._blocked - {enemy.cell},
            step=self._step,
            difficult=self._difficult,
            threats=count_work,
        )
        return found[0] if found else []

    def _within(self, distance: int) -> dict[Cell, int]:
        """Give the cost of each free cell that is no further than this on foot, the nearest first."""
        if distance not in self._costs:
            board, costs, frontier = self._board, dict[Cell, int](), [(0, 0, self._start)]
            seen, (x, y) = {self._start, *self._blocked}, self._start
            while frontier:
                cost, _, cell = heappop(frontier)
                self._reader.meter.spend(_WORK_OF_A_CELL)
                costs[cell] = cost
                for other in board.neighbours(cell):
                    if other not in seen and board.can_step(cell, other):
                        seen.add(other)
                        total = cost + (
                            self._difficult if board.at(other) is Terrain.DIFFICULT else self._step
                        )
                        if total <= distance:
                            # Of cells that cost the same, the one in the straightest line comes first.
                            heappush(frontier, (total, abs(other[0] - x) + abs(other[1] - y), other))
            self._costs[distance] = {
                cell: cost for cell, cost in costs.items() if cost and cell not in self._taken
            }
        return self._costs[distance]
