"""The Move panel, and the confirmation of a move that provokes or is costly."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from discord import ButtonStyle

from bot.dice import escape
from bot.engine.map.grid import COLUMNS, Cell, cell_name
from bot.engine.model.text import listed
from bot.engine.move_view import MovePreview, MoveView
from bot.pictures.battle_map import describe_map, draw_map
from bot.pictures.terrain import Mark
from bot.ui.cards.pickers import Acting
from bot.ui.components import (
    MAX_CHOICES,
    Block,
    Card,
    Colour,
    Form,
    FormField,
    button,
    choice,
    menu,
    picture,
    rows,
    text,
)
from bot.ui.controls.base import Control, name_hash
from bot.ui.controls.moves import MoveCellsButton, MoveMenu, MoveToButton, TypeCellButton
from bot.ui.controls.turns import MoveForm

_FILE = "move.png"
# More choices than this go in menus, since a card holds only 40 components.
_MAX_BUTTONS = 20
# How many cells' buttons fit across a phone.
_ACROSS = 4
_PRESUMED_REACH = "-# An NPC's reach is secret, so it is taken to be one cell. A longer one may surprise you."


class _Option(NamedTuple):
    """A cell or a column, as a button or as a line of a menu."""

    label: str
    control: Control
    description: str = ""
    style: ButtonStyle = ButtonStyle.secondary


async def move_panel(view: MoveView, acting: Acting, column: str = "") -> Card:
    """Show where a combatant can go, and ask for a column and then a cell, or for a cell if there are few."""
    in_column = [move for move in view.moves if COLUMNS[move.goal[0]] == column]
    picks_cell = bool(in_column) or len(view.moves) <= _MAX_BUTTONS
    shown, files = await _picture(view, {move.goal: _mark(move) for move in view.moves})
    blocks = [text(f"**{escape(view.mover)}** has left: {escape(' · '.join(view.left) or 'nothing')}"), shown]
    last_row = [button("Type a cell", TypeCellButton(*acting, view.kind))]
    if view.obstacle:
        blocks.append(text(escape(view.obstacle)))
    elif picks_cell:
        blocks.append(text(_with_caveat("Pick a cell.", view)))
        blocks += _offer([_cell_option(view, acting, move) for move in in_column or view.moves], acting)
    else:
        blocks.append(text(_with_caveat("Pick a column, and then a cell.", view)))
        blocks += _offer(list(_column_options(view, acting)), acting)
    if in_column:
        last_row.insert(0, button("Back", MoveCellsButton(*acting, view.kind)))
    else:
        blocks += [*_approach_menu(view, acting), *_kind_menu(view, acting)]
    return Card([*blocks, *rows(last_row)], files=files)


def _with_caveat(words: str, view: MoveView) -> str:
    return f"{words}\n{_PRESUMED_REACH}" if view.presumes_reach else words


def _mark(move: MovePreview) -> Mark:
    if move.provokes:
        return Mark.COSTLY_AND_PROVOKING if move.is_costly else Mark.PROVOKING
    return Mark.COSTLY if move.is_costly else Mark.REACHABLE


async def _picture(view: MoveView, marks: dict[Cell, Mark]) -> tuple[Block, dict[str, bytes]]:
    board, tokens = view.map.board, view.map.tokens
    image = await asyncio.to_thread(draw_map, board, tokens, view.map.scale, marks)
    return picture(_FILE, describe_map(board, tokens)), {_FILE: image}


def _summary(move: MovePreview) -> str:
    provokes = f"provokes {listed(move.provoked)}" if move.provoked else ""
    return " · ".join(filter(None, (move.distance, provokes, move.spent)))


def _cell_option(view: MoveView, acting: Acting, move: MovePreview) -> _Option:
    name, style = cell_name(move.goal), ButtonStyle.secondary if move.is_costly else ButtonStyle.primary
    return _Option(
        f"{name} {_mark(move).sign}".strip(),
        MoveToButton(*acting, view.kind, name),
        _summary(move),
        ButtonStyle.danger if move.provokes else style,
    )


def _column_options(view: MoveView, acting: Acting) -> Iterator[_Option]:
    for column, _ in groupby(COLUMNS[move.goal[0]] for move in view.moves):
        yield _Option(column, MoveCellsButton(*acting, view.kind, column))


def _offer(options: Sequence[_Option], acting: Acting) -> list[Block]:
    if len(options) <= _MAX_BUTTONS:
        buttons = [button(each.label, each.control, each.style) for each in options]
        return [row for at in range(0, len(buttons), _ACROSS) for row in rows(buttons[at : at + _ACROSS])]
    pages = [options[at : at + MAX_CHOICES] for at in range(0, len(options), MAX_CHOICES)]
    return [
        _menu(acting, str(number), f"{page[0].label} to {page[-1].label}", page)
        for number, page in enumerate(pages)
    ]


def _menu(acting: Acting, slot: str, placeholder: str, options: Sequence[_Option]) -> Block:
    lines = [choice(each.label, each.control.custom_id, each.description) for each in options]
    return menu(MoveMenu(*acting, slot), placeholder, lines)


def _approach_menu(view: MoveView, acting: Acting) -> list[Block]:
    # A menu's values must differ, so enemies who are best reached from the same cell share a line.
    beside: dict[MovePreview, list[str]] = {}
    for enemy, move in view.approaches:
        beside.setdefault(move, []).append(enemy)
    options = [
        _cell_option(view, acting, move)._replace(label=f"{cell_name(move.goal)}, next to {listed(enemies)}")
        for move, enemies in beside.items()
    ]
    return [_menu(acting, "enemy", "Or go next to an enemy", options[:MAX_CHOICES])] if options else []


def _kind_menu(view: MoveView, acting: Acting) -> list[Block]:
    options = [
        _Option(kind.title() or "Ordinary", MoveCellsButton(*acting, kind)) for kind in ("", *view.kinds)
    ]
    return [_menu(acting, "kind", f"Kind of move: {view.kind or 'ordinary'}", options)] if view.kinds else []


def confirmation_hash(move: MovePreview) -> int:
    """Give a number, never 0, for everything that the confirmation of a move shows."""
    return name_hash(repr(move)) + 1


async def confirmation(view: MoveView, acting: Acting, move: MovePreview, *, changed: bool) -> Card:
    """Show a move's route, whom it provokes and what it spends, and ask whether to make it."""
    goal = cell_name(move.goal)
    lines = ["The fight has changed, so nothing was done. This is the move now."] if changed else []
    lines.append(f"**Move {escape(view.mover)} {move.distance} to {goal}?**")
    if move.spent:
        lines.append(f"It spends: {move.spent}.")
    if move.damage:
        lines.append(f"The effort deals {move.damage} damage.")
    if move.provoked:
        lines.append(f"It provokes an attack from {escape(listed(move.provoked))}.")
    if move.strike_first:
        lines.append(f"First comes the attack already offered to {escape(listed(move.strike_first))}.")
    shown, files = await _picture(view, dict.fromkeys(move.cells[1:], _mark(move)))
    confirm = MoveToButton(*acting, view.kind, goal, confirmation_hash(move))
    buttons = [
        button(f"Move to {goal}", confirm, ButtonStyle.danger if move.provokes else ButtonStyle.primary),
        button("Pick another cell", MoveCellsButton(*acting, view.kind)),
    ]
    return Card(
        [shown, text(_with_caveat("\n".join(lines), view)), *rows(buttons)], Colour.WAITING, files=files
    )


def move_form(mover: str, kind: str, kinds: Sequence[str], acting: Acting) -> Form:
    """Ask where on the map to go, and how if the system has several kinds of move."""
    fields = [FormField("to", "To cell", hint="C7", required=True)]
    if kinds:
        fields.append(FormField("kind", "How, if not an ordinary move", kind, hint=", ".join(kinds)))
    return Form(f"Move {mover}", MoveForm(*acting), fields)
