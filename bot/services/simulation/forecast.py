"""Playing the present fight to its end many times, and counting how it went."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from time import monotonic

from bot.engine.commands.answers import order_topics
from bot.engine.commands.lifecycle import NextTurn
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.reader import Member
from bot.engine.model.condition_rules import ConditionRules
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Fight, pack
from bot.engine.rules import roster
from bot.engine.rules.ruleset import Ruleset
from bot.services.simulation import tactic
from bot.services.simulation.simulated_fight import SimulatedFight, unsealed_dice

FIGHTS = 500
SECONDS = 5
MAX_ROUNDS = 50
_Z = 1.96  # 95% confidence


@dataclass(slots=True)
class Forecast:
    """The tally of every fight that was played to its end, or to a stalemate."""

    # By side, including those that never won.
    wins: dict[str, int]
    # How often each of those now standing ended the fight out of it, by id.
    downs: dict[int, int]
    played: int = 0
    stalemates: int = 0
    # Fights that left nobody standing.
    wipeouts: int = 0
    # The round in which each fight but a stalemate ended.
    rounds: Counter[int] = field(default_factory=Counter)

    def record(self, editor: FightEditor) -> None:
        """Count one fight."""
        self.played += 1
        for who in self.downs:
            self.downs[who] += who not in editor.present or editor.is_out(editor[who])
        if (victors := editor.victors()) is None:
            self.stalemates += 1
            return
        self.rounds[editor.fight.round] += 1
        if victors:
            self.wins[victors[0].side] = self.wins.get(victors[0].side, 0) + 1
        else:
            self.wipeouts += 1

    def margin(self, count: int) -> float:
        """Give the longer arm of the Wilson interval around a count's share, which is never 0."""
        share, pull = count / self.played, _Z**2 / self.played
        spread = sqrt(pull * share * (1 - share) + pull**2 / 4)
        return (abs(pull * (0.5 - share)) + spread) / (1 + pull)

    def ended_by(self, share: float) -> int:
        """Give the round by which this share of the decided fights had ended."""
        return sorted(self.rounds.elements())[int(share * self.rounds.total())]


def simulate(
    fight: Fight,
    rules: Ruleset,
    defined: Mapping[str, ConditionRules],
    *,
    fights: int = FIGHTS,
    seconds: float = SECONDS,
    seed: int | None = None,
) -> Forecast:
    """Play copies of a fight until there are enough or the time is up."""
    deadline, chance = monotonic() + seconds, Random(seed)
    inputs = CommandInput(Member(0, staff=True), unsealed_dice(chance), defined=defined)
    start = SimulatedFight(pack(fight), rules, inputs).editor
    _prepare_fight(start)
    rankings = tactic.Rankings(until=deadline - seconds / 2)
    for who in start.fight.combatants:
        rankings.of(start, who)
    standing, packed = start.standing(), pack(start.fight)
    forecast = Forecast({who.side: 0 for who in standing}, {who.id: 0 for who in standing})
    while forecast.played < fights:
        simulated = SimulatedFight(packed, rules, inputs)
        if not _play_out(simulated, rankings, chance, deadline):
            break
        forecast.record(simulated.editor)
    if not forecast.played:
        raise Refusal(f"This fight is too long to play even once in {seconds:g} seconds. Try a smaller one.")
    return forecast


def _prepare_fight(editor: FightEditor) -> None:
    """Remove the map, reveal hidden combatants, and give everyone standing orders."""
    fight = editor.fight
    if fight.duel and fight.duel.honour:
        raise Refusal("An honour duel uses no dice, so there is nothing to simulate.")
    fight.board = None
    for who in fight.combatants[:]:
        who.cell = None
        roster.reveal(editor, who)
        # An order that names no option takes the default.
        who.standing_orders = dict.fromkeys(order_topics(editor).values(), "best") | who.standing_orders
    if len({who.side for who in editor.standing()}) < 2 or editor.victors() is not None:
        raise Refusal(
            "It takes two sides still fighting. Add a foe with /init add, or change a side with /gm set."
        )


def _play_out(
    simulated: SimulatedFight,
    rankings: tactic.Rankings,
    chance: Random,
    deadline: float,
) -> bool:
    """Play to a victory or the last round, and tell whether there was time."""
    last_round = simulated.editor.fight.round + MAX_ROUNDS
    simulated.answer_all()
    while simulated.editor.victors() is None and simulated.editor.fight.round <= last_round:
        if monotonic() > deadline:
            return False
        who = next(iter(simulated.editor.fight.acting), None)
        if who is not None:
            tactic.attack(simulated, who, rankings.of(simulated.editor, simulated.editor[who]), chance)
        # A counter may have ended the attacker's turn for them.
        if who in (None, *simulated.editor.fight.acting) and simulated.editor.victors() is None:
            simulated.do(NextTurn(who))
    return True
