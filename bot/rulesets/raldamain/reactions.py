"""Attacking out of turn: what a combatant can strike back with, and offering counters and opportunities."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.abilities import strikes
from bot.engine.flow import declaring, offered_attacks
from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse, Offer
from bot.engine.model.state import Combatant
from bot.rulesets.raldamain import situations, weapons
from bot.rulesets.raldamain.state import RaldamainAttackDetails, RaldamainSituation


def ways_to_respond(reader: FightReader, who: Combatant, incoming: AttackUse) -> Iterator[AttackUse]:
    """List what a combatant could use in response to an attack on anyone, the weapon in hand first."""
    if not weapons.can_react(reader, who):
        return
    is_target = incoming.target == who.id
    response = AttackUse(
        who.id,
        incoming.attacker,
        weapons.UNARMED,
        distance=incoming.distance if is_target else None,
        situation={RaldamainSituation.SURPRISE: 0},
        system=RaldamainAttackDetails(answers_shot=is_target and weapons.is_ranged(incoming.attack)),
    )
    for attack in weapons.in_hand_first(reader, who):
        use = replace(response, attack=attack)
        if attack.benign:
            use = replace(use, target=who.id, distance=None)
        elif reader[incoming.attacker].is_hazard:
            continue
        use = declaring.with_map_situation(reader, use)
        if is_possible(reader, replace(use, attack=strikes.with_weapon(reader, who, attack))):
            yield use


def is_possible(reader: FightReader, use: AttackUse) -> bool:
    """Tell whether an attack could be made without breaking a rule, leaving aside what it costs."""
    if use.attacker == use.target and use.attack.rolls_to_hit:
        return False
    forbidden = reader.forbidding_condition(reader[use.attacker], *weapons.forbiddable_tags(use.attack))
    return not forbidden and not any(situations.obstacles(reader, use))


def counterattack(reader: FightReader, incoming: AttackUse) -> AttackUse | None:
    """Find an ordinary attack with which a defender can get at its attacker."""
    ways = ways_to_respond(reader, reader[incoming.target], incoming)
    return next((use for use in ways if weapons.is_ordinary(use.attack)), None)


def offer_counter(editor: FightEditor, incoming: AttackUse, *, undefended: bool) -> None:
    """Offer a defender its counter, if it can get at the attacker."""
    if use := counterattack(editor, incoming):
        situation = use.situation | {RaldamainSituation.UNDEFENDED: int(undefended)}
        counter = replace(use, situation=situation, offer=Offer(counter=True, distance=use.distance))
        offered_attacks.offer(editor, counter, ", who is wide open" if undefended else "")


def offer_opportunity(editor: FightEditor, holder: Combatant, mover: Combatant, *, retreat: bool) -> None:
    """Offer an attack on someone moving, with the weapon that was threatening them."""
    if editor.moves_safely(mover) or not (held := weapons.melee_weapons(editor, holder)):
        return
    weapon = (
        max(held, key=lambda attack: weapons.reach(editor, holder, attack)) if editor.fight.board else held[0]
    )
    situation: dict[str, int] = {RaldamainSituation.SURPRISE: 0, RaldamainSituation.RETREAT: int(retreat)}
    offered_attacks.offer(editor, AttackUse(holder.id, mover.id, weapon, situation=situation))
