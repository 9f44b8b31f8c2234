"""Opportunity attacks: who is offered one, and when one may simply be declared."""

from collections.abc import Iterable

from bot.engine import agenda, strikes
from bot.engine.arena import Arena
from bot.engine.ruleset import Cost, Strike
from bot.engine.scene import Scene
from bot.engine.state import Combatant, Urgency
from bot.rulesets.parts import offers
from bot.rulesets.vadratha import gear, turn


def _weapon(arena: Arena, who: Combatant) -> str:
    """Name what a combatant would strike a passer-by with: what is in hand, a natural attack, or a fist."""
    wielded = gear.in_hand(who) if gear.hands_left(who) >= 0 else None
    for each in arena.rules.attacks(arena, who):
        special = each.save or each.cooldown or "gestures" in each.traits or gear.is_ranged(each)
        if not special and (each == wielded if gear.mold(each) else each.damage or gear.damage_die(each)):
            return each.name
    return ""


def provoke(scene: Scene, mover: Combatant, enemies: Iterable[Combatant]) -> None:
    """Offer an attack to each enemy whose reach the mover has left."""
    offers.offer(scene, mover, [(each, _weapon(scene, each)) for each in enemies], provoked=1)


def take(scene: Scene, strike: Strike) -> Cost:
    """Check and announce an opportunity attack, and give what it costs."""
    who, target = scene[strike.attacker], scene[strike.target]
    provoked = strike.facts.get("provoked")
    scene.require(
        gear.rolls_to_hit(strike.attack) and not gear.is_ranged(strike.attack),
        f"Off their turn, {who} can make only a melee opportunity attack or a held action.",
    )
    if not provoked:
        _check_claim(scene, strike)
    why = "" if strike.facts.get(strikes.OPPORTUNITY) else f"Declared: {target} is leaving their reach"
    scene.say(f"{who} takes an opportunity attack", why)
    # An offer answered late belongs to the cycle before this turn, and so does the Reaction that it spends.
    if provoked and scene.on_turn(who) and who.tally.pop(turn.UNSPENT_REACTION, 0):
        agenda.settle(scene, who, Urgency.OFFER)
        return {}
    return turn.REACTION


def _check_claim(scene: Scene, strike: Strike) -> None:
    """Take a player's word that the target moved away, unless a map or a rival duellist can say otherwise."""
    who, target = scene[strike.attacker], scene[strike.target]
    scene.require(
        not scene.on_turn(who),
        f"An opportunity attack is a Reaction, which {who} takes outside their own turn.",
    )
    if strike.facts.get(strikes.OPPORTUNITY):
        return
    if scene.fight.board:
        scene.require(
            False,
            f"It is not the turn of {who}, and the map offers them no opportunity attack on {target}. "
            "To declare one, add the situation “opportunity”.",
        )
    elif scene.fight.duel:
        scene.require(
            target.tally.get("moved"),
            f"It is not the turn of {who}, and {target} has made no move to provoke an opportunity attack.",
        )
