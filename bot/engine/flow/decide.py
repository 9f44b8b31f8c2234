"""The one way to change a fight: a command in, a new state and its events out."""

import dataclasses
from collections.abc import Iterable, Mapping
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from bot.dice import DiceError
from bot.engine.commands.base import Command
from bot.engine.commands.undo import Undo
from bot.engine.flow import fight_size, offered_attacks, steps, work
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.reader import THE_BOT, Member
from bot.engine.flow.sealed_dice import Die
from bot.engine.model.events import Event, EventKind
from bot.engine.model.messages import Quote, Text, Words, joined, mentioned, msg, quote
from bot.engine.model.refusals import Refusal, RulesBroken, rule_key
from bot.engine.model.sheet import Sheet
from bot.engine.model.state import Fight, QuestionKind, pack, unpack
from bot.engine.rules.checks import SAVE
from bot.engine.rules.ruleset import Ruleset

# How many hidden events are kept for a GM who has yet to hear of them. The log has them all.
MAX_UNREPORTED = 20
_NO_SHEET = Sheet()


class Decision(NamedTuple):
    """What came of a command."""

    fight: Fight
    events: list[Event]
    # The name, at the time, of everyone the events mention.
    names: dict[int, Words]
    dice: list[Die]
    # The command's options may be secret, so it must be answered in private.
    reply_privately: bool


class Unfinished(Exception):
    """A command needs more work than the caller could wait for. Nothing has been decided."""


def decide(
    fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput, work_allowance: float = inf
) -> Decision:
    """Apply a command to a copy of a fight, or raise a `Refusal` in plain text.

    `work_allowance` is how much work to do before raising `Unfinished`. It never changes the decision.
    """
    if command.essential:
        meter = work.WorkMeter(work_allowance)
    else:
        meter = work.WorkMeter(min(work_allowance, work.MAX_WORK), work.MAX_DICE, work.MAX_TEXT)
    try:
        return _decide(fight, rules, command, dataclasses.replace(inputs, meter=meter))
    except work.OverLimit as limit:
        if isinstance(limit, work.TooMuchWork) and (command.essential or work_allowance < work.MAX_WORK):
            raise Unfinished from None
        raise Refusal(str(limit)) from None


def _decide(fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput) -> Decision:
    dry_run = _dry_run(fight, rules, command, inputs)
    if dry_run and dry_run.offers_due_first:
        editor = _play_after_offers(fight, command, inputs, dry_run)
    else:
        editor = _play_copy(fight, rules, command, inputs)
    if not command.essential:
        fight_size.refuse_growth(fight, editor, plays_a_turn=command.depends_on_turn)
    _group_rolls(editor.fight)
    events = _hide_events(editor)
    _keep_unreported(editor, events)
    if not isinstance(command, Undo) and not all(event.hidden for event in events):
        _mark_missed_play(fight, editor.fight)
    if not fight.duel or inputs.overruled or _waiting_for(fight) != _waiting_for(editor.fight):
        editor.fight.touched = inputs.now
    return Decision(editor.fight, events, editor.names, editor.dice, editor.reply_privately or command.secret)


def play(editor: FightEditor, command: Command) -> None:
    """Apply a command in place. After a refusal the editor's fight is half changed, and must be dropped."""
    command.check_allowed(editor)
    command.run(editor)
    editor.refuse_if_rules_broken()
    _reconcile(editor)
    editor.refuse_if_rules_broken()


def play_within(editor: FightEditor, command: Command, member: Member) -> None:
    """Apply another member's command as a part of this one. If it is refused, nothing has changed.

    Every combatant is replaced by a copy, so look them up again afterwards.
    """
    fight = editor.fight
    inputs = dataclasses.replace(editor.inputs, member=member, overruled=False)
    decision = _decide(fight, editor.rules, command, inputs)
    decision.fight.unreported_events = fight.unreported_events
    editor.take_state(decision.fight)
    editor.events += decision.events
    editor.dice += decision.dice
    editor.names |= decision.names


def _reconcile(editor: FightEditor) -> None:
    _reconcile_conditions(editor)
    if editor.fight.questions:
        steps.refresh_questions(editor)
        _reconcile_conditions(editor)


def _reconcile_conditions(editor: FightEditor) -> None:
    editor.rules.conditions.reconcile(editor)
    had_left = len(editor.departed)
    editor.rules.abilities.events.reconcile(editor)
    if len(editor.departed) > had_left:
        editor.rules.conditions.reconcile(editor)


def _copy(fight: Fight, rules: Ruleset, inputs: CommandInput) -> FightEditor:
    # Sheets and entrances never change and are most of a fight, so the copy shares them.
    bare = [replace(who, sheet=_NO_SHEET, entrance=None) for who in fight.combatants]
    packed = pack(replace(fight, combatants=bare))
    copy = unpack(packed)
    for who, original in zip(copy.combatants, fight.combatants, strict=True):
        who.sheet, who.entrance = original.sheet, original.entrance
    editor = FightEditor(copy, rules, inputs)
    editor.meter.spend(len(packed) // 50 + len(bare))
    fight_size.put_off_measuring(editor, len(packed))
    return editor


def _play_copy(fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput) -> FightEditor:
    editor = _copy(fight, rules, inputs)
    try:
        play(editor, command)
    except RulesBroken:
        raise
    except Refusal as refusal:
        raise Refusal(editor.renderer().render(refusal.message)) from None
    except DiceError as error:
        raise Refusal(str(error)) from None
    return editor


def _dry_run(fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput) -> FightEditor | None:
    """Try a command out while attacks are on offer, so that one which is refused sets none of them off."""
    if not any(map(offered_attacks.offered_in, fight.questions)):
        return None
    return _play_copy(fight, rules, command, dataclasses.replace(inputs, dice=stand_in_die))


def stand_in_die(epoch: int, roller: int, sides: int, nth: int) -> int:
    """Give a face for a dry run, which must not see the real dice. It neither explodes nor fumbles."""
    return (sides + 1) // 2


def _play_after_offers(
    fight: Fight, command: Command, inputs: CommandInput, dry_run: FightEditor
) -> FightEditor:
    """Make the offered attacks that are due before a command, and then play it if it is still possible.

    The attacks stand either way. A refusal would take them back after their dice had been seen.
    """
    after_offers = _copy(fight, dry_run.rules, dataclasses.replace(inputs, overruled=False))
    offered_attacks.take_offers(after_offers, dry_run.offers_due_first)
    _reconcile(after_offers)
    if reason := _why_blocked(fight, after_offers, command, dry_run):
        # Nobody saw an automatic NPC's command, and it will simply choose again.
        if inputs.member != THE_BOT:
            after_offers.say(msg("{title} does not go ahead", title=command.title), reason)
        after_offers.reply_privately = dry_run.reply_privately
        return after_offers
    editor = _play_copy(after_offers.fight, after_offers.rules, command, inputs)
    editor.events[:0] = after_offers.events
    editor.dice[:0] = after_offers.dice
    editor.names = after_offers.names | editor.names
    return editor


def _why_blocked(before: Fight, after_offers: FightEditor, command: Command, dry_run: FightEditor) -> Text:
    """Say why a command cannot follow the offered attacks that have just been made, if it cannot."""
    if before.duel:
        # Whichever blow lands first can decide a duel, so the command must wait for the defence.
        already_open = {pending.token for pending in before.questions}
        for pending in after_offers.fight.questions:
            if pending.token not in already_open and pending.prompt.kind is QuestionKind.OWED:
                return msg("{who} must answer first. Then try again.", who=after_offers[pending.who])
    trial = _copy(after_offers.fight, after_offers.rules, dry_run.inputs)
    try:
        play(trial, command)
    except RulesBroken:
        return joined(trial.broken_rules, " ")
    except Refusal as refusal:
        # A plain refusal may repeat what the member typed.
        return after_offers.typed(refusal.message) if isinstance(refusal.message, str) else refusal.message
    except DiceError as error:
        return after_offers.typed(str(error))
    allowed = set(map(rule_key, dry_run.broken_rules))
    return joined((rule for rule in trial.broken_rules if rule_key(rule) not in allowed), " ")


def _waiting_for(fight: Fight) -> object:
    """Sum up what play is waiting for. Until that changes, a duel has not moved on, whatever is typed."""
    owed = [pending.token for pending in fight.questions if pending.prompt.kind is QuestionKind.OWED]
    return fight.turn, fight.acting, owed


def _group_rolls(fight: Fight) -> None:
    """Put the saves and checks that have just been asked for in one group."""
    fresh = [pending for pending in fight.questions if pending.prompt.topic == SAVE and not pending.group]
    for pending in fresh:
        pending.group = fresh[0].token


def _mark_missed_play(before: Fight, after: Fight) -> None:
    """Record that the fight has gone on without those who had walked out of it."""
    absent = {who.id for who in before.bench if who.left_in_round}
    for who in after.bench:
        who.missed_play |= who.id in absent


def _hide_events(editor: FightEditor) -> list[Event]:
    """Give the events. If a command named only hidden combatants, hide its nameless events too."""
    if not editor.names_only_hidden:
        return editor.events
    return [
        each if mentioned(each.text, each.breakdown) else replace(each, hidden=True) for each in editor.events
    ]


def _keep_unreported(editor: FightEditor, events: list[Event]) -> None:
    """Save what a player's command did to the hidden, until a GM gives a command and can be told."""
    if editor.by_gm:
        editor.fight.unreported_events = []
    elif hidden := [event for event in events if event.hidden and event.kind is not EventKind.UNDO]:
        editor.fight.unreported_events = [*editor.fight.unreported_events, *hidden][-MAX_UNREPORTED:]


def headline(events: Iterable[Event], names: Mapping[int, Words]) -> Quote | None:
    """Give the first thing that players were told of a command, for an undo to repeat."""
    return next((quote(event.text, names) for event in events if not event.hidden), None)
