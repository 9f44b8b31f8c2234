"""Rolling a d20 under each kind of advantage, with every die and modifier labelled."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.dice import FLAT_ADVANTAGE, Advantage, net_advantage
from bot.dice.formulas import MAX_DICE
from bot.engine.flow.editor import FightEditor
from bot.engine.model.messages import Text, joined, msg
from bot.engine.model.rolls import Roll, RollModifier, add_modifiers
from bot.engine.model.state import Combatant


def roll(editor: FightEditor, who: Combatant, modifiers: Sequence[RollModifier], rule: Advantage) -> Roll:
    """Roll a d20, and whatever other dice its advantage or disadvantage brings."""
    face = editor.roll_die(who, 20)
    net = net_advantage([each.advantage for each in modifiers], rule)
    if rule is Advantage.ADDED_D6:
        return _with_added_d6(editor, who, face, modifiers, net)
    if rule is Advantage.BEST_OF_TWO and net:
        return _best_of_two(face, editor.roll_die(who, 20), modifiers, net)
    return total(face, modifiers, rule)


def total(face: int, modifiers: Sequence[RollModifier], rule: Advantage) -> Roll:
    """Add modifiers to one face, where advantage is a flat number or has cancelled out."""
    shown: Text = msg("d20 [{face}]", face=face)
    if not any(each.advantage for each in modifiers):
        return add_modifiers(face, shown, modifiers, face)
    helping, hindering = _sources(modifiers, 1), _sources(modifiers, -1)
    net = net_advantage([each.advantage for each in modifiers], rule)
    if net:
        winners, losers = (helping, hindering) if net > 0 else (hindering, helping)
        why = _labels(winners)
        if losers:
            why = msg("{winners}, less {losers}", winners=why, losers=_labels(losers))
        label = msg("advantage ({why})", why=why) if net > 0 else msg("disadvantage ({why})", why=why)
        modifiers = [*modifiers, RollModifier(label, FLAT_ADVANTAGE * net)]
    elif helping:
        shown = _noting_cancellation(shown, helping, hindering)
    return add_modifiers(face, shown, modifiers, face)


def _sources(modifiers: Sequence[RollModifier], sign: int) -> list[RollModifier]:
    """List the modifiers that give advantage, or with -1 disadvantage."""
    return [each for each in modifiers if sign * each.advantage > 0]


def _labels(modifiers: Iterable[RollModifier]) -> Text:
    return joined(each.label for each in modifiers)


def _noting_cancellation(
    shown: Text, helping: Iterable[RollModifier], hindering: Iterable[RollModifier]
) -> Text:
    template = "{roll} ({helping} cancels {hindering})"
    return msg(template, roll=shown, helping=_labels(helping), hindering=_labels(hindering))


def _best_of_two(first: int, second: int, modifiers: Sequence[RollModifier], net: int) -> Roll:
    if net > 0:
        kept, template = max(first, second), "2d20 [{first}, {second}] keep {kept} (advantage: {why})"
    else:
        kept, template = min(first, second), "2d20 [{first}, {second}] keep {kept} (disadvantage: {why})"
    shown = msg(template, first=first, second=second, kept=kept, why=_labels(_sources(modifiers, net)))
    return add_modifiers(kept, shown, modifiers, kept)


def _with_added_d6(
    editor: FightEditor, who: Combatant, face: int, modifiers: Sequence[RollModifier], net: int
) -> Roll:
    """Add or take away the d6s that are left once advantage and disadvantage have cancelled die for die."""
    # One entry for each die, holding the place of the modifier that brings it.
    helping = [at for at, each in enumerate(modifiers) for _ in range(each.advantage)]
    hindering = [at for at, each in enumerate(modifiers) for _ in range(-each.advantage)]
    cancelled = min(len(helping), len(hindering))
    so_far, shown = face, [msg("d20 [{face}]", face=face)]
    for at, count in Counter((helping[cancelled:] + hindering[cancelled:])[:MAX_DICE]).items():
        faces = [editor.roll_die(who, 6) for _ in range(count)]
        so_far += sum(faces) if net > 0 else -sum(faces)
        dice = f"{count if count > 1 else ''}d6 {faces}"
        template = "+ {dice} {label}" if net > 0 else "− {dice} {label}"
        shown.append(msg(template, dice=dice, label=modifiers[at].label))
    result = add_modifiers(so_far, joined(shown, " "), modifiers, face)
    if not cancelled:
        return result
    one, other = ([modifiers[at] for at in dict.fromkeys(side[:cancelled])] for side in (helping, hindering))
    return result._replace(breakdown=_noting_cancellation(result.breakdown, one, other))
