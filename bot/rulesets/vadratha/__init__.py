"""Vadratha: d20 against AC, weapon molds, and one Resolve check at 0 HP."""

from bot.engine.flow.reader import FightReader
from bot.engine.model.messages import Text, msg
from bot.engine.model.state import Combatant
from bot.engine.rules.check_rules import CheckRules
from bot.engine.rules.ruleset import Ruleset
from bot.rulesets.vadratha import gear
from bot.rulesets.vadratha.abilities import VadrathaAbilities
from bot.rulesets.vadratha.actions import ACTIONS
from bot.rulesets.vadratha.attacks import VadrathaAttacks, armour_class
from bot.rulesets.vadratha.conditions import CONDITIONS, REPLACEABLE, VadrathaConditionSet
from bot.rulesets.vadratha.health import RESOLVE, VadrathaHealth
from bot.rulesets.vadratha.movement import VadrathaMap
from bot.rulesets.vadratha.rulings import HOUSE_RULES, RULINGS
from bot.rulesets.vadratha.sheet import SHEET
from bot.rulesets.vadratha.tactics import VadrathaTactics
from bot.rulesets.vadratha.turns import VadrathaTurns


def _numbers(reader: FightReader, who: Combatant) -> list[Text]:
    numbers: list[Text] = [msg("AC {total}", total=armour_class(reader, who).total)]
    if weapon := gear.in_hand(who):
        numbers.append(msg("{weapon} in hand", weapon=weapon))
    return numbers


VADRATHA = Ruleset(
    key="vadratha",
    title="Vadratha",
    credit="Mechanics by the authors of Vadratha (sites.google.com/view/vadratha).",
    sheet=SHEET,
    turns=VadrathaTurns(),
    checks=CheckRules(),
    attacks=VadrathaAttacks(),
    abilities=VadrathaAbilities(),
    health=VadrathaHealth(),
    conditions=VadrathaConditionSet(CONDITIONS, replaceable=REPLACEABLE),
    map=VadrathaMap(),
    tactics=VadrathaTactics(),
    actions=ACTIONS,
    defensive_action="Brace",
    likely_actions=("Escape", "Stand Up", "Use Consumable", "Move", "Brace", "Dash", "Shove", "Grapple"),
    house_rules=HOUSE_RULES,
    rulings=RULINGS,
    standing_orders={RESOLVE: RESOLVE},
    numbers=_numbers,
)
