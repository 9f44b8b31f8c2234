"""Raldamain: opposed rolls, counters, saved actions and lasting injuries."""

from bot.dice import Advantage
from bot.engine.arena import Arena
from bot.engine.ruleset import Ruleset
from bot.engine.state import Combatant
from bot.rulesets.parts import mana, order
from bot.rulesets.parts.synonyms import Synonyms
from bot.rulesets.raldamain import (
    blows,
    declaring,
    exchange,
    falls,
    injuries,
    movement,
    outcomes,
    reference,
    rolling,
    situation,
    statuses,
    turn,
    weapons,
    wounds,
)
from bot.rulesets.raldamain.actions import ACTIONS
from bot.rulesets.raldamain.sheet import SHEET, VITALITY


def _numbers(arena: Arena, who: Combatant) -> list[str]:
    return [f"Defense {who.sheet['defense']}", *mana.shown(who)]


RALDAMAIN = Ruleset(
    key="raldamain",
    title="Raldamain",
    credit="Mechanics by the author of Raldamain (raldamain.com).",
    sheet=SHEET,
    ground=movement.GROUND,
    actions=ACTIONS,
    conditions=statuses.CONDITIONS,
    facts=reference.FACTS,
    house_rules=reference.HOUSE_RULES,
    rules=reference.RULES,
    orders=dict.fromkeys((blows.DODGE, blows.PARRY, blows.RESIST), outcomes.DEFENCE),
    defensive_action="Defensive Position",
    advantage=lambda house: Advantage.ADDED_D6,
    arrive=turn.refresh,
    initiative=order.always_by("dex"),
    arrange=order.descending,
    start_turn=turn.start_turn,
    end_turn=turn.end_turn,
    clock=turn.clock,
    pay=turn.pay,
    affords=turn.affords,
    d20=rolling.d20,
    meets=rolling.meets,
    attacks=weapons.attacks,
    can_attack=turn.can_attack,
    declare=declaring.declare,
    resolve=exchange.resolve,
    harm=wounds.harm,
    heal=wounds.heal,
    hp_edited=wounds.hp_edited,
    derived=situation.underfoot,
    read_condition=Synonyms(statuses.ALIASES).read,
    admit=statuses.admit,
    fall=falls.fall,
    actions_left=turn.actions_left,
    numbers=_numbers,
    lasting=(VITALITY, *injuries.CONDITIONS),
)
