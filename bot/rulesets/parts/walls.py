"""Walls that stop attacks, for systems in which lesser cover does nothing."""

from bot.engine import positions
from bot.engine.arena import Arena
from bot.engine.effects import Basis
from bot.engine.grid import Terrain
from bot.engine.ruleset import Fact, Strike
from bot.engine.scene import Scene
from bot.engine.state import Combatant

BLOCKED = "blocked"
FACTS = {
    BLOCKED: Fact(
        "A wall is in the way. The map works this out; “no blocked” overrides it.", basis=Basis.RULING
    )
}


def survey(arena: Arena, attacker: Combatant, target: Combatant) -> dict[str, int]:
    """Give the one fact that the map decides."""
    return {BLOCKED: int(positions.obstruction(arena, attacker, target) is Terrain.WALL)}


def require_clear(scene: Scene, strike: Strike) -> None:
    """Require that no wall, mapped or declared, is in the way of a strike."""
    if strike.facts.get(BLOCKED):
        scene.require(False, f"A wall stands between {scene[strike.attacker]} and {scene[strike.target]}.")
