"""Going back to an earlier state."""

from typing import Self

from msgspec.structs import asdict, replace

from bot.engine.commands.base import Command
from bot.engine.events import Event, Kind
from bot.engine.refusals import Refusal
from bot.engine.scene import Scene
from bot.engine.state import Fight, pack, unpack
from bot.engine.text import counted, typed

MAX_STEPS = 20


class Undo(Command, frozen=True):
    """Restore everything, the place in the sealed dice included."""

    title = "/undo"
    honourable = True
    audited = True

    steps: int = 1
    fresh_dice: bool = False
    # The step that was newest when this was asked for.
    at: int | None = None

    def pinned(self, fight: Fight) -> Self:
        """Tie it to the step that it was meant to undo."""
        return replace(self, at=fight.step)

    def run(self, scene: Scene) -> None:
        """Put the earlier state in place of this one."""
        fight, past = scene.fight, scene.context.past
        scene.require_gm("undo")
        if self.at not in (None, fight.step):
            raise Refusal("The fight has moved on since that undo was asked for.")
        if not 1 <= self.steps <= MAX_STEPS:
            raise Refusal(f"Undo goes back from 1 to {MAX_STEPS} steps at a time.")
        if len(past) < self.steps:
            left = f"only {counted(len(past), 'step')}" if past else "nothing"
            raise Refusal(f"There is {left} to undo.")
        earlier = unpack(pack(past[self.steps - 1][0]))
        tokens, epoch = fight.tokens, fight.epoch
        for name, value in asdict(earlier).items():
            setattr(fight, name, value)
        scene.present = {who.id: who for who in fight.combatants}
        fight.tokens = tokens
        # Fresh dice stay fresh, however far back a later undo goes.
        if self.fresh_dice or earlier.epoch != epoch:
            fight.epoch, fight.rolled = epoch + self.fresh_dice, {}
        self._announce(scene, [headline for _, headline in past[: self.steps] if headline])

    def _announce(self, scene: Scene, public: list[str]) -> None:
        # Even the number of steps would give away those that players never saw.
        scene.hushed = len(public) < self.steps
        for headline in public:
            scene.say(f"Undone: {typed(headline)}", kind=Kind.UNDO)
        if scene.hushed:
            hidden = counted(self.steps - len(public), "hidden step")
            scene.events.append(Event(Kind.UNDO, f"Undone: {hidden}", hidden=True))
        if self.fresh_dice:
            scene.say("The dice are fresh from here on", "Repeating an action rolls anew.", Kind.UNDO)
