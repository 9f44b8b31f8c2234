"""Going back to an earlier state."""

from typing import Self

from msgspec.structs import replace

from bot.engine.commands.base import Command
from bot.engine.commands.gm_roles import SetCoGm
from bot.engine.flow.editor import FightEditor, PastCommand
from bot.engine.model.events import Event, EventKind
from bot.engine.model.messages import Count, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Fight, pack, unpack
from bot.engine.model.text import counted
from bot.engine.rules import roster
from bot.engine.tactics import automatic

MAX_STEPS = 20
MOVED_ON = "The fight has moved on since that undo was asked for."


class Undo(Command, frozen=True, tag="Undo"):
    """Restore everything but the GMs, the place in the sealed dice included."""

    title = "/undo"
    essential = True
    allowed_in_honour_duel = True
    audited = True

    steps: int = 1
    fresh_dice: bool = False
    # The step that was newest when this was asked for.
    at: int | None = None

    def pinned(self, fight: Fight) -> Self:
        """Tie it to the step that it was meant to undo."""
        return replace(self, at=fight.step)

    def run(self, editor: FightEditor) -> None:
        """Put the earlier state in place of this one."""
        fight, past = editor.fight, editor.inputs.past
        editor.require_gm(msg("undo"))
        if self.at not in (None, fight.step):
            raise Refusal(MOVED_ON)
        if not 1 <= self.steps <= MAX_STEPS:
            raise Refusal(f"Undo goes back from 1 to {MAX_STEPS} steps at a time.")
        if len(past) < self.steps:
            left = f"only {counted(len(past), 'step')}" if past else "nothing"
            raise Refusal(f"There is {left} to undo.")
        self._restore(editor, unpack(pack(past[self.steps - 1].before)))
        automatic.leave_to_gms(editor)
        self._announce(editor, [each for each in past[: self.steps] if each.headline])

    def _restore(self, editor: FightEditor, earlier: Fight) -> None:
        fight = editor.fight
        dismissed = [member for member in earlier.gms if member not in fight.gms]
        earlier.gms, earlier.tokens = fight.gms, fight.tokens
        # Fresh dice stay fresh, however far back a later undo goes.
        epoch = fight.epoch + 1 if self.fresh_dice else fight.epoch
        if self.fresh_dice or earlier.epoch != epoch:
            earlier.epoch = epoch
            earlier.rolled = {}
        editor.take_state(earlier)
        for member in dismissed:
            roster.dismiss_gm(editor, member)

    def _announce(self, editor: FightEditor, public: list[PastCommand]) -> None:
        # Even the number of steps would give away those that players never saw.
        editor.reply_privately = len(public) < self.steps
        for undone in public:
            if undone.title == SetCoGm.title:
                editor.say(msg("The GMs stay as they are"), "Only /gm cogm changes them.", EventKind.UNDO)
            else:
                editor.say(msg("Undone: {headline}", headline=undone.headline or ""), kind=EventKind.UNDO)
        if editor.reply_privately:
            message = msg("Undone: {steps}", steps=Count(self.steps - len(public), "hidden step"))
            editor.events.append(Event(EventKind.UNDO, message, hidden=True))
        if self.fresh_dice:
            editor.say(
                msg("The dice are fresh from here on"), "Repeating an action rolls anew.", EventKind.UNDO
            )
