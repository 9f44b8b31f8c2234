"""One simulated run of a fight, on the real engine."""

from itertools import islice
from random import Random

from bot.dice import DiceError
from bot.engine.commands.attack import MakeAttack
from bot.engine.commands.base import Command
from bot.engine.commands.lifecycle import NextTurn
from bot.engine.flow import steps
from bot.engine.flow.decide import play
from bot.engine.flow.dry_runs import SilentEditor
from bot.engine.flow.editor import CommandInput, FightEditor
from bot.engine.flow.sealed_dice import DiceSource
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.state import Fight, pack, unpack
from bot.engine.rules.ruleset import Ruleset
from bot.engine.tactics.tactic import MOST_COMMANDS, MOST_TRIES, Tactic

_NO_SHEET = Sheet()
_WORK_FOR_AN_EDITOR = 10_000


def unsealed_dice(chance: Random) -> DiceSource:
    """Roll from a plain generator, so that a simulation shows nothing of the fight's sealed dice."""
    draw = chance.random
    return lambda epoch, roller, sides, nth: int(draw() * sides) + 1


class SavedFight:
    """A fight as it stood. Its copies share their sheets, by which the tactic remembers its sums."""

    def __init__(self, fight: Fight) -> None:
        self._sheets = [who.sheet for who in fight.combatants]
        for who in fight.combatants:
            who.sheet = _NO_SHEET
        self._packed = pack(fight)
        self._give_sheets(fight)

    def copy(self) -> Fight:
        """Make a fight that is free to change."""
        return self._give_sheets(unpack(self._packed))

    def _give_sheets(self, fight: Fight) -> Fight:
        for who, sheet in zip(fight.combatants, self._sheets, strict=True):
            who.sheet = sheet
        return fight


class _AnswerOldest(Command, frozen=True, tag="AutoAnswer"):
    """Answer the oldest open question, whoever it is for."""

    choice: str

    def run(self, editor: FightEditor) -> None:
        """Give the answer."""
        steps.answer(editor, editor.fight.questions[0], self.choice)


class SimulatedFight:
    """A private copy of a fight, in which everyone plays by the tactic and no question is left open."""

    def __init__(self, saved: SavedFight, rules: Ruleset, inputs: CommandInput, tactic: Tactic) -> None:
        self.editor: FightEditor = SilentEditor(saved.copy(), rules, inputs)
        self._tactic = tactic
        # A combatant's id with the name of an ability that it used, or the topic of a trigger that it took.
        self.used: set[tuple[int, str]] = set()

    def answer_all(self) -> None:
        """Answer every open question."""
        while questions := self.editor.fight.questions:
            choice = self._tactic.answer(self.editor, questions[0])
            if choice == steps.TAKE:
                self.used.add((questions[0].who, questions[0].prompt.topic))
            play(self.editor, _AnswerOldest(choice))

    def play_turn(self) -> None:
        """Play the turn of whoever is acting, or with nobody acting move the fight on."""
        if self.editor.meter.spent - self.editor.work_at_start > _WORK_FOR_AN_EDITOR:
            # An editor holds its abilities to the limits of one command, which a whole fight would pass.
            self.editor = SilentEditor(self.editor.fight, self.editor.rules, self.editor.inputs)
        who = next(iter(self.editor.fight.acting), None)
        if who is not None:
            turn = self.editor.fight.turn
            for _ in range(MOST_COMMANDS):
                commands = self._tactic.commands(self.editor, self.editor[who])
                if not any(self._attempt(who, command) for command in islice(commands, MOST_TRIES)):
                    break
                # A counter may have ended the attacker's turn for them.
                fight = self.editor.fight
                if who not in fight.acting or fight.turn != turn or self.editor.victors() is not None:
                    return
        play(self.editor, NextTurn(who))
        self.answer_all()

    def _attempt(self, who: int, command: Command) -> bool:
        """Play a command if the rules allow it, and otherwise go back to the state before it."""
        before = SavedFight(self.editor.fight)
        try:
            play(self.editor, command)
        except (Refusal, DiceError):
            self.editor = SilentEditor(before.copy(), self.editor.rules, self.editor.inputs)
            return False
        if isinstance(command, MakeAttack):
            self.used.add((who, command.using))
        self.answer_all()
        return True
