"""A fight's open questions on a card, and the card of a group's rolls, which fills in as they are made."""

from collections.abc import Sequence
from itertools import groupby

from discord import ButtonStyle

from bot.dice import escape
from bot.engine.view import EventText, FightView, QuestionView, RollGroupView
from bot.ui.cards.events import events_text, worth_telling
from bot.ui.components import (
    MAX_CHOICES,
    MAX_CONTENT,
    MAX_PINGS,
    MAX_TEXT,
    ROW_WIDTH,
    Block,
    Card,
    button,
    choice,
    clip,
    control_of,
    fitted,
    is_row,
    menu,
    ping,
    row_items,
    rows,
    size,
    text,
    text_of,
)
from bot.ui.controls.base import Control
from bot.ui.controls.fights import AnswerButton, AnswerMenu, GroupRollButton

_QUESTIONS_SHOWN = 4
# A classic message has five rows, and a group's button must not have to share one.
_QUESTIONS_BESIDE_A_GROUP = 2
# Discord allows 40 components on a card, and the rest of the tracker needs its share.
_QUESTION_COMPONENTS = 14
# Begins a line of those who have yet to roll. No member's words can, since their mentions are escaped.
_AWAITED = "⏳ <@"
_AWAITED_ROOM = 900
# Leaves room for the marks that quote a classic message's body.
_FILLING_ROOM = MAX_CONTENT - 10
_NAMES_TO_ROLL_FOR = 20


def _answer_rows(view: FightView, question: QuestionView) -> list[Block]:
    """Make a button for each answer, or a menu if they would fill more than a row."""
    if len(question.answers) > ROW_WIDTH:
        choices = (choice(each.label, each.key) for each in question.answers[:MAX_CHOICES])
        return [menu(AnswerMenu(view.id, question.token), "Choose an answer", choices)]
    style = ButtonStyle.secondary if question.optional else ButtonStyle.primary
    return rows(
        [
            button(each.label, AnswerButton(view.id, question.token, each.key), style)
            for each in question.answers
        ]
    )


def question_blocks(view: FightView) -> list[Block]:
    """Show any group's rolls and the first few other questions, and mention whoever has the rest."""
    blocks: list[Block] = []
    if view.rolls:
        blocks += [text(_awaited_text(view.rolls)), *_roll_row(view.id, view.rolls)]
    shown = components = 0
    for question in view.questions[: _QUESTIONS_BESIDE_A_GROUP if view.rolls else _QUESTIONS_SHOWN]:
        blocks.append(text(f"❓ {ping(question.answerer)} {clip(escape(question.text), 200)}"))
        blocks += _answer_rows(view, question)
        # A menu counts as a full row, since a classic message has only five rows.
        components += 2 + min(len(question.answers), ROW_WIDTH)
        shown += 1
        if components > _QUESTION_COMPONENTS:
            break
    if rest := view.questions[shown:]:
        answerers = list(dict.fromkeys(question.answerer for question in rest))
        mentions = " ".join(map(ping, answerers[:10]))
        blocks.append(text(f"❓ {len(rest)} more to answer with /defend: {mentions}"))
    return blocks


def _awaited_text(group: RollGroupView) -> str:
    """Write a line for each kind of roll that is awaited, which mentions those who have yet to make it."""
    lines = []
    for task, alike in groupby(sorted(group.awaited, key=lambda each: each.task), lambda each: each.task):
        rolls = list(alike)
        members = list(dict.fromkeys(each.answerer for each in rolls))
        mentions = " ".join(map(ping, members[:MAX_PINGS]))
        if len(members) > MAX_PINGS:
            mentions += f" and {len(members) - MAX_PINGS} more"
        if len(rolls) == 1:
            mentions += f" {escape(rolls[0].name)}"
        lines.append(f"⏳ {mentions}, {clip(escape(task), 200)}")
    return fitted(lines, _AWAITED_ROOM)


def _roll_row(fight: int, group: RollGroupView) -> list[Block]:
    return rows([button(group.label, GroupRollButton(fight, group.id), ButtonStyle.primary)])


def is_roll_button(control: Control | None) -> bool:
    """Tell whether a control is the one button of a group's rolls."""
    return isinstance(control, GroupRollButton)


def _holds_roll_button(block: Block) -> bool:
    return any(is_roll_button(control_of(item)) for item in row_items([block]))


def _without_awaited(markdown: str) -> str:
    return "\n".join(line for line in markdown.split("\n") if not line.startswith(_AWAITED))


def filled_in(card: Card, group: RollGroupView | None, events: Sequence[EventText] = ()) -> Card | None:
    """Add some rolls to a classic message's card, and say who is left. Give None if it can take no more."""
    if not any(map(_holds_roll_button, card.blocks)):
        return None
    above = [_without_awaited(card.headline), _awaited_text(group) if group else ""]
    below = [_without_awaited(text_of(block)) for block in card.blocks]
    if told := worth_telling(events):
        below.append(events_text(told, MAX_TEXT))
    headline, body = ("\n".join(filter(None, parts)) for parts in (above, below))
    if size(headline) + size(body) > _FILLING_ROOM:
        return None
    controls = [block for block in card.blocks if is_row(block) and (group or not _holds_roll_button(block))]
    if not (headline or body):
        body = "These rolls are settled."
    return Card([text(body), *controls] if body else controls, headline=headline)


def continued_card(fight: int, group: RollGroupView, events: Sequence[EventText]) -> Card:
    """Start another card for a group's rolls, when the one that was pressed can take no more."""
    told = events_text(worth_telling(events), MAX_TEXT - _AWAITED_ROOM)
    return Card([text(told), *_roll_row(fight, group)], headline=_awaited_text(group))


def absentees_panel(fight: int, group: RollGroupView) -> Card:
    """Ask a GM whom they are rolling for."""
    buttons = [
        button(each.name, AnswerButton(fight, each.token, each.answer))
        for each in group.awaited[:_NAMES_TO_ROLL_FOR]
    ]
    if len(group.awaited) > 1:
        everyone = GroupRollButton(fight, group.id, for_everyone=True)
        buttons.insert(0, button("Everyone left", everyone, ButtonStyle.primary))
    return Card([text("**Roll for whom?**\n-# The card will say that a GM did."), *rows(buttons)])
