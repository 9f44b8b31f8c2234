"""Where combatants stand on the optional map, and what follows from it. Hidden ones affect nobody."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.map import routes, sight
from bot.engine.map.grid import Board, Cell, Terrain, cell_name
from bot.engine.model.messages import msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant

# The work of tracing a line through one cell, and of trying one cell for a route.
_LINE_WORK = 8
_ROUTE_WORK = 40


class PlannedMove(NamedTuple):
    """A move across the map, in the system's unit."""

    mover: Combatant
    start: Cell
    route: Sequence[Cell]
    cost: int
    distance: int
    # Enemies whose reach it left, entered, and moved within at any point.
    left: Sequence[Combatant]
    entered: Sequence[Combatant]
    passed: Sequence[Combatant]
    # The word given with `/move`, or "" for an ordinary move.
    kind: str = ""


def board_of(reader: FightReader) -> Board:
    """Give the map, or say how to get one."""
    if reader.fight.board is None:
        raise Refusal("This fight has no map. A GM can make one with /map start.")
    return reader.fight.board


def _placed(reader: FightReader, but: Combatant | None = None) -> Iterator[tuple[Combatant, Cell]]:
    reader.meter.spend(len(reader.present) // 2)
    for who in reader.fight.combatants:
        if who.cell is not None and not (who.hidden or who.is_hazard or who is but):
            yield who, who.cell


def occupied(reader: FightReader, but: Combatant | None = None) -> dict[Cell, Combatant]:
    """Map each cell to whoever is visibly standing in it. Those who are out block nothing."""
    taken: dict[Cell, Combatant] = {}
    for who, cell in _placed(reader, but):
        # Where two share a cell, as a rider and a mount do, the one who takes turns stands for both.
        if not reader.is_out(who) and (cell not in taken or reader.takes_turns(who)):
            taken[cell] = who
    return taken


def sides(reader: FightReader) -> list[str]:
    """List the sides in plain view, the players' first, in an order that no roll or erasure disturbs."""
    seen = sorted((who.npc, who.side_order, who.side) for who in reader.fight.combatants if not who.hidden)
    return list(dict.fromkeys(side for _, _, side in seen))


def place_unplaced(editor: FightEditor) -> None:
    """Put everyone who has no cell beside their side. A hazard with none reaches the whole map."""
    if (board := editor.fight.board) is None:
        return
    order = sides(editor)
    taken = {cell: who.side for who, cell in _placed(editor)}
    for who in sorted(editor.fight.combatants, key=lambda each: each.hidden):
        if who.cell is None and not who.is_hazard:
            editor.meter.spend(50 + len(taken))
            near = [cell for cell, side in taken.items() if side == who.side]
            who.cell = board.starting_cell(
                order.index(who.side) if who.side in order else len(order), near, taken
            )
            if who.cell is not None and not who.hidden:
                taken[who.cell] = who.side


def step_aside(editor: FightEditor, who: Combatant) -> None:
    """Move someone who has just appeared off a cell that another has since taken."""
    taken = occupied(editor, but=who)
    if editor.fight.board and who.cell is not None and who.cell in taken:
        editor.meter.spend(2 * len(taken))
        who.cell = editor.fight.board.starting_cell(0, [who.cell], taken)


def step_aside_if_in_view(editor: FightEditor, who: Combatant) -> None:
    """Do as `step_aside` does, except that someone hidden takes up no room and so stays put."""
    if not who.hidden:
        step_aside(editor, who)


def terrain_under(reader: FightReader, who: Combatant) -> Terrain:
    """Give the ground that a combatant stands on, which is open when there is no map."""
    board = reader.fight.board
    return board.at(who.cell) if board and who.cell is not None else Terrain.OPEN


def obstruction(reader: FightReader, attacker: Combatant, target: Combatant) -> Terrain:
    """Give the worst of what lies between two combatants: a wall, cover, or open ground."""
    board = reader.fight.board
    if board is None or attacker.cell is None or target.cell is None:
        return Terrain.OPEN
    reader.meter.spend(_LINE_WORK * board.distance(attacker.cell, target.cell))
    return sight.obstruction(board, attacker.cell, target.cell)


def in_the_way(reader: FightReader, attacker: Combatant, target: Combatant) -> list[Combatant]:
    """List the creatures standing between two combatants."""
    board = reader.fight.board
    if board is None or attacker.cell is None or target.cell is None:
        return []
    taken = occupied(reader)
    reader.meter.spend(_LINE_WORK * board.distance(attacker.cell, target.cell))
    return [taken[cell] for cell in sight.between(board, attacker.cell, target.cell) if cell in taken]


def reaches(reader: FightReader, enemy: Combatant, reach: int, cell: Cell) -> bool:
    """Tell whether a cell is within some reach of a combatant, with no wall between."""
    board = board_of(reader)
    if enemy.cell is None:
        return False
    reader.meter.spend(2)
    cells = board.distance(enemy.cell, cell)
    if cells * reader.rules.map.per_cell > reach:
        return False
    if Terrain.WALL not in board.terrain:
        return True
    reader.meter.spend(_LINE_WORK * cells)
    return sight.obstruction(board, enemy.cell, cell) is not Terrain.WALL


def _threats(reader: FightReader, who: Combatant) -> list[tuple[Combatant, int]]:
    everyone = ((enemy, reader.rules.map.reach(reader, enemy)) for enemy in reader.enemies(who))
    return [(enemy, reach) for enemy, reach in everyone if reach]


def threatening(reader: FightReader, who: Combatant) -> list[Combatant]:
    """List the enemies who have a combatant in reach on the map."""
    if reader.fight.board is None or who.cell is None:
        return []
    return [enemy for enemy, reach in _threats(reader, who) if reaches(reader, enemy, reach, who.cell)]


def flanked(reader: FightReader, who: Combatant) -> bool:
    """Tell whether enemies have a combatant in reach from opposite sides."""
    cells = [enemy.cell for enemy in threatening(reader, who) if enemy.cell is not None]
    reader.meter.spend(3 * len(cells) ** 2)
    return who.cell is not None and len(cells) > 1 and sight.flanked(board_of(reader), who.cell, cells)


def plan_move(reader: FightReader, mover: Combatant, goal: Cell, kind: str = "") -> PlannedMove:
    """Find the cheapest, safest way to a cell, through allies but not enemies, and whose reach it crosses."""
    board, map_rules = board_of(reader), reader.rules.map
    taken = occupied(reader, but=mover)
    if mover.cell is None:
        raise Refusal(msg("{mover} is not on the map. A GM can use /map place.", mover=mover))
    if goal == mover.cell:
        raise Refusal(msg("{mover} is already at {cell}.", mover=mover, cell=cell_name(goal)))
    if goal in taken:
        raise Refusal(
            msg("{taken} is standing at {cell}. Choose a free cell.", taken=taken[goal], cell=cell_name(goal))
        )
    blocked = {cell for cell, who in taken.items() if who.side != mover.side}
    threats = [] if mover.hidden else _threats(reader, mover)

    @cache
    def reaching(cell: Cell) -> frozenset[int]:
        reader.meter.spend(_ROUTE_WORK + len(threats) // 2)
        return frozenset(enemy.id for enemy, reach in threats if reaches(reader, enemy, reach, cell))

    found = routes.cheapest_route(
        board,
        mover.cell,
        goal,
        blocked=blocked,
        step=map_rules.per_cell,
        difficult=map_rules.difficult_cost(reader, mover, kind),
        threats=reaching,
    )
    if found is None:
        raise Refusal(f"There is no way through to {cell_name(goal)}.")
    route, cost = found
    left, entered, passed = set[int](), set[int](), set[int]()
    for before, after in pairwise(map(reaching, (mover.cell, *route))):
        left |= before - after
        entered |= after - before
        passed |= before

    def named(ids: set[int]) -> list[Combatant]:
        return [enemy for enemy, _ in threats if enemy.id in ids]

    distance = len(route) * map_rules.per_cell
    return PlannedMove(
        mover, mover.cell, route, cost, distance, named(left), named(entered), named(passed), kind
    )


def push(
    editor: FightEditor, pusher: Combatant, target: Combatant, distance: int, *, pulls: bool = False
) -> list[Cell]:
    """Drive a combatant straight back, or draw it in, as far as there is room. List the cells it entered."""
    board = editor.fight.board
    if board is None or pusher.cell is None or target.cell is None:
        return []
    cells = distance // editor.rules.map.per_cell
    editor.meter.spend(_LINE_WORK * min(cells, board.width + board.height))
    slide = routes.pulled if pulls else routes.pushed
    route = slide(board, pusher.cell, target.cell, cells, blocked=occupied(editor, but=target))
    if route:
        target.cell = route[-1]
    template = "{target} ends up at {cell}" if route else "{target} stays at {cell}"
    editor.say(msg(template, target=target, cell=cell_name(target.cell)))
    return route
