"""The GM's commands on chosen combatants."""

from bot.engine.commands.base import Command
from bot.engine.flow import steps, turns
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.condition_rules import DEAD
from bot.engine.model.events import EventKind
from bot.engine.model.messages import Name, Text, joined, msg, series
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, QuestionKind
from bot.engine.model.tags import Tag
from bot.engine.model.text import clean
from bot.engine.parsing import lookup
from bot.engine.parsing.lookup import CombatantRef
from bot.engine.parsing.stat_line import find_stat
from bot.engine.rules import health, reinforcements, roster
from bot.engine.rules.checks import CalledCheck


class TargetedGmCommand(Command, frozen=True, tag="OnTargets"):
    """A GM's command that is given some combatants."""

    audited = True

    target: CombatantRef

    def run(self, editor: FightEditor) -> None:
        """Check that a GM gave the command, and apply it to each target."""
        editor.require_gm(msg("use {title}", title=self.title))
        for who in lookup.find_all(editor, self.target):
            self.apply(editor, who)

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Apply the command to one target."""


class Remove(TargetedGmCommand, frozen=True, tag="Remove"):
    """Take combatants out of the fight."""

    title = "/gm remove"

    def run(self, editor: FightEditor) -> None:
        """Remove them all before passing the turn, so that none of them starts one."""
        editor.require_gm(msg("remove a combatant"))
        leavers = lookup.find_all(editor, self.target)
        for who in leavers:
            steps.answer_by_default(editor, who, QuestionKind.FATE)
            who.removed = True
            editor.say(msg("A GM removes {who}", who=who), kind=EventKind.OVERRULE)
        roster.leave(editor, leavers)


class Kill(TargetedGmCommand, frozen=True, tag="Kill"):
    """Record a death."""

    title = "/gm kill"

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Kill a target, unless it is dead already."""
        if editor.has(who, DEAD):
            raise Refusal(msg("{who} is already dead.", who=who))
        lookup.refuse_hazards([who])
        health.kill(editor, who)


class Hide(TargetedGmCommand, frozen=True, tag="Hide"):
    """Take NPCs out of the players' view."""

    title = "/gm hide"
    secret = True

    def run(self, editor: FightEditor) -> None:
        """Hide them all, and pass the turn if it was theirs."""
        super().run(editor)
        acting = [editor[each] for each in editor.fight.acting]
        if now_hidden := [who for who in acting if who.hidden]:
            turns.end_turns(editor, now_hidden)

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Hide an NPC, unless an open question involves it."""
        if not who.npc:
            raise Refusal(msg("{who} is a player's character. Only NPCs can be hidden.", who=who))
        if not who.belongs_to_gms:
            raise Refusal(msg("{who} is played by its summoner's player, so it cannot be hidden.", who=who))
        for pending in editor.fight.questions:
            if any(who.id in steps.unpack_step(step).parties() for step in pending.steps):
                raise Refusal(msg("An open question involves {who}. Hide them once it is answered.", who=who))
        roster.hide(editor, who)


class Reveal(TargetedGmCommand, frozen=True, tag="Reveal"):
    """Bring hidden NPCs into view."""

    title = "/gm reveal"
    secret = True

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Reveal a target, which must be hidden."""
        if not who.hidden:
            raise Refusal(msg("{who} is not hidden.", who=who))
        if editor.is_yet_to_arrive(who):
            reinforcements.call_in_early(editor, who)
        else:
            roster.reveal(editor, who)


class Assign(TargetedGmCommand, frozen=True, tag="Assign"):
    """Give combatants to another member to play."""

    title = "/gm assign"

    member: int

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Make the member the target's player, except in a duel."""
        if editor.fight.duel:
            raise Refusal("A duel stays between its two members.")
        for each in (who, *roster.summons_of(editor, who)):
            each.owner = self.member
        editor.say(msg("A GM hands {who} to another member", who=who), kind=EventKind.OVERRULE)


class CallCheck(TargetedGmCommand, frozen=True, tag="CallCheck"):
    """Ask for a check or a save."""

    title = "/gm check"
    audited = False

    stat: str
    dc: int | None = None
    save: bool = False

    def run(self, editor: FightEditor) -> None:
        """Ask each target for the roll."""
        editor.require_gm(msg("use {title}", title=self.title))
        targets = lookup.find_all(editor, self.target)
        stat = find_stat(self.stat, editor.rules.sheet)
        # An event that names a hidden combatant is hidden whole.
        for hidden in (False, True):
            if named := [who for who in targets if who.hidden == hidden]:
                editor.say(msg("A GM calls for a roll from {who}", who=series(named)))
        for who in targets:
            steps.run(editor, CalledCheck(who.id, stat, self.dc, Tag.SAVE if self.save else Tag.CHECK))


class UseGmAction(TargetedGmCommand, frozen=True, tag="GmAction"):
    """Use one of the `/gm` commands that the fight's system supplies."""

    action: str
    # A switch is 0 or 1.
    options: dict[str, int] = {}

    @property
    def title(self) -> str:  # type: ignore[override]
        """The slash command that it stands for."""
        return f"/gm {self.action}"

    def apply(self, editor: FightEditor, who: Combatant) -> None:
        """Check the options, and perform the system's action on a target."""
        rules = editor.rules
        action = next((each for each in rules.gm_actions if each.name == self.action), None)
        if action is None:
            raise Refusal(f"{rules.title} has no rules for {self.title}. Use /hp for any damage.")
        options = {option.name: self.options.get(option.name, 0) for option in action.options}
        for option in action.options:
            if not 0 <= options[option.name] <= option.most:
                raise Refusal(f"“{option.name}” must be from 0 to {option.most:,}.")
        action.perform(editor, who, options)

    def describe(self, reader: FightReader) -> Text:
        """Write it out with the system's own options."""
        target = Name(self.target) if isinstance(self.target, int) else clean(self.target)
        options = [f"{name}: {value}" for name, value in self.options.items() if value]
        return joined([self.title, "target:", target, *options], " ")
