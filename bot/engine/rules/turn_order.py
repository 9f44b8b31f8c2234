"""Turn order from highest to lowest with rerolls for ties."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from bot.engine.flow.editor import FightEditor
from bot.engine.model.messages import joined, msg, series
from bot.engine.model.state import Combatant

Rank = Callable[[Combatant], tuple[int, ...]]
# Fair dice never get this far; loaded ones in a test would otherwise never stop.
_MOST_REROLLS = 20


def by_total_then_bonus(who: Combatant) -> tuple[int, ...]:
    """Rank by initiative, then by the stat that it was rolled with."""
    return who.initiative, who.initiative_bonus


def ranked(
    editor: FightEditor, combatants: Sequence[Combatant], rank: Rank = by_total_then_bonus
) -> list[Combatant]:
    """Sort from first to last, rerolling among those whom the rank leaves level.

    Rerolls are kept, so a newcomer rolls against the stored ones and an order once settled never changes.
    """
    editor.meter.spend(len(combatants))
    level = defaultdict(list)
    for who in combatants:
        if who.rerolls is not None:
            level[rank(who)].append((who, who.rerolls))
    for tied in level.values():
        _reroll(editor, tied, 0)

    def standing(who: Combatant) -> tuple[tuple[int, ...], bool, bool, list[int]]:
        # A summoned creature has its summoner's initiative, and must not get ahead of them.
        return rank(who), who.summoning is None, who.rerolls is None, who.rerolls or []

    return sorted(combatants, key=standing, reverse=True)


def _reroll(editor: FightEditor, tied: list[tuple[Combatant, list[int]]], depth: int) -> None:
    if len(tied) < 2 or depth == _MOST_REROLLS:
        return
    fresh = [rerolls for _, rerolls in tied if len(rerolls) == depth]
    still = defaultdict(list)
    for who, rerolls in tied:
        if len(rerolls) == depth:
            rerolls.append(editor.roll_die(who, 20))
        still[rerolls[depth]].append((who, rerolls))
    if fresh:
        faces = joined(msg("{who} d20 [{face}]", who=who, face=rerolls[depth]) for who, rerolls in tied)
        editor.say(msg("{tied} reroll a tie", tied=series((who for who, _ in tied), most=4)), faces)
    for group in still.values():
        _reroll(editor, group, depth + 1)
