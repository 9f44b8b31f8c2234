"""Falling: a point for every 5 feet, and the injuries that go with the height."""

from bot.engine import agenda, health
from bot.engine.agenda import Question
from bot.engine.effects import DEAD
from bot.engine.events import Kind
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Harm
from bot.engine.scene import Scene
from bot.engine.state import Ask, Combatant, Urgency
from bot.rulesets.raldamain import injuries, wounds
from bot.rulesets.raldamain.injuries import MEDIUM, MILD, SEVERE

FATAL = 100
# The least height of each band, its injuries, and the two lesser ones that a GM may choose instead.
_BANDS = (
    (70, (SEVERE, SEVERE), ()),
    (50, (SEVERE,), (MEDIUM, MEDIUM)),
    (30, (MEDIUM,), (MILD, MILD)),
    (15, (MILD,), ()),
    (0, (), ()),
)


def fall(scene: Scene, who: Combatant, feet: int, water: bool, lesser: bool) -> None:
    """Drop a combatant from a height."""
    if feet < 1:
        raise Refusal("The height is a number of feet, at least 1.")
    scene.say(f"{who} falls {feet} ft{' into water' * water}", kind=Kind.DOWN if feet >= FATAL else Kind.NOTE)
    if feet >= FATAL and not water:
        agenda.run(scene, FatalFall(who.id))
        return
    working = f"1 for every 5 ft = {feet // 5}" + " − 2 water" * water
    damage = Harm(max(feet // 5 - 2 * water, 0), "bludgeoning", working)
    wounds.take(scene, who, wounds.resisted(scene, who, [damage]))
    usual, instead = next(band[1:] for band in _BANDS if feet >= band[0])
    for steps in instead if lesser and instead else usual:
        # Water's step down has already been spent, at a fatal height, on turning death into these.
        injuries.injure(scene, who, steps - (water and feet < FATAL))


class FatalFall(Question, frozen=True):
    """A GM's word on a fall that kills outright."""

    def ask(self, scene: Scene) -> Ask | None:
        """Ask while they live."""
        who = scene[self.who]
        prompt = f"A fall of {FATAL} ft or more is instant death for {who}"
        return None if scene.has(who, DEAD) else Ask(prompt, wounds.DEATH_OPTIONS, "spare", Urgency.RULING)

    def answer(self, scene: Scene, choice: str) -> None:
        """Record the death, or set the fall aside."""
        if choice == "die":
            health.kill(scene, scene[self.who])
        else:
            scene.say(f"{scene[self.who]} is spared the fall")
