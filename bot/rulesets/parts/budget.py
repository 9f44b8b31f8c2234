"""Spending the actions that a turn allows."""

from collections.abc import Mapping

from bot.engine.ruleset import Cost
from bot.engine.scene import Scene
from bot.engine.state import Combatant


def covers(who: Combatant, cost: Cost) -> bool:
    """Tell whether a combatant has all of a cost left."""
    return all(who.budget.get(kind, 0) >= amount for kind, amount in cost.items())


def spend(scene: Scene, who: Combatant, cost: Cost, names: Mapping[str, str]) -> None:
    """Take a cost from a combatant's budget. `names` says what the system calls each kind of action."""
    for kind, amount in cost.items():
        left = who.budget.get(kind, 0)
        shortfall = f"only {left} of the {amount} {names[kind]}s needed" if left else f"no {names[kind]} left"
        scene.require(left >= amount, f"{who} has {shortfall}.")
        who.budget[kind] = max(left - amount, 0)


def require_turn(scene: Scene, who: Combatant) -> None:
    """Require that it is a combatant's turn."""
    scene.require(scene.on_turn(who), f"It is not the turn of {who}.")
