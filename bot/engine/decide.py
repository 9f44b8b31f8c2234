"""The one way to change a fight: a command in, a new state and its events out."""

from typing import NamedTuple

from msgspec.structs import replace

from bot.dice import DiceError
from bot.engine import agenda
from bot.engine.commands.base import Command
from bot.engine.events import Event
from bot.engine.refusals import Refusal, RulesBroken
from bot.engine.ruleset import Ruleset
from bot.engine.scene import Context, Scene
from bot.engine.sealed import Die
from bot.engine.state import Fight, pack, unpack
from bot.engine.text import mentioned, spell_out


class Decision(NamedTuple):
    """What came of a command."""

    fight: Fight
    events: list[Event]
    # The name, at the time, of everyone the events mention.
    names: dict[int, str]
    dice: list[Die]
    # The command's options may be secret, so it must be answered in private.
    hushed: bool


def decide(fight: Fight, rules: Ruleset, command: Command, context: Context) -> Decision:
    """Apply a command to a copy of a fight, or raise a `Refusal` in plain text."""
    scene = Scene(unpack(pack(fight)), rules, context)
    try:
        play(scene, command)
    except RulesBroken as broken:
        raise RulesBroken([_in_plain_text(scene, rule) for rule in broken.rules]) from None
    except (Refusal, DiceError) as refusal:
        raise Refusal(_in_plain_text(scene, str(refusal))) from None
    after = scene.fight
    after.touched = context.now
    return Decision(after, _veiled(scene), scene.names, scene.dice, scene.hushed or command.secret)


def play(scene: Scene, command: Command) -> None:
    """Apply a command in place. After a refusal the scene's fight is spoilt."""
    command.admit(scene)
    command.run(scene)
    scene.enforce()
    scene.rules.reconcile(scene)
    if scene.fight.waiting:
        agenda.review(scene)
        scene.rules.reconcile(scene)
    scene.enforce()


def _veiled(scene: Scene) -> list[Event]:
    """Give the events. In a command among the hidden, a line that names nobody is about them too."""
    if not scene.among_the_hidden:
        return scene.events
    return [
        each if mentioned(each.text + each.working) else replace(each, hidden=True) for each in scene.events
    ]


def _in_plain_text(scene: Scene, line: str) -> str:
    known = (*scene.present.values(), *scene.departed.values())
    names = {who.id: who.name for who in known if scene.by_gm or not who.hidden}
    return spell_out(line, names, secrets=scene.by_gm)
