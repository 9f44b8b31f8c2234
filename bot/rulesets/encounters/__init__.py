"""Combat Encounters: flat advantage, doubled criticals, elemental traits and thirty conditions."""

from bot.engine.flow.reader import FightReader
from bot.engine.model.state import Combatant
from bot.engine.rules.ruleset import Ruleset
from bot.rulesets.common import mana
from bot.rulesets.encounters import checks, health, mounting, rulings
from bot.rulesets.encounters.abilities import EncountersAbilities
from bot.rulesets.encounters.actions import ACTIONS
from bot.rulesets.encounters.attacks import EncountersAttacks
from bot.rulesets.encounters.conditions import CONDITIONS, REPLACEABLE, SYNONYMS
from bot.rulesets.encounters.movement import EncountersMap
from bot.rulesets.encounters.sheet import SHEET
from bot.rulesets.encounters.tactics import EncountersTactics
from bot.rulesets.encounters.turns import EncountersTurns
from bot.rulesets.encounters.upkeep import EncountersConditionSet


def _numbers(reader: FightReader, who: Combatant) -> list[str]:
    return [f"AC {checks.defence(reader, who).total}", *mana.shown(who)]


ENCOUNTERS = Ruleset(
    key="encounters",
    title="Combat Encounters",
    credit="Mechanics from “Combat Encounters”, a rules chapter whose author is not named.",
    sheet=SHEET,
    turns=EncountersTurns(),
    checks=checks.EncountersChecks(),
    attacks=EncountersAttacks(),
    abilities=EncountersAbilities(),
    health=health.EncountersHealth(),
    conditions=EncountersConditionSet(CONDITIONS, SYNONYMS, REPLACEABLE),
    map=EncountersMap(),
    tactics=EncountersTactics(),
    actions=ACTIONS,
    defensive_action="Full Defense",
    likely_actions=(
        "Sustain",
        "Escape",
        "Stand",
        "Reload",
        "Pick Up",
        "Move",
        "Full Defense",
        "Dash",
        "Shift",
    ),
    house_rules=rulings.HOUSE_RULES,
    rulings=rulings.RULINGS,
    standing_orders={health.DEATH_SAVE: health.DEATH_TOPIC, mounting.HOLD_ON: mounting.MOUNT_TOPIC},
    numbers=_numbers,
)
