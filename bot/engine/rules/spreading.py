"""Sharing a group's attacks out among several targets."""

from collections import Counter
from collections.abc import Sequence

from bot.engine.abilities import targets
from bot.engine.abilities.values import NO_PROGRESS
from bot.engine.flow.reader import FightReader
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant


def spread(
    reader: FightReader, attacks: Sequence[tuple[Combatant, Attack]], named: Sequence[Combatant]
) -> dict[int, Sequence[Combatant]]:
    """Give each attacker's targets, by its id: all those named for an area, and otherwise one of them.

    The shares are as even as reach allows, and those named first take any odd attacks. If that would leave
    a target out, each is given them all, and the system says which rule that breaks.
    """
    unspread: dict[int, Sequence[Combatant]] = {who.id: named for who, _ in attacks}
    if len(attacks) == 1 or len(named) == 1:
        return unspread
    choices = {
        who.id: _within_reach(reader, who, attack, named)
        for who, attack in attacks
        if targets.most_named(reader, attack) < len(named)
    }
    most = {who.id: targets.most_named(reader, attack) for who, attack in attacks}
    chosen, shares = dict(unspread), Counter[int]()
    # Those with the least choice go first, so that the others can even things out.
    for attacker in sorted(choices, key=lambda each: len(choices[each])):
        chosen[attacker] = sorted(choices[attacker], key=lambda each: shares[each.id])[: most[attacker]]
        shares.update(each.id for each in chosen[attacker])
    attacked = {each.id for some in chosen.values() for each in some}
    return chosen if len(attacked) == len(named) else unspread


def _within_reach(
    reader: FightReader, who: Combatant, attack: Attack, named: Sequence[Combatant]
) -> Sequence[Combatant]:
    """List whom an attacker can reach. With nobody, it is left for the system to say what is in the way."""
    reader.meter.spend(5 * len(named))
    return [each for each in named if targets.in_range(reader, who, attack, each, NO_PROGRESS)] or named
