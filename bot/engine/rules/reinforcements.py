"""NPCs that stay hidden until the round that their sheet names."""

from collections.abc import Sequence

from bot.engine.flow import turns
from bot.engine.flow.editor import FightEditor
from bot.engine.model.boss_words import ARRIVES
from bot.engine.model.events import EventKind
from bot.engine.model.messages import msg, series
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.state import Combatant
from bot.engine.rules import roster


def require_round_to_come(editor: FightEditor, sheet: Sheet) -> None:
    """Refuse a round of arrival that has already begun."""
    if 0 < sheet[ARRIVES.name] <= editor.fight.round:
        raise Refusal(
            f"It is round {editor.fight.round}, which is too late for “arrives {sheet[ARRIVES.name]}”. "
            "Give a later round, or “arrives 0” for no wait."
        )


def bring_in_due(editor: FightEditor) -> None:
    """Reveal those whose round has just begun, and have the rest of the waves sit it out."""
    due = []
    for who in editor.fight.combatants:
        if editor.is_yet_to_arrive(who):
            who.done = True
        elif who.hidden and who.sheet[ARRIVES.name] == editor.fight.round and not editor.is_out(who):
            due.append(who)
    if due:
        _arrive(editor, due)


def _arrive(editor: FightEditor, wave: Sequence[Combatant]) -> None:
    for who in wave:
        roster.bring_into_view(editor, who)
    editor.rules.turns.arrange(editor, wave)
    template = "{wave} arrives" if len(wave) == 1 else "{wave} arrive"
    editor.say(msg(template, wave=series(wave, most=6)), kind=EventKind.CONDITION)
    # In the first round the fight is about to start for everyone.
    if editor.fight.round > 1:
        editor.rules.abilities.events.entered(editor, wave)


def call_in_early(editor: FightEditor, who: Combatant) -> None:
    """Reveal one of a wave before its round, to act in this one if its place has yet to come."""
    roster.reveal(editor, who)
    turns.place_late_arrival(editor, who)
    editor.rules.abilities.events.entered(editor, [who])
