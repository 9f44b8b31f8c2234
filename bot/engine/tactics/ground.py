"""Where on the map a combatant could go this turn, and which of those cells suit it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice
from math import inf

from bot.engine.commands.act import Act
from bot.engine.commands.base import Command
from bot.engine.commands.battle_map import MoveOnMap
from bot.engine.flow.reader import FightReader
from bot.engine.map import positions
from bot.engine.map.grid import Cell, cell_name
from bot.engine.model.state import Combatant
from bot.engine.model.tags import Tag
from bot.engine.rules.tactic_rules import WayToMove
from bot.engine.tactics.distances import walking_costs

_WORK_OF_A_CELL = 2
# A system may refuse a route for reasons of its own, so a few cells are put forward.
_CELLS_TRIED = 3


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
        self._cells: dict[int, list[Cell]] = {}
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
                cells = self._within(int(min(way.distance, most)))
                if moves := self._moves(
                    way, (cell for cell in cells if self.reaches(target, furthest, cell))
                ):
                    return moves
        return []

    def towards(self, enemies: Sequence[Combatant], furthest: int | None) -> Iterator[Command]:
        """List moves along the shortest way to any of these enemies, stopping once one is in range."""
        left = self._walk(each.cell for each in enemies if each.cell)
        if self._start not in left:
            return
        for way in self._ways:
            within = self._within(way.distance)
            self._reader.meter.spend(len(within))
            nearer = [cell for cell in within if left.get(cell, inf) < left[self._start]]
            in_range = (
                cell for cell in nearer if any(self.reaches(each, furthest, cell) for each in enemies)
            )
            cells: Iterator[Cell] = chain(in_range, sorted(nearer, key=left.__getitem__))
            if way.provokes_entering:
                cells = filterfalse(self._is_threatened_at, cells)
            yield from self._moves(way, cells)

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
            MoveOnMap(cell_name(cell), who, way.kind) for cell in islice(cells, _CELLS_TRIED)
        ]
        return [Act(way.after, actor=who)] if moves and way.after else moves

    def _walk(
        self, origins: Iterable[Cell], blocked: Collection[Cell] = (), most: float = inf
    ) -> dict[Cell, int]:
        costs = walking_costs(
            self._board, origins, step=self._step, difficult=self._difficult, blocked=blocked, most=most
        )
        self._reader.meter.spend(_WORK_OF_A_CELL * len(costs))
        return costs

    def _within(self, distance: int) -> list[Cell]:
        """List the free cells within this distance on foot: the nearest first, then the straightest."""
        if distance not in self._cells:
            costs, (x, y) = self._walk([self._start], self._blocked, distance), self._start
            free = (cell for cell, cost in costs.items() if cost and cell not in self._taken)
            self._cells[distance] = sorted(
                free, key=lambda cell: (costs[cell], abs(cell[0] - x) + abs(cell[1] - y))
            )
        return self._cells[distance]
