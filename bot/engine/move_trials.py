"""Where a combatant can move and at what price, found by trying the real command on each cell."""

from functools import cached_property
from math import inf

from msgspec.structs import replace

from bot.engine.commands.battle_map import MoveOnMap
from bot.engine.flow import offered_attacks, steps
from bot.engine.flow.decide import Unfinished
from bot.engine.flow.dry_runs import DryRuns
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.work import MAX_WORK, TooMuchWork, WorkMeter
from bot.engine.map import positions
from bot.engine.map.grid import Cell, cell_name
from bot.engine.map.planning import MovePlanner
from bot.engine.model.messages import Renderer
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.state import Combatant, Fight, QuestionKind
from bot.engine.move_view import MovePreview, MoveView
from bot.engine.parsing.sheets import read_stored_sheet
from bot.engine.rules.map_rules import write_actions
from bot.engine.rules.ruleset import Ruleset
from bot.engine.viewer import Viewer

# A cell can be allowed when the one before it is not, as its route may differ. So many refusals end a search.
_REFUSALS_IN_A_ROW = 2
# The work of one try, beyond what the command counts for itself.
_TRIAL_WORK = 60


class MoveTrials:
    """The moves of one kind that would be accepted from one member, as far as that member can know.

    For a player, each NPC with secret stats is given an ordinary weapon and reach, so that no answer depends
    on its own. Any method may raise `TooMuchWork`, or a `Refusal` if the combatant is on no map.
    """

    def __init__(
        self,
        fight: Fight,
        rules: Ruleset,
        inputs: CommandInput,
        who: int,
        kind: str = "",
        work_allowance: float = inf,
    ) -> None:
        self._real = real = FightReader(fight, rules)
        self._by_gm, self._kind = real.is_gm(inputs.member), kind
        self._carrier = rules.map.carrier(real, real[who])
        known = replace(fight, combatants=[self._as_known(each, who) for each in fight.combatants])
        self._reader = FightReader(known, rules, WorkMeter(min(work_allowance, MAX_WORK)))
        self._mover = self._reader[who]
        self._dry_runs = DryRuns(known, rules, inputs, work_allowance)
        self._open_questions = {pending.token: pending.who for pending in fight.questions}
        # Why the first move to be refused was.
        self._first_refusal = ""

    def _as_known(self, who: Combatant, mover: int) -> Combatant:
        # With no standing orders, each attack that a move provokes is left as a question, to be counted.
        who = replace(who, standing_orders={})
        if self._by_gm or not self._real.has_secret_stats(who) or who.id in (mover, self._carrier.id):
            return who
        return replace(
            who, sheet=_with_ordinary_reach(self._real.rules, who.sheet, self._plain_weapon), cooldowns={}
        )

    @cached_property
    def _plain_weapon(self) -> Attack:
        # No real attack has this id, so nothing that has befallen one applies to it.
        return replace(read_stored_sheet(self._real.rules, "", "Weapon +0 1d4").attacks[0], id=-1)

    @cached_property
    def _planner(self) -> MovePlanner:
        return MovePlanner(self._reader, self._mover, self._kind)

    def preview(self, goal: Cell) -> MovePreview | None:
        """Say what the move to a cell would do, or give None if it would be refused."""
        command, planner = MoveOnMap(cell_name(goal), self._mover.id, self._kind), self._planner
        previews = []
        refusal = self._dry_runs.refusal(lambda editor: previews.append(self._play(editor, command, planner)))
        self._first_refusal = self._first_refusal or refusal or ""
        return previews[0] if previews else None

    def _play(self, editor: FightEditor, command: MoveOnMap, planner: MovePlanner) -> MovePreview:
        editor.meter.spend(_TRIAL_WORK)
        command.check_allowed(editor)
        made = command.make(editor, planner)
        mover, map_rules = editor[self._mover.id], editor.rules.map
        # A move that waits for a GM's ruling provokes once it has passed.
        steps.answer_by_default(editor, mover, QuestionKind.RULING)
        asked = (each for each in editor.fight.questions if each.token not in self._open_questions)
        provoked = [each.who for each in asked if offered_attacks.offered_in(each)]
        first = [who for token, who in self._open_questions.items() if token in editor.offers_due_first]
        distance = map_rules.write_distance((len(made.cells) - 1) * map_rules.per_cell)
        return MovePreview(
            cells=made.cells,
            distance=Renderer({}).render(distance),
            spent=write_actions(made.spent),
            actions=made.spent.total(),
            damage=mover.taken - self._mover.taken,
            provoked=tuple(editor[each].name for each in dict.fromkeys(provoked)),
            strike_first=tuple(editor[each].name for each in dict.fromkeys(first)),
            spends_unasked=not self._kind and not map_rules.confirmed_first.isdisjoint(made.spent),
            checksum=made.checksum,
        )

    def reachable(self) -> dict[Cell, MovePreview]:
        """Give every cell that the combatant can move to, working outwards until moves are refused."""
        board, planner = positions.board_of(self._reader), self._planner
        tried: dict[Cell, MovePreview | None] = {}
        refusals = {planner.start: 0}
        queue = [planner.start]
        for cell in queue:
            for other in board.neighbours(cell):
                if refusals.get(other) == 0 or other in planner.blocked or not board.can_step(cell, other):
                    continue
                if other in planner.taken:
                    in_a_row = refusals[cell]
                else:
                    if other not in tried:
                        tried[other] = self.preview(other)
                    in_a_row = 0 if tried[other] else refusals[cell] + 1
                if in_a_row < refusals.get(other, _REFUSALS_IN_A_ROW):
                    refusals[other] = in_a_row
                    queue.append(other)
        return {cell: preview for cell, preview in sorted(tried.items()) if preview}

    def view(self, only: Cell | None = None) -> MoveView:
        """Describe every move, or just the one to a cell, for the Move panel."""
        real, mover = self._real, self._real[self._mover.id]
        if only:
            moves = [preview] if (preview := self.preview(only)) else []
        elif real.has_secret_stats(self._carrier) and not self._by_gm:
            moves, self._first_refusal = [], f"The speed of {self._carrier.name} is secret, so type the cell."
        else:
            moves = list(self.reachable().values())
        viewer = Viewer(real, secrets=self._by_gm)
        enemies = real.enemies_who_see(mover)
        left = viewer.turn(mover).actions_left if real.on_turn(mover) else ()
        if mover.free_move:
            left = (f"a free move of {viewer.render(real.rules.map.write_distance(mover.free_move))}", *left)
        return MoveView(
            mover=mover.name,
            left=left,
            kind=self._kind,
            kinds=real.rules.map.move_kinds,
            map=Viewer(real).map(mover),
            moves=tuple(moves),
            approaches=self._approaches(enemies, moves),
            obstacle="" if moves else self._first_refusal or "There is no free cell to move to.",
            presumes_reach=not self._by_gm and any(map(real.has_secret_stats, enemies)),
        )

    def _approaches(
        self, enemies: list[Combatant], moves: list[MovePreview]
    ) -> tuple[tuple[str, MovePreview], ...]:
        board, by_goal = positions.board_of(self._real), {move.goal: move for move in moves}
        start_x, start_y = self._planner.start

        def drawbacks(move: MovePreview) -> tuple[int, ...]:
            aside = abs(move.goal[0] - start_x) + abs(move.goal[1] - start_y)
            return len(move.provoked), move.is_costly, move.actions, len(move.cells), aside

        approaches = []
        for enemy in enemies:
            if enemy.cell is None:
                continue
            beside = [cell for cell in board.neighbours(enemy.cell) if not board.pinched(enemy.cell, cell)]
            ways = [by_goal[cell] for cell in beside if cell in by_goal]
            if ways and self._planner.start not in beside:
                approaches.append((enemy.name, min(ways, key=drawbacks)))
        return tuple(sorted(approaches, key=lambda each: len(each[1].cells)))


def work_out(
    fight: Fight,
    rules: Ruleset,
    inputs: CommandInput,
    who: int,
    kind: str,
    only: Cell | None,
    work_allowance: float = inf,
) -> MoveView:
    """Make the Move panel's view. Like `decide`, it raises `Unfinished` past `work_allowance`."""
    try:
        return MoveTrials(fight, rules, inputs, who, kind, work_allowance).view(only)
    except TooMuchWork:
        if work_allowance < MAX_WORK:
            raise Unfinished from None
        raise Refusal("This fight is too large for me to try every cell. Type /move with a cell.") from None
    except Refusal as refusal:
        raise Refusal(Renderer({who: FightReader(fight, rules)[who].name}).render(refusal.message)) from None


def _with_ordinary_reach(rules: Ruleset, sheet: Sheet, weapon: Attack) -> Sheet:
    """Give a sheet one plain weapon. Its auras stay, since they can decide whether a move is allowed."""
    auras = [each for each in sheet.attacks if Sheet(attacks=(each,)).auras] if sheet.auras else []
    numbers = {stat: value for stat, value in sheet.numbers.items() if stat not in rules.map.threat_stats}
    return replace(sheet, numbers=numbers, attacks=(weapon, *auras))
