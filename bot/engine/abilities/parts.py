"""Running a trigger, or a later part of an ability, one decision at a time.

    price → alternatives → chance and questions → targets → the attack pipeline

Each decision gives a simpler part to run, so that any of them can wait for an answer. None ever refuses.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec.structs import replace

from bot.engine.abilities import launching, prices, requirements, strikes, targets, values
from bot.engine.flow import declaring, fight_size, steps
from bot.engine.flow.attack_pipeline import AttackInProgress
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.flow.sealed_dice import DiceStream
from bot.engine.flow.steps import PASS, TAKE, Question, Step
from bot.engine.model.attacks import AbilityProgress, Outcome
from bot.engine.model.messages import Message, Text, Words, joined, msg
from bot.engine.model.parts import Chance, Comparison, Joiner, PartTest, Recipient, TableQuestion, Targets
from bot.engine.model.sheet import Attack
from bot.engine.model.state import AnswerOption, Combatant, Prompt
from bot.engine.model.tags import FREE, Tag
from bot.engine.model.timing import TriggerEvent
from bot.engine.readback import short_label

# As many as one card has room for, beside the button that ends the picking.
_MOST_TARGETS_OFFERED = 23
_YES, _NO = AnswerOption("yes", "Yes"), AnswerOption("no", "No")
_ALL, _DONE = "all", "done"
_OCCASIONS = {
    TriggerEvent.ATTACKED: "{subject} is attacked",
    TriggerEvent.HIT: "{subject} is hit",
    TriggerEvent.MISSED: "{subject} is missed",
    TriggerEvent.DAMAGED: "{subject} is damaged",
    TriggerEvent.DOWNED: "{subject} is about to go down",
    TriggerEvent.HEALED: "{subject} is healed",
    TriggerEvent.I_HIT: "{subject} has hit",
    TriggerEvent.I_MISS: "{subject} has missed",
    TriggerEvent.I_CRIT: "{subject} has hit critically",
    TriggerEvent.I_KILL: "{subject} has downed an enemy",
    TriggerEvent.I_FAIL: "{subject} has failed a roll",
    TriggerEvent.TURN_STARTS: "The turn of {subject} starts",
    TriggerEvent.TURN_ENDS: "The turn of {subject} ends",
    TriggerEvent.FIGHT_STARTS: "The fight starts for {subject}",
}


def topic_of(ability: Attack) -> str:
    """Give the topic of the standing order that says whether to use an ability when it is offered."""
    return f"{steps.ABILITY_TOPIC}{ability.id}"


def following(user: int, part: Attack, progress: AbilityProgress) -> list[Step]:
    """Give the step that runs whatever comes after a part."""
    if not part.parts or progress.ends_here:
        return []
    first, *rest = part.later_parts()
    return [
        RunPart(
            user,
            replace(first, parts=(*first.later_parts(), *rest)),
            progress,
            is_new=True,
            own_parts=len(first.parts),
        )
    ]


def is_ready(reader: FightReader, user: Combatant, part: Attack, progress: AbilityProgress) -> bool:
    """Tell whether a part that has a price could be paid for now, and would then do something."""
    if reader.is_out(user) or not prices.can_pay(reader, user, part):
        return False
    if part.when and part.when.event is TriggerEvent.DOWNED and not _is_falling(reader, progress.subject):
        return False
    if part.when and reader.forbidding_condition(user, *reader.rules.abilities.casting_tags(part)):
        return False
    if part.asks and not _can_act(reader, user, part):
        return False
    options = targets.options_of(reader, user, part, progress) if part.alternatives else [part]
    if part.when and part.tests:
        options += [each for each in part.parts if each.joiner is Joiner.THEN]
    return any(_reached(reader, user, each, progress) for each in options)


def _takes_action(reader: FightReader, part: Attack) -> bool:
    return FREE in part.traits or any(trait in part.traits for trait in reader.rules.abilities.action_traits)


def _can_act(reader: FightReader, user: Combatant, part: Attack) -> bool:
    tags = [Tag.ACT] if reader.on_turn(user) else [Tag.ACT, Tag.REACTION]
    if part.harms and part.when and any(strikes.attacks(reader, each) for each in part.all_parts()):
        tags.append(Tag.ATTACK)
    if reader.forbidding_condition(user, *tags):
        return False
    return not _takes_action(reader, part) or reader.rules.abilities.can_pay_action(reader, user, part)


def _is_falling(reader: FightReader, subject: int) -> bool:
    """Tell whether someone has run out of HP, and has yet to go down."""
    who = reader.present.get(subject)
    return who is not None and who.hp <= 0 and not reader.is_out(who)


def _reached(
    reader: FightReader, user: Combatant, part: Attack, progress: AbilityProgress
) -> list[Combatant]:
    if strikes.strike_in(part):
        weapon = strikes.weapon_for(reader, user, part)
        if weapon is None or not prices.can_pay(reader, user, weapon):
            return []
    return targets.reached(reader, user, part, progress)


class RunPart(Step, frozen=True, tag="ability part"):
    """One part of an ability, with all that follows it in `part.parts`."""

    waits_for_answers: ClassVar[bool] = True

    user: int
    part: Attack
    progress: AbilityProgress
    # Its joiner has yet to be tested.
    is_new: bool = False
    # How many of `part.parts` belong to it alone, and so are dropped if an alternative is picked.
    own_parts: int = 0
    # Whom the user has picked for it, if that had to be asked.
    picked: tuple[int, ...] = ()

    def parties(self) -> Iterable[int]:
        """Name the user."""
        return (self.user,)

    def run(self, editor: FightEditor) -> Iterable[Step]:
        """Make the next decision, or with none left use the part."""
        user, part = editor[self.user], self.part
        if editor.is_out(user) or not fight_size.has_room_for_ability(editor):
            return ()
        if self.is_new:
            return self._test_joiner(editor, user)
        if part.when or part.asks:
            return self._settle_price(editor, user)
        if part.alternatives:
            return [PickAlternative(self.user, self)]
        if not (reached := _reached(editor, user, part, self.progress)):
            self._say_if_out_of_range(editor, user)
            return self.skipped()
        if test := self._uncertain_test():
            return self._try(editor, user, test, reached[0])
        if targets.must_be_picked(editor, user, part):
            if not self.picked:
                return [PickTargets(self.user, self)]
            reached = [each for each in reached if each.id in self.picked]
        return self._launch(editor, reached) if reached else self.skipped()

    def skipped(self) -> list[Step]:
        """Go on to what follows a part that does not happen. A trigger that has not fired ends here."""
        if self.part.when:
            return []
        progress = self.progress
        if self.part.joiner is Joiner.THEN and self.part.harms_target:
            # What is joined to it with `on` must not take the result of an earlier attack for its own.
            progress = replace(progress, hit=None, outcome=None, natural=0)
        elif self.part.save or self.part.rolls_to_hit:
            progress = replace(progress, hit=None)
        return following(self.user, self.part, progress)

    def _test_joiner(self, editor: FightEditor, user: Combatant) -> Iterable[Step]:
        part, progress = self.part, self.progress
        if part.joiner is Joiner.THEN:
            aim = targets.of(part)
            if progress.is_branch and aim != Targets() and not values.reads_dealt(part):
                # It happens once, after the last of the targets.
                return following(self.user, part, progress) if aim.who is Recipient.SELF else ()
            return [replace(self, is_new=False, progress=replace(progress, dealt=progress.dealt_in_all))]
        if part.joiner is Joiner.ON_ROLL and progress.natural is None:
            with editor.rolling_from(DiceStream.ABILITIES):
                progress = replace(progress, natural=editor.roll_die(user, 20))
            editor.say(
                msg("{who} rolls {face} for {ability}", who=user, face=progress.natural or 0, ability=part)
            )
        happens = {
            Joiner.ON_HIT: bool(progress.hit),
            Joiner.ON_MISS: progress.outcome is Outcome.MISS,
            Joiner.ON_CRIT: progress.outcome is Outcome.CRITICAL,
            Joiner.ON_ROLL: (progress.natural or 0) >= part.least_roll,
        }[part.joiner]
        step = replace(self, is_new=False, progress=progress)
        return [step] if happens else step.skipped()

    def _settle_price(self, editor: FightEditor, user: Combatant) -> Iterable[Step]:
        """Pay for a part, but first try any test that could leave nothing to pay for."""
        part = self.part
        if not is_ready(editor, user, part, self.progress):
            return self.skipped()
        more_can_happen = part.alternatives or (
            part.when and any(each.joiner is Joiner.THEN for each in part.parts)
        )
        if not more_can_happen and (test := self._uncertain_test()):
            return self._try(editor, user, test, _reached(editor, user, part, self.progress)[0])
        return [OfferPart(self.user, self)] if part.asks else self.paid(editor)

    def paid(self, editor: FightEditor) -> list[Step]:
        """Take the price, and give the step that carries on."""
        user = editor[self.user]
        part = requirements.without_passed_tests(values.Scope(editor, user, user), self.part)
        if part.when:
            template = "{who} uses {ability}" if part.asks else "The {ability} of {who} takes effect"
            editor.say(msg(template, who=user, ability=part))
        if part.asks and _takes_action(editor, part):
            editor.rules.abilities.pay_action(editor, user, part)
        prices.pay(editor, user, part)
        return [replace(self, part=prices.unpriced(part))]

    def _uncertain_test(self) -> PartTest | None:
        return next((test for test in self.part.tests if not requirements.is_certain(test)), None)

    def passed(self, test: PartTest) -> list[Step]:
        """Give the step that carries on once a test has passed."""
        tests = list(self.part.tests)
        tests.remove(test)
        return [replace(self, part=replace(self.part, tests=tuple(tests)))]

    def _try(self, editor: FightEditor, user: Combatant, test: PartTest, target: Combatant) -> Iterable[Step]:
        """Roll for a test, or ask it."""
        if isinstance(test, TableQuestion):
            return [AskTable(self.user, self)]
        with editor.rolling_from(DiceStream.ABILITIES):
            passes, breakdown = _roll_test(
                editor, values.scope_for(editor, user, target, self.progress), test
            )
        template = "{who} is in luck with {ability}" if passes else "{who} is out of luck with {ability}"
        editor.say(msg(template, who=user, ability=self.part), breakdown)
        return self.passed(test) if passes else self.skipped()

    def _say_if_out_of_range(self, editor: FightEditor, user: Combatant) -> None:
        part, progress = self.part, self.progress
        possible = targets.possible(editor, user, part, progress)
        if possible and not any(targets.in_range(editor, user, part, each, progress) for each in possible):
            editor.say(msg("The {ability} of {who} has nobody in range", ability=part, who=user))

    def _launch(self, editor: FightEditor, chosen: Sequence[Combatant]) -> Iterable[Step]:
        """Send the part down the attack pipeline at each of these, who answer in their own time."""
        user, rules = editor[self.user], editor.rules
        if weapon := strikes.weapon_for(editor, user, self.part):
            prices.pay(editor, user, weapon)
        uses = launching.uses_of(editor, user, replace(self.part, tests=()), chosen, self.progress)
        editor.ability_uses += len(uses)
        if rules.attacks.rolls_to_hit(uses[0].attack):
            declaring.resolve_unpaid(editor, uses)
            return ()
        if len(uses) == 1:
            return [AttackInProgress(uses[0])]
        for use in uses:
            if fight_size.has_room_for_ability(editor):
                steps.run(editor, AttackInProgress(use))
        return ()


def _roll_test(editor: FightEditor, scope: values.Scope, test: PartTest) -> tuple[bool, Text]:
    if isinstance(test, Chance):
        face = editor.roll_die(scope.user, 100)
        return face <= test.percent, msg(
            "d100 [{face}], needing {most} or less", face=face, most=test.percent
        )
    assert isinstance(test, Comparison)
    left, right = (editor.roll(scope.user, scope.dice(side)) for side in (test.left, test.right))
    shown = [
        scope.labelled(test.left, left.breakdown),
        test.operator,
        scope.labelled(test.right, right.breakdown),
    ]
    return requirements.COMPARE[test.operator](left.total, right.total), joined(shown, " ")


class PartQuestion(Question, frozen=True, tag="ability question"):
    """A question to an ability's user, which a part is waiting for."""

    waiting: RunPart

    def withdrawn(self) -> Iterable[Step]:
        """Go on without the part."""
        return self.waiting.skipped()

    def _prompt(
        self,
        reader: FightReader,
        text: Message,
        options: Iterable[AnswerOption],
        default: str,
        topic: str = "",
    ) -> Prompt:
        subject = self.waiting.progress.subject
        holds_up = subject if _is_falling(reader, subject) else 0
        return Prompt(text, tuple(options), default, topic=topic, holds_up=holds_up)


class OfferPart(PartQuestion, frozen=True, tag="ability offer"):
    """The choice of whether to pay for a trigger, or for a later part that has its own price."""

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask for as long as it is ready."""
        who, part, progress = editor[self.who], self.waiting.part, self.waiting.progress
        if editor.decided() or not is_ready(editor, who, part, progress):
            return None
        if part.when and progress.subject in editor.present:
            occasion = msg(_OCCASIONS[part.when.event], subject=editor[progress.subject])
            text = msg("{occasion}. {who}, use {ability}?", occasion=occasion, who=who, ability=part)
        else:
            text = msg("{who}, pay for the next part of {ability}?", who=who, ability=part)
        options = AnswerOption(TAKE, part.as_text()), AnswerOption(PASS, "Let it pass")
        return self._prompt(editor, text, options, PASS, topic_of(part))

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Pay, or let it pass."""
        if choice == TAKE:
            return self.waiting.paid(editor)
        if editor[self.who].standing_orders.get(topic_of(self.waiting.part)) != PASS:
            editor.say(msg("{who} does not use {ability}", who=editor[self.who], ability=self.waiting.part))
        return self.waiting.skipped()


class AskTable(PartQuestion, frozen=True, tag="ability if"):
    """An `if` that only people can settle."""

    @property
    def test(self) -> TableQuestion:
        """The question, which is kept only in the part, where an erasure knows who wrote it."""
        return next(test for test in self.waiting.part.tests if isinstance(test, TableQuestion))

    def prompt(self, editor: FightEditor) -> Prompt:
        """Ask it in its author's words."""
        part = self.waiting.part
        words = Words(self.test.words, part.author)
        text = msg("{who}, for {ability}: “{words}”", who=editor[self.who], ability=part, words=words)
        return self._prompt(editor, text, (_YES, _NO), _NO.key)

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Go on with the part, or without it. Like anything declared in a duel, a yes needs consent."""
        part, is_yes = self.waiting.part, choice == _YES.key
        if is_yes:
            editor.require_consent()
        template = "{who} declares yes: “{words}”" if is_yes else "{who} declares no: “{words}”"
        editor.say(msg(template, who=editor[self.who], words=Words(self.test.words, part.author)))
        return self.waiting.passed(self.test) if is_yes else self.waiting.skipped()


class PickAlternative(PartQuestion, frozen=True, tag="ability or"):
    """The user's pick between the parts that `or` joins."""

    def _options(self, reader: FightReader) -> dict[str, Attack]:
        """List those that would do something, by answer key, each with the parts that then follow."""
        user, part, progress = reader[self.who], self.waiting.part, self.waiting.progress
        own, shared = part.parts[: self.waiting.own_parts], part.parts[self.waiting.own_parts :]
        options = targets.options_of(reader, user, replace(part, parts=own), progress)
        return {
            str(number): replace(option, parts=(*option.later_parts(), *shared))
            for number, option in enumerate(options, 1)
            if _reached(reader, user, option, progress)
        }

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask while there is anything to pick."""
        if not (options := self._options(editor)):
            return None
        part = self.waiting.part
        text = msg("{who}, what will {ability} do?", who=editor[self.who], ability=part)
        labels = [
            AnswerOption(key, f"{key}. {short_label(editor.rules, option)}")
            for key, option in options.items()
        ]
        return self._prompt(editor, text, labels, labels[0].key)

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Go on with the one picked."""
        return [RunPart(self.who, self._options(editor)[choice], self.waiting.progress)]

    def withdrawn(self) -> Iterable[Step]:
        """Go on with what follows all of them."""
        part = self.waiting.part
        return following(
            self.who, replace(part, parts=part.parts[self.waiting.own_parts :]), self.waiting.progress
        )


class PickTargets(PartQuestion, frozen=True, tag="ability targets"):
    """The user's pick of whom a part is for, one press for each."""

    picked: tuple[int, ...] = ()

    def _left(self, reader: FightReader) -> list[Combatant]:
        """List those who could still be picked, the nearest first."""
        user = reader[self.who]
        reached = _reached(reader, user, self.waiting.part, self.waiting.progress)
        left = [each for each in reached if each.id not in self.picked]
        return sorted(left, key=lambda each: reader.distance(user, each) or 0)

    def _room(self, reader: FightReader) -> int:
        return targets.most_named(reader, self.waiting.part) - len(self.picked)

    def only_answer(self, editor: FightEditor) -> str | None:
        """Pick unasked where there is one target to take, and one who could be it."""
        left = self._left(editor)
        return (
            str(left[0].id) if len(left) == 1 and targets.most_named(editor, self.waiting.part) == 1 else None
        )

    def prompt(self, editor: FightEditor) -> Prompt | None:
        """Ask while there is anyone to pick."""
        if not (left := self._left(editor)):
            return None
        options = [AnswerOption(str(each.id), each.as_text()) for each in left[:_MOST_TARGETS_OFFERED]]
        if 1 < len(left) <= self._room(editor):
            options.append(AnswerOption(_ALL, "All of them"))
        options.append(AnswerOption(_DONE, "Nobody else" if self.picked else "Nobody"))
        template = (
            "{who}, whom else does {ability} reach?" if self.picked else "{who}, whom does {ability} reach?"
        )
        text = msg(template, who=editor[self.who], ability=self.waiting.part)
        return self._prompt(editor, text, options, _DONE if self.picked else options[0].key)

    def answer(self, editor: FightEditor, choice: str) -> Iterable[Step]:
        """Add to those picked, and use the part once there are no more to add."""
        if choice == _DONE:
            return self._finish(editor)
        added = [each.id for each in self._left(editor)] if choice == _ALL else [int(choice)]
        question = replace(self, picked=(*self.picked, *added))
        return (
            [question] if question._room(editor) > 0 and question._left(editor) else question._finish(editor)
        )

    def withdrawn(self) -> Iterable[Step]:
        """Go on with those already picked, if any."""
        return [replace(self.waiting, picked=self.picked)] if self.picked else self.waiting.skipped()

    def _finish(self, editor: FightEditor) -> Iterable[Step]:
        if not self.picked:
            editor.say(
                msg("The {ability} of {who} reaches nobody", ability=self.waiting.part, who=editor[self.who])
            )
        return self.withdrawn()
