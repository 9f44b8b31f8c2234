"""Realm of Runes: three actions a turn, unspent ones banked as reactions, on hexes."""

from bot.engine.flow.reader import FightReader
from bot.engine.model.messages import Text, msg
from bot.engine.model.state import Combatant
from bot.engine.rules.ruleset import Ruleset
from bot.rulesets.runes.abilities import RunesAbilities
from bot.rulesets.runes.actions import ACTIONS
from bot.rulesets.runes.attacks import RunesAttacks, armour_class
from bot.rulesets.runes.checks import RunesChecks
from bot.rulesets.runes.conditions import CONDITIONS, REPLACEABLE, RunesConditionSet
from bot.rulesets.runes.health import RunesHealth
from bot.rulesets.runes.mounts import mount_of
from bot.rulesets.runes.movement import RunesMap, speed
from bot.rulesets.runes.rulings import HOUSE_RULES, RULINGS
from bot.rulesets.runes.sheet import SHEET
from bot.rulesets.runes.tactics import RunesTactics
from bot.rulesets.runes.turns import RunesTurns


def _numbers(reader: FightReader, who: Combatant) -> list[Text]:
    numbers: list[Text] = [msg("AC {ac}", ac=armour_class(reader, who).total)]
    # A rider's speed is the mount's, and the mount's numbers may be secret.
    if not mount_of(reader, who):
        numbers.append(msg("Speed {speed}", speed=speed(reader, who)))
    return numbers


RUNES = Ruleset(
    key="runes",
    title="Realm of Runes",
    credit="Mechanics from “Tactical Combat in Realm of Runes” (fornaxpublishing.com).",
    sheet=SHEET,
    turns=RunesTurns(),
    checks=RunesChecks(),
    attacks=RunesAttacks(),
    abilities=RunesAbilities(),
    health=RunesHealth(),
    conditions=RunesConditionSet(CONDITIONS, replaceable=REPLACEABLE),
    map=RunesMap(),
    tactics=RunesTactics(),
    actions=ACTIONS,
    defensive_action="Reaction",
    likely_actions=("Stand Up", "Stride", "Step", "Activity", "Manipulate"),
    house_rules=HOUSE_RULES,
    rulings=RULINGS,
    numbers=_numbers,
)
