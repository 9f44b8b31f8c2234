"""The table of activities that anyone can take."""

from collections.abc import Callable
from functools import partial

from bot.engine.flow.editor import FightEditor
from bot.engine.model.condition_rules import RuleBasis
from bot.engine.model.messages import Count, Message, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.rules import attacking, budget
from bot.engine.rules.tables import Action, ActionUse
from bot.rulesets.common.aiming import attack_with
from bot.rulesets.common.conditions import end_prone
from bot.rulesets.common.surrender import SURRENDER
from bot.rulesets.runes import mounts, movement, threat, weapons
from bot.rulesets.runes.state import (
    ONE_ACTION,
    ONE_REACTION,
    SPECIAL_MOVES,
    RunesActionKind,
    RunesCondition,
    RunesMoveKind,
    RunesTag,
    RunesTrait,
)

# On an activity that provokes, the targets are enemies who threaten you, `distance` hexes away.
_THREAT_OPTIONS = ("target", "targets", "distance")
_THREAT_LABELS = {"target": "Enemies who can reach you, if any"}


def _strike(editor: FightEditor, use: ActionUse) -> None:
    known = editor.rules.attacks.known(editor, use.actor)
    attack_with(editor, use, next(filter(weapons.is_strike, known), known[0]))


def _announce(editor: FightEditor, use: ActionUse, message: Message, provoking: RunesTrait | None) -> None:
    """Say what was done, and let it provoke if it has a trait that does."""
    if provoking:
        editor.say(message, threat.warning(editor, provoking))
        threat.provoke_by_action(editor, use)
    else:
        editor.say(message)


def _casting(name: str, provoking: RunesTrait | None = None) -> Action:
    """Make the action for one part of casting a spell."""

    def perform(editor: FightEditor, use: ActionUse) -> None:
        _announce(editor, use, msg("{who} performs {casting}", who=use.actor, casting=name), provoking)

    if provoking:
        summary = f"One action of a spell. We assume that it has the {provoking} trait, and so provokes."
    else:
        summary = "One action of a spell. It does not provoke."
    return Action(
        name,
        summary,
        ONE_ACTION,
        perform,
        tags=(AttackTag.MAGIC, provoking) if provoking else (AttackTag.MAGIC,),
        accepts=_THREAT_OPTIONS if provoking else (),
        labels=_THREAT_LABELS,
        basis=RuleBasis.RULING,
    )


def _activity(name: str, provoking: RunesTrait | None = None, aliases: tuple[str, ...] = ()) -> Action:
    """Make an activity of any cost, which the bot charges for and the players describe."""
    tags = (name.lower(), provoking) if provoking else (name.lower(),)

    def perform(editor: FightEditor, use: ActionUse) -> None:
        actions = 1 if use.amount is None else use.amount
        if actions < 1:
            raise Refusal("The amount is a number of actions, at least 1. For none, use Free Action.")
        attacking.prepare_to_act(editor, use.actor)
        attacking.reveal_if_seen(editor, [use.actor, *use.targets])
        budget.pay(editor, use.actor, {RunesActionKind.ACTION: actions}, *tags)
        message = msg("{who} spends {actions}", who=use.actor, actions=Count(actions, "action"))
        _announce(editor, use, message, provoking)

    if provoking is None:
        summary = "Anything else that does not provoke. The amount is its cost in actions."
        return Action(name, summary, None, perform, amount="Actions it costs", aliases=aliases)
    return Action(
        name,
        f"Anything else with the {provoking} trait, which provokes. The amount is its cost in actions.",
        None,
        perform,
        accepts=("amount", *_THREAT_OPTIONS),
        labels=_THREAT_LABELS | {"amount": "Actions it costs, if more than one"},
        aliases=aliases,
    )


def _free_action(editor: FightEditor, use: ActionUse) -> None:
    # It has no cost in the table, because the engine would treat an off-turn cost as a reaction.
    attacking.prepare_to_act(editor, use.actor)
    editor.require_not_forbidden(use.actor, Tag.ACT, RunesTag.FREE)
    editor.say(msg("{who} takes a free action", who=use.actor))


def _reaction(editor: FightEditor, use: ActionUse) -> None:
    left = use.actor.actions[RunesActionKind.REACTION]
    editor.say(msg("{who} spends a reaction, and has {left} left", who=use.actor, left=left))


def _stand_up(editor: FightEditor, use: ActionUse) -> None:
    end_prone(editor, use.actor, threat.warning(editor, RunesTrait.MOVE))
    threat.provoke_by_action(editor, use)


def _move(kind: RunesMoveKind, summary: str, *aliases: str) -> Action:
    return Action(
        kind.title(),
        summary,
        ONE_ACTION,
        partial(movement.move_without_map, kind),
        tags=(Tag.MOVE,),
        accepts=("amount", *_THREAT_OPTIONS),
        labels=_THREAT_LABELS | {"amount": "Hexes, if less than your speed"},
        aliases=aliases,
    )


def _then_provoke(
    perform: Callable[[FightEditor, ActionUse], None], editor: FightEditor, use: ActionUse
) -> None:
    """Get on or off a mount, and provoke from the hex where that began."""
    began = use.actor.cell
    perform(editor, use)
    threat.provoke(editor, use.actor, cells=[began] if began else [])


ACTIONS = (
    _move(RunesMoveKind.STRIDE, "One action: move up to your speed. It provokes.", "move"),
    Action(
        "Step",
        "One action: a short move that never provokes. We make it 1 hex.",
        ONE_ACTION,
        movement.step_without_map,
        tags=(Tag.MOVE,),
    ),
    Action(
        "Strike",
        "One action: attack with your first weapon. /attack chooses another.",
        None,
        _strike,
        target="Strike whom?",
        in_menu=False,
    ),
    *(
        _move(kind, f"One action: Stride with a {kind} speed, yours or your mount's.")
        for kind in SPECIAL_MOVES
    ),
    _casting("Material Casting", RunesTrait.MANIPULATE),
    _casting("Somatic Casting", RunesTrait.MANIPULATE),
    _casting("Verbal Casting"),
    _activity("Activity"),
    _activity("Manipulate", RunesTrait.MANIPULATE, ("interact",)),
    _activity("Intricate", RunesTrait.INTRICATE),
    _activity("Move Activity", RunesTrait.MOVE),
    Action("Reaction", "Spend a reaction on something that has been triggered.", ONE_REACTION, _reaction),
    Action(
        "Free Action", "Costs nothing, on anyone's turn, as often as it is triggered.", None, _free_action
    ),
    Action(
        "Long Jump",
        "Two actions: an Athletics check, made by your mount if you ride. The amount is its DC. It provokes.",
        {RunesActionKind.ACTION: 2},
        movement.long_jump,
        tags=(Tag.MOVE,),
        accepts=("amount", *_THREAT_OPTIONS),
        labels=_THREAT_LABELS | {"amount": "The DC, if the GM has set one"},
        basis=RuleBasis.RULING,
    ),
    Action(
        "Stand Up",
        "One action: stop being Prone. It provokes.",
        ONE_ACTION,
        _stand_up,
        tags=(Tag.MOVE,),
        accepts=_THREAT_OPTIONS,
        labels=_THREAT_LABELS,
        aliases=("stand", "get up"),
        basis=RuleBasis.RULING,
    ),
    Action(
        "Mount",
        "One action: get on a minion next to you. It provokes.",
        ONE_ACTION,
        partial(_then_provoke, mounts.get_on),
        tags=(Tag.MOVE,),
        target="Ride which creature?",
        helps=True,
        aliases=("ride",),
        basis=RuleBasis.RULING,
        conditions=(RunesCondition.RIDING, RunesCondition.RIDDEN),
    ),
    Action(
        "Dismount",
        "One action: get down beside your mount. It provokes.",
        ONE_ACTION,
        partial(_then_provoke, mounts.get_off),
        tags=(Tag.MOVE,),
        basis=RuleBasis.RULING,
    ),
    SURRENDER,
)
