"""Answering questions, one by one or by standing order."""

from bot.engine import agenda, lookup
from bot.engine.arena import Arena
from bot.engine.checks import SAVE
from bot.engine.commands.base import Command
from bot.engine.commands.deeds import Act
from bot.engine.events import Kind
from bot.engine.lookup import Who
from bot.engine.names import fold, pick
from bot.engine.refusals import Refusal
from bot.engine.scene import Scene
from bot.engine.state import Combatant, Urgency, Waiting


def may_answer(scene: Scene, waiting: Waiting) -> bool:
    """Tell whether a question is this member's to answer."""
    if waiting.ask.urgency is Urgency.RULING:
        return scene.by_gm or scene.fight.is_duellist(scene.user)
    return lookup.controls(scene, scene.context.actor, scene[waiting.who])


def _give(scene: Scene, waiting: Waiting, choice: str) -> None:
    who = scene[waiting.who]
    if waiting.ask.urgency is Urgency.RULING:
        # With no GM, a ruling takes both duellists, except that each has the say over their own life.
        labels = {option.key: option.label for option in waiting.ask.options}
        if not (who.owner == scene.user and "die" in labels):
            scene.require_leave(f"rule “{labels[choice]}” for {who}")
    elif who.owner != scene.user and not who.npc:
        scene.say(f"A GM answers for {who}", kind=Kind.OVERRULE)
    agenda.answer(scene, waiting, choice)


class Answer(Command, frozen=True):
    """Press a button of an open question."""

    title = "/defend"

    question: int
    choice: str

    def run(self, scene: Scene) -> None:
        """Give the answer, if the question still stands."""
        waiting = next((each for each in scene.fight.waiting if each.token == self.question), None)
        if waiting is None:
            raise Refusal("That question is already settled. /init show lists any that are still open.")
        if not may_answer(scene, waiting):
            whose = "a GM" if waiting.ask.urgency is Urgency.RULING else f"the player of {scene[waiting.who]}"
            raise Refusal(f"That is for {whose} to answer.")
        if all(option.key != self.choice for option in waiting.ask.options):
            raise Refusal("That answer is no longer open. /init show has the question as it stands.")
        _give(scene, waiting, self.choice)


def order_topics(arena: Arena) -> dict[str, str]:
    """Map each answer that can be a standing order to its topic."""
    return {**arena.rules.orders, SAVE: SAVE}


class Defend(Command, frozen=True):
    """Answer the oldest open question, set a standing order, or take the defensive action."""

    title = "/defend"
    timely = True

    method: str = ""
    who: Who | None = None
    always: bool | None = None

    def run(self, scene: Scene) -> None:
        """Do whichever of the three fits."""
        waiting, choice = self._question(scene)
        if self.always is not None:
            order = choice if self.method or choice in order_topics(scene) else ""
            self._set_order(scene, scene[waiting.who] if waiting else lookup.own_one(scene, self.who), order)
        if waiting:
            _give(scene, waiting, choice)
        elif self.always is None:
            action = scene.rules.defensive_action
            if self.method and not fold(action).startswith(fold(self.method)):
                raise Refusal("No question is open for you. To answer them all one way, add always: True.")
            if not action:
                raise Refusal("No question is open for you, and this system has no defensive action.")
            Act(action, actor=self.who).run(scene)

    def _question(self, scene: Scene) -> tuple[Waiting | None, str]:
        """Find the oldest question that the method fits, a member's own before those they oversee."""
        answerable = [each for each in scene.fight.waiting if may_answer(scene, each)]
        if self.who is not None:
            named = lookup.own_one(scene, self.who)
            answerable = [each for each in answerable if each.who == named.id]
        else:
            mine = {who.id for who in lookup.played_by(scene, scene.context.actor)}
            ours = [each for each in answerable if each.who in mine]
            oversees = self.always is None and (self.method or not mine & {*scene.fight.acting})
            answerable = ours or (answerable if oversees else [])
        if not self.method:
            return (answerable[0], answerable[0].ask.default) if answerable else (None, "")
        keys = [option.key for each in answerable for option in each.ask.options]
        if self.always is not None:
            keys += order_topics(scene)
        labels = {fold(option.label): option.key for each in answerable for option in each.ask.options}
        choice = pick(labels.get(fold(self.method), self.method), keys, "answer") if keys else ""
        fits = (each for each in answerable if any(option.key == choice for option in each.ask.options))
        return next(fits, None), choice

    def _set_order(self, scene: Scene, who: Combatant, choice: str) -> None:
        topics = order_topics(scene)
        if choice and choice not in topics:
            raise Refusal(f"“{choice.title()}” cannot be a standing order.")
        for topic in [topics[choice]] if choice else topics.values():
            # With no method named, the order is not an option's key, so each question takes its default.
            who.orders[topic] = (choice or "best") if self.always else agenda.ALWAYS_ASK
        order = f"always {choice.title() or 'give the best answer'}" if self.always else "be asked each time"
        scene.say(f"{who} will {order}")
