"""Opportunity attacks and counters that the bot offers, and making sure that they land in time.

Play does not wait for an offer. Instead, when whoever provoked one acts again or is healed, or its holder is
about to be hurt, the attack is made first on the holder's behalf.
"""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from bot.engine.flow import declaring, steps
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import THE_BOT
from bot.engine.flow.steps import OFFERED_ATTACKS, PASS, Question
from bot.engine.model.attacks import OPPORTUNITY, AttackUse, Offer
from bot.engine.model.messages import Text, msg
from bot.engine.model.state import AnswerOption, Combatant, PendingQuestion, Prompt, QuestionKind


class OfferedAttack(Question, frozen=True, tag="offered attack"):
    """An optional attack, which lapses when its holder next acts."""

    use: AttackUse
    # Added to the question, such as why the target is an easy one.
    remark: Text = ""

    def parties(self) -> Iterable[int]:
        """Name the holder and the target."""
        return self.who, self.use.target

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Offer it for as long as the holder could make it."""
        holder, target, use = editor[self.who], editor[self.use.target], self._as_it_stands(editor)
        if use is None or editor.decided() or not editor.rules.attacks.can_take_offer(editor, use):
            return None
        if use.offer and use.offer.counter:
            template, take = "{holder} may counter {target}{remark}", AnswerOption("counter", "Counter")
        else:
            template = "{holder} may make an opportunity attack on {target}{remark}"
            take = AnswerOption("attack", "Opportunity attack")
        text = msg(template, holder=holder, target=target, remark=self.remark)
        return Prompt(
            text, (take, AnswerOption(PASS, "Let it pass")), PASS, QuestionKind.OFFER, OFFERED_ATTACKS
        )

    def answer(self, editor: FightEditor, choice: str) -> None:
        """Attack, or let it pass."""
        if choice != PASS and (use := self._as_it_stands(editor)):
            declaring.declare_and_resolve(editor, [[use]])
        else:
            editor.say(msg("{holder} lets the opening pass", holder=editor[self.who]))

    def _as_it_stands(self, editor: FightEditor) -> AttackUse | None:
        """Give the attack as it is now on the holder's sheet, unless they can no longer use it."""
        holder = editor[self.who]
        for attack in editor.rules.attacks.known(editor, holder):
            if attack.id == self.use.attack.id and attack.id not in holder.cooldowns:
                return replace(self.use, attack=attack)
        return None


def offer(editor: FightEditor, use: AttackUse, remark: Text = "") -> None:
    """Offer an attack to its attacker, as an opportunity attack unless `use.offer` says otherwise."""
    if not any(who.hidden or who.is_hazard for who in (editor[use.attacker], editor[use.target])):
        offered = replace(use, situation=use.situation | {OPPORTUNITY: 1}, offer=use.offer or Offer())
        steps.run(editor, OfferedAttack(use.attacker, offered, remark))


def offered_in(pending: PendingQuestion) -> AttackUse | None:
    """Give the attack that an open question offers, if it offers one."""
    if pending.prompt.kind is not QuestionKind.OFFER:
        return None
    question = steps.unpack_step(pending.steps[0])
    return question.use if isinstance(question, OfferedAttack) else None


def _open_offers(editor: FightEditor) -> Iterator[tuple[PendingQuestion, AttackUse]]:
    editor.meter.spend(5 * len(editor.fight.questions))
    for pending in list(editor.fight.questions):
        if use := offered_in(pending):
            yield pending, use


def claim(editor: FightEditor, who: Combatant, target: Combatant) -> AttackUse | None:
    """Withdraw and return the offer that a typed attack takes up, if it is made off-turn and there is one."""
    if editor.on_turn(who):
        return None
    for pending, use in _open_offers(editor):
        if (use.attacker, use.target) == (who.id, target.id):
            steps.answer(editor, pending, None)
            return use
    return None


def mark_due_first(
    editor: FightEditor, *, actors: Collection[Combatant] = (), targets: Collection[Combatant] = ()
) -> None:
    """Record the open offers that must come before something that these actors do to these targets."""
    if not editor.fight.questions:
        return
    acting, sides = {who.id for who in actors}, {who.side for who in actors}
    # Help from a holder's own side costs them nothing, so it leaves them their choice.
    targeted = {who.id for who in targets if sides != {who.side}}
    for pending, use in _open_offers(editor):
        if use.attacker not in acting and (use.target in acting or use.attacker in targeted):
            editor.offers_due_first.add(pending.token)


def take_offers(editor: FightEditor, tokens: Collection[int]) -> None:
    """Make the attacks that these open questions offer, oldest first."""
    for pending, _ in _open_offers(editor):
        if pending.token not in tokens or pending not in editor.fight.questions:
            continue
        # An earlier one may have downed the target, which withdraws the rest.
        if prompt := steps.unpack_step(pending.steps[0]).prompt(editor):
            holder = editor[pending.who]
            advice = "To let open offers go instead: /defend method: pass always: True who: {holder}"
            # An automatic NPC plays straight on, so its card has shown no offer that could be “earlier”.
            if editor.inputs.member != THE_BOT:
                editor.say(
                    msg("The earlier attack of {holder} comes first", holder=holder),
                    msg(advice, holder=holder),
                )
            steps.answer(editor, pending, prompt.options[0].key)
