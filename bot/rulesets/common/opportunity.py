"""Whether an opportunity attack is due.

On a map the bot offers the attack. With no map it cannot tell whose reach a move leaves, so it records an
opening for each enemy, who may claim it until their own turn starts. Any other claim is the GM's to allow.
"""

from collections.abc import Callable, Container, Iterable

from bot.engine.flow import offered_attacks
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import OPPORTUNITY, AttackUse
from bot.engine.model.messages import Message, msg
from bot.engine.model.sheet import Attack
from bot.engine.model.state import Combatant, Opening


def open_to_enemies(editor: FightEditor, mover: Combatant, *, carried: Container[int] = ()) -> None:
    """With no map, let each enemy make one attack on a mover, apart from those `carried` along."""
    if editor.fight.board is None and not editor.moves_safely(mover):
        for enemy in editor.enemies_who_see(mover):
            if enemy.id not in carried:
                enemy.openings[mover.id] = Opening(1)


def offer_to_each(
    editor: FightEditor,
    enemies: Iterable[Combatant],
    mover: Combatant,
    choose_attack: Callable[[FightReader, Combatant], Attack | None],
) -> None:
    """Offer an attack on a mover to each of these enemies who has something to make it with."""
    if editor.moves_safely(mover):
        return
    # A standing order attacks at once, so every weapon is chosen before the first offer is made.
    armed = [(enemy, choose_attack(editor, enemy)) for enemy in enemies]
    for enemy, attack in armed:
        if attack:
            offered_attacks.offer(editor, AttackUse(enemy.id, mover.id, attack))


def add_opening(holder: Combatant, mover: Combatant, distance: int) -> None:
    """Give one enemy one more attack on a mover, in a system where every trigger allows its own."""
    earlier = holder.openings.get(mover.id)
    holder.openings[mover.id] = Opening(earlier.count + 1 if earlier else 1, distance)


def require_offered(editor: FightEditor, use: AttackUse) -> None:
    """Require that an opportunity attack with no opening was offered by the bot, or else is approved."""
    if not use.offer:
        editor.require_approval(msg("declare an opportunity attack"))


def claim(
    editor: FightEditor, use: AttackUse, why_not: Message, *, on_any_turn: bool = False
) -> Opening | None:
    """Require that something provoked an opportunity attack, and use up and return its opening, if any.

    `why_not` is the rule that is broken when nothing did. With `on_any_turn`, an opening can be taken on its
    holder's own turn too.
    """
    who = editor[use.attacker]
    opening = who.openings.get(use.target)
    if opening and opening.count:
        who.openings[use.target] = Opening(opening.count - 1, opening.distance)
    else:
        opening = None
    # An offer may be taken late, even once its holder's turn has come.
    if use.offer or (opening and on_any_turn):
        return opening
    if editor.on_turn(who):
        rule = "An opportunity attack is a reaction, which {who} takes outside their own turn."
        editor.add_broken_rule(msg(rule, who=who))
    if opening is None and use.situation.get(OPPORTUNITY):
        require_offered(editor, use)
    elif opening is None:
        editor.add_broken_rule(why_not)
    return opening
