"""Paying MP, and keeping a spell alive from turn to turn."""

from bot.engine import conditions
from bot.engine.agenda import Question
from bot.engine.refusals import Refusal
from bot.engine.scene import Scene
from bot.engine.sheet import Attack
from bot.engine.state import Ask, Combatant, Condition, Option, Urgency
from bot.engine.text import typed
from bot.rulesets.encounters import turn

# Marks a condition that lasts only while its spell is sustained.
BOUND = "bound to a spell"


def cast(scene: Scene, who: Combatant, attack: Attack) -> None:
    """Pay for an ability, and start sustaining it if it lasts that way."""
    if cost := attack.traits.get("mp", 0):
        left = who.pools["mp"]
        numbers = scene.discreet(who, f": it takes {cost}, with {left} left")
        scene.require(cost <= left, f"{who} has too little MP for {attack}{numbers}.")
        who.pools["mp"] = max(left - cost, 0)
        scene.say(
            f"{who} spends MP on {attack}", scene.discreet(who, f"{cost} MP, leaving {who.pools['mp']}")
        )
    if "sustain" in attack.traits:
        end(scene, who, "Only one spell is sustained at a time")
        who.tally["sustained"] = 1
        conditions.add(scene, who, Condition("sustaining", detail=str(attack), via=attack.name))


def sustain(scene: Scene, who: Combatant) -> None:
    """Keep a spell going for another turn."""
    if (held := conditions.stored(who, "sustaining")) is None:
        raise Refusal(f"{who} has no spell to sustain.")
    who.tally["sustained"] = 1
    scene.say(f"{who} sustains {_name(held)}")


def _name(sustaining: Condition) -> str:
    return typed(sustaining.via) if sustaining.via else "a spell"


def end(scene: Scene, who: Combatant, why: str) -> None:
    """End a sustained spell, and all that hangs on it."""
    if held := conditions.stored(who, "sustaining"):
        conditions.remove(scene, who, "sustaining", quietly=True)
        scene.say(f"{who} stops sustaining {_name(held)}", why)
        for bearer in scene.fight.combatants:
            unbind(scene, bearer)


def unbind(scene: Scene, bearer: Combatant) -> None:
    """Take off the conditions whose spell is no longer sustained."""
    for condition in [each for each in bearer.conditions if BOUND in each.data]:
        caster = scene.present.get(condition.source or 0)
        held = caster and conditions.stored(caster, "sustaining")
        if not held or held.via != condition.via:
            conditions.remove(scene, bearer, condition.name, "Its spell has ended")


class SustainPrompt(Question, frozen=True):
    """The offer, as a turn starts, to spend its Minor Action on a sustained spell."""

    def ask(self, scene: Scene) -> Ask | None:
        """Ask while there is a spell to keep and a Minor Action to keep it with."""
        who = scene[self.who]
        held = conditions.stored(who, "sustaining")
        if not held or who.tally.get("sustained") or not turn.able(scene, who, turn.MINOR, "sustain"):
            return None
        options = (Option("sustain", "Sustain"), Option("later", "Decide later"))
        return Ask(
            f"{who}, spend your Minor Action to sustain {_name(held)}?", options, "later", Urgency.OFFER
        )

    def answer(self, scene: Scene, choice: str) -> None:
        """Pay and sustain, or leave it for now."""
        if choice == "sustain":
            turn.pay(scene, scene[self.who], turn.MINOR)
            sustain(scene, scene[self.who])
