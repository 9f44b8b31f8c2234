"""Vadratha: d20 against AC, weapon molds, and one Resolve check at 0 HP."""

from bot.dice import Advantage
from bot.engine.arena import Arena
from bot.engine.ruleset import Ruleset
from bot.engine.state import Combatant
from bot.engine.text import typed
from bot.rulesets.parts import order
from bot.rulesets.parts.rolling import best_of_two
from bot.rulesets.vadratha import attacks, downed, gear, grappling, movement, reference, turn
from bot.rulesets.vadratha.actions import ACTIONS
from bot.rulesets.vadratha.sheet import SHEET


def _numbers(arena: Arena, who: Combatant) -> list[str]:
    held = gear.in_hand(who)
    return [
        f"AC {attacks.armour_class(arena, who).total}",
        *([f"{typed(held.name)} in hand"] if held else []),
    ]


VADRATHA = Ruleset(
    key="vadratha",
    title="Vadratha",
    credit="Mechanics by the authors of Vadratha (sites.google.com/view/vadratha).",
    sheet=SHEET,
    ground=movement.GROUND,
    actions=ACTIONS,
    conditions=reference.CONDITIONS,
    facts=reference.FACTS,
    house_rules=reference.HOUSE_RULES,
    rules=reference.RULES,
    orders={downed.RESOLVE: downed.RESOLVE},
    defensive_action="Brace",
    advantage=lambda house: Advantage.BEST_OF_TWO,
    arrive=turn.refresh,
    initiative=order.always_by("agi"),
    arrange=order.descending,
    start_turn=turn.start_turn,
    end_turn=turn.end_turn,
    clock=turn.clock,
    pay=turn.pay,
    affords=turn.affords,
    d20=best_of_two,
    attacks=attacks.attacks,
    can_attack=attacks.can_attack,
    stat_choices=attacks.stat_choices,
    declare=attacks.declare,
    resolve=attacks.resolve,
    harm=downed.harm,
    heal=downed.heal,
    hp_edited=downed.hp_edited,
    admit=downed.admit,
    reconcile=grappling.reconcile,
    actions_left=turn.actions_left,
    numbers=_numbers,
    lasting=(downed.DOWNINGS,),
)
