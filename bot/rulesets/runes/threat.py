"""Who threatens whom, and the Attacks of Opportunity that follow."""

from collections.abc import Sequence

from bot.engine import agenda, positions
from bot.engine.arena import Arena
from bot.engine.grid import Cell
from bot.engine.ruleset import Strike
from bot.engine.scene import Scene
from bot.engine.sheet import Attack
from bot.engine.state import Ask, Combatant
from bot.rulesets.parts.offers import Opportunity
from bot.rulesets.runes import gear, mounts, pool
from bot.rulesets.runes.sheet import stated

# The fact that an offer gives its strike: the distance at which it was provoked.
_OFFERED_AT = "offered at"
STEPPED = "stepped"


def reach(arena: Arena, who: Combatant, attack: Attack) -> int:
    """Count the hexes that a melee attack reaches. A rider has the mount's natural reach."""
    return stated(mounts.carrier(arena, who).sheet, "reach") + gear.extra_reach(attack)


def lethal(arena: Arena, who: Combatant) -> list[Attack]:
    """List the melee Strikes with which a combatant could now deal lethal damage."""
    if arena.hindrance(who, "act", "attack", "strike"):
        return []
    return [attack for attack in who.sheet.attacks if gear.is_lethal_strike(attack)]


def longest_reach(arena: Arena, who: Combatant) -> int:
    """Count the hexes that a combatant threatens."""
    return max((reach(arena, who, attack) for attack in lethal(arena, who)), default=0)


def threats(arena: Arena, who: Combatant, target: Combatant, distance: int = 0) -> list[Attack]:
    """List the attacks with which one combatant threatens another at some distance."""
    harmful = (attack for attack in lethal(arena, who) if gear.can_hurt(attack, target.sheet))
    return [attack for attack in harmful if distance <= reach(arena, who, attack)]


def may_react(arena: Arena, who: Combatant) -> bool:
    """Tell whether a combatant has Attack of Opportunity, and a reaction to make one with."""
    trained = stated(who.sheet, "opportunity")
    return bool(trained) and pool.able(arena, who, pool.REACTION, "attack", "strike")


class Provoked(Opportunity, frozen=True):
    """The offer of an Attack of Opportunity."""

    def ask(self, scene: Scene) -> Ask | None:
        """Offer it only while the weapon would still threaten."""
        weapons = threats(scene, scene[self.who], scene[self.mover], self.facts[_OFFERED_AT])
        return super().ask(scene) if any(attack.name == self.using for attack in weapons) else None


def _nearest(arena: Arena, enemy: Combatant, cells: Sequence[Cell]) -> int | None:
    """Measure to the closest of some cells that an enemy can reach."""
    board, furthest = positions.board_of(arena), longest_reach(arena, enemy)
    if enemy.cell is None:
        return None
    within = (cell for cell in cells if positions.reaches(arena, enemy, furthest, cell))
    return min((board.distance(enemy.cell, cell) for cell in within), default=None)


def provoke(
    scene: Scene,
    who: Combatant,
    *,
    cells: Sequence[Cell] | None = None,
    declared: Sequence[tuple[Combatant, int]] = (),
) -> None:
    """Give each enemy who threatens an activity one opening, and offer those known to be in reach.

    `cells` are where it happened, if not where the actor stands. What is `declared` beats the map.
    """
    if who.hidden:
        return
    said = {enemy.id: distance for enemy, distance in declared}
    if cells is None:
        cells = [who.cell] if who.cell else []
    for enemy in scene.enemies(who):
        known = enemy.id in said or scene.fight.board is not None
        distance = said.get(enemy.id, 0) if enemy.id in said or not known else _nearest(scene, enemy, cells)
        if distance is None or not (weapons := threats(scene, enemy, who, distance)):
            continue
        enemy.tally[f"openings {who.id}"] = enemy.tally.get(f"openings {who.id}", 0) + 1
        enemy.tally[f"distance {who.id}"] = distance
        if known:
            agenda.run(scene, Provoked(enemy.id, who.id, weapons[0].name, {_OFFERED_AT: distance}))


def take_opening(scene: Scene, strike: Strike) -> int | None:
    """Use up one trigger for an Attack of Opportunity, and give the distance at which it arose, if known."""
    who, target, attack = scene[strike.attacker], scene[strike.target], strike.attack
    key = f"openings {target.id}"
    left = who.tally.get(key)
    who.tally[key] = max((left or 0) - 1, 0)
    scene.require(stated(who.sheet, "opportunity"), f"{who} does not have Attack of Opportunity.")
    scene.require(
        gear.is_lethal_strike(attack) and gear.can_hurt(attack, target.sheet),
        f"Off their turn, {who} needs a lethal melee Strike that can hurt {target}, and {attack} is not one.",
    )
    if _OFFERED_AT in strike.facts:
        return strike.facts[_OFFERED_AT]
    # With no map, the attacker's word stands for one trigger that the bot was not told of.
    on_trust = left is None and scene.fight.board is None and not target.tally.get(STEPPED)
    scene.require(
        left or on_trust,
        f"{target} has given {who} no opening. Each move, intricate or manipulate activity within reach "
        "gives one, and a Step gives none.",
    )
    return who.tally.get(f"distance {target.id}") if left else None
