"""The controls that play a turn, and the panels behind them.

`turn` is the turn that a control was made for, which lets a stale one be refused. `who` is the combatant that
acts; on a public card it is 0, and the handler works out who is meant. An `attack`, `action` or `note` is the
`name_hash` of its name.
"""

from bot.ui.controls.base import Control, Index


class EndTurnButton(Control, frozen=True, tag="next"):
    """**End turn**, or **Begin** before the first turn."""

    fight: int
    turn: int
    # How many combatants shared the turn when the card was made, or 0 if that does not matter.
    sharing: int = 0


class AttackButton(Control, frozen=True, tag="attack"):
    """**Attack**, which opens the choice of target."""

    fight: int
    turn: int
    who: int = 0
    page: Index = 0


class AttackMenu(Control, frozen=True, tag="arm"):
    """The menu that changes which attack is used."""

    fight: int
    turn: int
    who: int


class TargetsPage(Control, frozen=True, tag="aim"):
    """A page of an attack's possible targets."""

    fight: int
    turn: int
    who: int
    attack: int
    stat: str
    page: Index


class AttackOptionsButton(Control, frozen=True, tag="detail"):
    """**More options**, which opens the form for an attack."""

    fight: int
    turn: int
    who: int
    attack: int
    stat: str


class MakeAttackControl(Control, frozen=True, tag="strike"):
    """A target's button, or with `target` 0 the form in which the targets are typed."""

    fight: int
    turn: int
    who: int
    attack: int
    stat: str
    target: int


class SeveralTargetsMenu(Control, frozen=True, tag="several"):
    """The menu that uses an attack on several targets at once. Each value is a combatant's id."""

    fight: int
    turn: int
    who: int
    attack: int
    stat: str


class AbilityButton(Control, frozen=True, tag="use"):
    """An ability, which is used at once unless there is a target to choose."""

    fight: int
    turn: int
    who: int
    attack: int


class TriggerButton(Control, frozen=True, tag="trigger"):
    """A trigger, or with `order` the name of the standing order to give it. It works on any turn."""

    fight: int
    who: int
    attack: int
    order: str = ""


class ActButton(Control, frozen=True, tag="act"):
    """**Act**, which opens the choice of action."""

    fight: int
    turn: int
    who: int = 0
    page: Index = 0


class ReactButton(Control, frozen=True, tag="react"):
    """**React**, which opens the choice of action off-turn. It works on any later turn too."""

    fight: int
    turn: int = 0
    who: int = 0
    page: Index = 0


class ActionControl(Control, frozen=True, tag="do"):
    """A button or form on the way to an action. `target` and `note` are 0 until they have been chosen."""

    fight: int
    turn: int
    who: int
    action: int
    target: int = 0
    note: int = 0
    page: Index = 0


class ConfirmActionButton(Control, frozen=True, tag="sure"):
    """Confirms an action that takes a combatant out of the fight."""

    fight: int
    turn: int
    who: int
    action: int


class MoveButton(Control, frozen=True, tag="move"):
    """**Move**, which opens the form for a move on the map."""

    fight: int
    turn: int
    who: int = 0
    page: Index = 0


class MoveForm(Control, frozen=True, tag="walk"):
    """The form that names the cell to move to."""

    fight: int
    turn: int
    who: int


class AutoButton(Control, frozen=True, tag="auto"):
    """**Auto**, which has the bot play an NPC's turn."""

    fight: int
    turn: int
    # How many combatants shared the turn when the card was made.
    sharing: int
