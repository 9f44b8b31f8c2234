"""One simulated run of a fight, on the real engine."""

from random import Random

from bot.dice import DiceError
from bot.engine.commands.base import Command
from bot.engine.flow import steps
from bot.engine.flow.decide import play
from bot.engine.flow.dry_runs import SilentEditor
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.sealed_dice import DiceSource
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Prompt, QuestionKind, pack, unpack
from bot.engine.rules.ruleset import Ruleset


def unsealed_dice(chance: Random) -> DiceSource:
    """Roll from a plain generator, so that a simulation shows nothing of the fight's sealed dice."""
    draw = chance.random
    return lambda epoch, roller, sides, nth: int(draw() * sides) + 1


def _eager_answer(prompt: Prompt) -> str:
    """Take up an offer or a trigger, and pick the first target or alternative. Otherwise give the default."""
    first = prompt.options[0].key
    is_offer = prompt.kind is QuestionKind.OFFER or prompt.topic.startswith(steps.ABILITY_TOPIC)
    # Targets and alternatives are numbered.
    return first if is_offer or first.isdecimal() else prompt.default


class _AutoAnswer(Command, frozen=True, tag="AutoAnswer"):
    """Answer the oldest open question."""

    def run(self, editor: FightEditor) -> None:
        """Give the answer."""
        pending = editor.fight.questions[0]
        steps.answer(editor, pending, _eager_answer(pending.prompt))


class SimulatedFight:
    """A private copy of a packed fight, in which no question is left open."""

    def __init__(self, packed: bytes, rules: Ruleset, inputs: CommandInput) -> None:
        self.editor: FightEditor = SilentEditor(unpack(packed), rules, inputs)

    def answer_all(self) -> None:
        """Answer every open question."""
        while self.editor.fight.questions:
            play(self.editor, _AutoAnswer())

    def do(self, command: Command) -> None:
        """Play a command that the rules never refuse."""
        play(self.editor, command)
        self.answer_all()

    def attempt(self, command: Command) -> bool:
        """Play a command if the rules allow it. If not, `editor` is replaced by the state before it."""
        editor = self.editor
        before = pack(editor.fight)
        try:
            self.do(command)
        except (Refusal, DiceError):
            self.editor = SilentEditor(unpack(before), editor.rules, editor.inputs)
            return False
        return True
