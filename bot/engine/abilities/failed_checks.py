"""Called checks and saves, which `when I fail` can have rolled again."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine.abilities import lasting, triggers
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.steps import Step
from bot.engine.model.state import Interruption
from bot.engine.model.tags import Tag
from bot.engine.model.timing import TriggerEvent
from bot.engine.rules import checks


class FailedCheck(Step, frozen=True, tag="failed check"):
    """A called check or save that has just been failed, on its way past its roller's triggers."""

    who: int
    stat: str
    dc: int
    kind: Tag
    # The keys of the triggers that it has fired, and the token under which the latest records what it does.
    fired: tuple[str, ...] = ()
    token: int = 0

    def run(self, editor: FightEditor) -> Iterable[Step]:
        """Roll again if the latest trigger said to, and otherwise fire the next."""
        done = editor.fight.interruptions.pop(self.token, Interruption())
        if (who := editor.present.get(self.who)) is None:
            return ()
        if done.rerolls:
            checks.roll_check(editor, who, self.stat, self.dc, self.kind)
            return ()
        for key, step in triggers.fired_by(editor, triggers.Occurrence(TriggerEvent.I_FAIL, who)):
            if key not in self.fired:
                token = editor.new_token()
                editor.fight.interruptions[token] = Interruption()
                waiting = replace(self, fired=(*self.fired, key), token=token)
                return [replace(step, progress=replace(step.progress, interruption=token)), waiting]
        lasting.end_on(editor, who, TriggerEvent.I_FAIL)
        return ()
