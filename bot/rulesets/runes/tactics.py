"""What an NPC that plays itself needs to know about Realm of Runes."""

from collections.abc import Iterator

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.state import Combatant
from bot.engine.rules import budget, conditions
from bot.engine.rules.tactic_rules import Chore, TacticRules, WayToMove
from bot.rulesets.common.conditions import CommonCondition
from bot.rulesets.runes import movement, weapons
from bot.rulesets.runes.rulings import MULTIPLE_ATTACK_PENALTY
from bot.rulesets.runes.state import (
    ONE_ACTION,
    RunesActionKind,
    RunesCondition,
    RunesMoveKind,
    sheet_number,
    state_of,
)


class RunesTactics(TacticRules):
    """A turn has several actions, and each attack in it is less likely to hit than the last."""

    brief_conditions = (CommonCondition.PRONE,)
    # Each of these costs an action: the least useful one.
    hindrances = {CommonCondition.PRONE: 0.15, RunesCondition.SLOWED: 0.15, RunesCondition.QUICKENED: -0.1}
    # It takes the multiple attack penalty, and passes a larger one on to the next.
    worth_of_further_attack = 0.35

    def hit_chance(self, practice: FightEditor, use: AttackUse) -> float:
        """Rule out an attack that would pass through its target."""
        if weapons.passes_through(use.attack, practice[use.target].sheet):
            return 0
        return super().hit_chance(practice, use)

    def attacks_per_turn(self, who: Combatant) -> float:
        """Count the second attack as about half of the first, and any more as less still."""
        actions = sheet_number(who.sheet, "actions")
        return 1 + 0.55 * (actions > 1) + 0.15 * max(actions - 2, 0)

    def attack_penalty(self, reader: FightReader, who: Combatant) -> int:
        """Give the multiple attack penalty."""
        made = state_of(who).attacks_made
        return min(made, 2) * int(reader.house_rule(MULTIPLE_ATTACK_PENALTY)) if made else 0

    def chores(self, reader: FightReader, who: Combatant) -> Iterator[Chore]:
        """Get up."""
        if conditions.find_stored(who, CommonCondition.PRONE) and budget.can_pay(reader, who, ONE_ACTION):
            yield Chore("Stand Up")

    def ways_to_move(self, reader: FightReader, who: Combatant) -> list[WayToMove]:
        """Stride or Step, which costs little while it leaves an attack to make or two have been made."""
        if not budget.can_pay(reader, who, ONE_ACTION):
            return []
        costs_attack = who.actions[RunesActionKind.ACTION] < 2 and state_of(who).attacks_made < 2
        stride = WayToMove(movement.speed(reader, who), costs_attack=costs_attack)
        return [stride, WayToMove(1, RunesMoveKind.STEP, costs_attack=costs_attack, provokes_leaving=False)]
