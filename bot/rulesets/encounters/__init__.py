"""Combat Encounters: flat advantage, doubled criticals, elemental traits and thirty conditions."""

from bot.dice import Advantage
from bot.engine.arena import Arena
from bot.engine.ruleset import Ruleset
from bot.engine.state import Combatant
from bot.rulesets.encounters import (
    afflictions,
    attacks,
    damage,
    dying,
    effects,
    initiative,
    mounting,
    movement,
    reference,
    rolling,
    traits,
    turn,
    upkeep,
    weapons,
)
from bot.rulesets.encounters.actions import ACTIONS
from bot.rulesets.encounters.sheet import SHEET
from bot.rulesets.parts import mana, order


def _numbers(arena: Arena, who: Combatant) -> list[str]:
    return [f"AC {rolling.defence(arena, who).total}", *mana.shown(who)]


ENCOUNTERS = Ruleset(
    key="encounters",
    title="Combat Encounters",
    credit="Mechanics from “Combat Encounters”, a rules chapter whose author is not named.",
    sheet=SHEET,
    ground=movement.GROUND,
    actions=ACTIONS,
    conditions=effects.CONDITIONS,
    facts=reference.FACTS,
    house_rules=reference.HOUSE_RULES,
    rules=reference.RULES,
    orders={dying.ROLL: dying.TOPIC, mounting.HOLD: mounting.TOPIC},
    defensive_action="Full Defense",
    advantage=lambda house: (
        Advantage.STACKED_THREE if house.get("advantage_stacks") == "yes" else Advantage.FLAT_THREE
    ),
    arrive=upkeep.arrive,
    initiative=order.always_by("dex"),
    arrange=initiative.arrange,
    together=initiative.together,
    start_turn=upkeep.start_turn,
    end_turn=upkeep.end_turn,
    clock=turn.clock,
    pay=turn.pay,
    affords=turn.affords,
    d20=rolling.d20,
    attacks=weapons.attacks,
    can_attack=attacks.can_attack,
    declare=attacks.declare,
    resolve=attacks.resolve,
    harm=damage.harm,
    heal=dying.heal,
    hp_edited=dying.hp_edited,
    derived=damage.bloodied,
    spared=lambda who, name: traits.unharmed(who, name, None),
    read_condition=effects.SYNONYMS.read,
    admit=afflictions.admit,
    reconcile=upkeep.reconcile,
    actions_left=turn.actions_left,
    numbers=_numbers,
)
