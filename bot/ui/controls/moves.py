"""The controls of the Move panel. `move_kind` is a word that `/move` takes, or empty for an ordinary move."""

from bot.ui.controls.base import Control


class MoveCellsButton(Control, frozen=True, tag="cells"):
    """Shows the cells that can be reached: those of one column, if it is given by its letters."""

    fight: int
    turn: int
    who: int
    move_kind: str
    column: str = ""


class MoveToButton(Control, frozen=True, tag="go"):
    """Moves to a cell. On a confirmation, `confirmed` is the hash of all that it showed."""

    fight: int
    turn: int
    who: int
    move_kind: str
    cell: str
    confirmed: int = 0


class MoveMenu(Control, frozen=True, tag="move_menu"):
    """A menu whose values are the ids of the buttons above. `slot` tells a panel's menus apart."""

    fight: int
    turn: int
    who: int
    slot: str


class TypeCellButton(Control, frozen=True, tag="type_cell"):
    """Opens the form in which a cell is typed."""

    fight: int
    turn: int
    who: int
    move_kind: str
