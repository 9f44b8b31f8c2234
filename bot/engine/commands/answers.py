"""Answering questions, one by one or by standing order."""

from bot.engine.commands.act import Act
from bot.engine.commands.base import Command
from bot.engine.flow import offered_attacks, steps
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import OFFERED_ATTACKS, PASS, TAKE
from bot.engine.model.events import EventKind
from bot.engine.model.messages import Text, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, PendingQuestion, QuestionKind
from bot.engine.parsing import lookup
from bot.engine.parsing.lookup import CombatantRef
from bot.engine.parsing.names import fold, pick
from bot.engine.rules.checks import SAVE

# The keys of the buttons that take an offered attack, which say the same as the order “take”.
_WAYS_TO_TAKE = ("attack", "counter")
_ORDERS_ON_OFFERS = {
    TAKE: "{who} will always take the attacks that they are offered",
    PASS: "{who} will always let offered attacks pass",
}


def may_answer(editor: FightEditor, pending: PendingQuestion) -> bool:
    """Tell whether a question is this member's to answer."""
    if pending.prompt.kind is QuestionKind.RULING:
        return editor.by_gm or editor.fight.is_duellist(editor.user)
    return lookup.controls(editor, editor.inputs.member, editor[pending.who])


def _mark_offers_due_first(editor: FightEditor, pending: PendingQuestion, choice: str) -> None:
    """Treat an answer that makes an attack, or lets one land, like the attack itself."""
    who, offered = editor[pending.who], offered_attacks.offered_in(pending)
    if offered and choice != PASS:
        offered_attacks.mark_due_first(editor, actors=[who], targets=[editor[offered.target]])
    elif pending.prompt.kind is QuestionKind.OWED:
        parties = steps.unpack_step(pending.steps[0]).parties()
        if any(party != who.id for party in parties):
            offered_attacks.mark_due_first(editor, targets=[who])


def _give_answer(editor: FightEditor, pending: PendingQuestion, choice: str) -> None:
    who = editor[pending.who]
    if pending.prompt.kind is QuestionKind.RULING:
        # With no GM, a ruling takes both duellists, except that each has the say over their own life.
        options = {option.key: option for option in pending.prompt.options}
        own_life = who.owner == editor.user and any(option.fatal for option in options.values())
        if not own_life:
            editor.require_approval(msg("rule “{answer}” for {who}", answer=options[choice].label, who=who))
    elif who.owner != editor.user and not who.belongs_to_gms:
        editor.say(msg("A GM answers for {who}", who=who), kind=EventKind.OVERRULE)
    _mark_offers_due_first(editor, pending, choice)
    steps.answer(editor, pending, choice)


class Answer(Command, frozen=True, tag="Answer"):
    """Press a button of an open question."""

    title = "/defend"
    essential = True

    question: int
    choice: str

    def run(self, editor: FightEditor) -> None:
        """Give the answer, if the question still stands."""
        pending = next((each for each in editor.fight.questions if each.token == self.question), None)
        if pending is None:
            raise Refusal("That question is already settled. /init show lists any that are still open.")
        if not may_answer(editor, pending):
            if pending.prompt.kind is QuestionKind.RULING:
                raise Refusal("That is for a GM to answer.")
            raise Refusal(msg("That is for the player of {who} to answer.", who=editor[pending.who]))
        if all(option.key != self.choice for option in pending.prompt.options):
            raise Refusal("That answer is no longer open. /init show has the question as it stands.")
        _give_answer(editor, pending, self.choice)

    def describe(self, reader: FightReader) -> Text:
        """Give the button's label and its question."""
        for pending in reader.fight.questions:
            for option in pending.prompt.options:
                if (pending.token, option.key) == (self.question, self.choice):
                    template = "“{answer}” in answer to: {question}"
                    return msg(template, answer=option.label, question=pending.prompt.text)
        return f"{self.title} method: {self.choice}"


def order_topics(reader: FightReader) -> dict[str, str]:
    """Map each answer that can be a standing order to its topic."""
    return {**reader.rules.standing_orders, SAVE: SAVE, TAKE: OFFERED_ATTACKS, PASS: OFFERED_ATTACKS}


class Defend(Command, frozen=True, tag="Defend"):
    """Answer the oldest open question, set a standing order, or take the defensive action."""

    title = "/defend"
    essential = True
    depends_on_turn = True

    method: str = ""
    who: CombatantRef | None = None
    always: bool | None = None

    def run(self, editor: FightEditor) -> None:
        """Set any standing order, and answer an open question. With neither, take the defensive action."""
        answerable = self._answerable(editor)
        method = self._method(editor, answerable)
        pending = next((each for each in answerable if self._choice(each, method)), None)
        if self.always is not None:
            self._set_order(
                editor, editor[pending.who] if pending else lookup.find_actor(editor, self.who), method
            )
        if pending:
            _give_answer(editor, pending, self._choice(pending, method))
        elif self.always is None:
            action = editor.rules.defensive_action
            if self.method and not fold(action).startswith(fold(self.method)):
                raise Refusal("No question is open for you. To answer them all one way, add always: True.")
            if not action:
                raise Refusal("No question is open for you, and this system has no defensive action.")
            Act(action, actor=self.who).run(editor)

    def _answerable(self, editor: FightEditor) -> list[PendingQuestion]:
        """List the questions that this could be meant for: a member's own, else those they oversee."""
        answerable = [each for each in editor.fight.questions if may_answer(editor, each)]
        if self.who is not None:
            named = lookup.find_actor(editor, self.who)
            return [each for each in answerable if each.who == named.id]
        mine = {who.id for who in lookup.played_by(editor, editor.inputs.member)}
        ours = [each for each in answerable if each.who in mine]
        oversees = self.always is None and (self.method or not mine & {*editor.fight.acting})
        return ours or (answerable if oversees else [])

    def _method(self, editor: FightEditor, answerable: list[PendingQuestion]) -> str:
        """Find the answer or standing order that was named, if any."""
        options = [option for each in answerable for option in each.prompt.options]
        keys = [option.key for option in options]
        if self.always is not None:
            keys += order_topics(editor)
        elif any(each.prompt.topic == OFFERED_ATTACKS for each in answerable):
            keys.append(TAKE)
        if not self.method or not keys:
            return ""
        render = editor.renderer().render
        labels = {fold(render(option.label)): option.key for option in options}
        method = labels.get(fold(self.method), fold(self.method))
        if self.always is not None and method in _WAYS_TO_TAKE:
            return TAKE
        return pick(method, keys, "answer")

    def _choice(self, pending: PendingQuestion, method: str) -> str:
        """Give the option of a question that this picks, or "" if it does not answer that question."""
        prompt = pending.prompt
        offered = prompt.topic == OFFERED_ATTACKS
        if not method:
            covered = self.always and prompt.kind in (QuestionKind.OWED, QuestionKind.FATE)
            return prompt.default if covered or self.always is None else ""
        if method == TAKE and offered:
            return prompt.options[0].key
        if self.always is not None and method in (TAKE, PASS) and not offered:
            return ""
        return method if any(option.key == method for option in prompt.options) else ""

    def _set_order(self, editor: FightEditor, who: Combatant, method: str) -> None:
        topics = order_topics(editor)
        if method and method not in topics:
            raise Refusal(f"“{method.title()}” cannot be a standing order.")
        if not self.always:
            for topic in [topics[method]] if method else topics.values():
                who.standing_orders[topic] = steps.ALWAYS_ASK
            editor.say(msg("{who} will be asked each time", who=who))
        elif not method:
            # This is no option's key, so each question takes its default. An offer has no best answer.
            who.standing_orders |= {topic: "best" for topic in topics.values() if topic != OFFERED_ATTACKS}
            editor.say(msg("{who} will always give the best answer", who=who))
        else:
            who.standing_orders[topics[method]] = method
            template = _ORDERS_ON_OFFERS.get(method, "{who} will always {answer}")
            editor.say(msg(template, who=who, answer=method.title()))
