"""Ten conditions that people expect in any game, for the systems whose rule texts leave them out."""

from collections.abc import Collection
from enum import StrEnum

from msgspec.structs import replace

from bot.engine.flow.editor import FightEditor
from bot.engine.model.condition_rules import (
    ConditionModifier,
    ConditionRules,
    RuleBasis,
    Scale,
    Tick,
    TurnPhase,
)
from bot.engine.model.messages import Text, msg
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.rules import conditions

# The trait of an ability that has to be spoken.
VERBAL = "verbal"
# What Burning and Bleeding deal unless they are given a value.
DEFAULT_TICK = "1d4"


class CommonCondition(StrEnum):
    """The names that mean something in every system."""

    STUNNED = "stunned"
    POISONED = "poisoned"
    BURNING = "burning"
    BLEEDING = "bleeding"
    PRONE = "prone"
    BLINDED = "blinded"
    SLOWED = "slowed"
    ROOTED = "rooted"
    SILENCED = "silenced"
    FRIGHTENED = "frightened"


_ATTACK_DISADVANTAGE = ConditionModifier((Tag.ATTACK,), advantage=-1)
_ATTACKERS_ADVANTAGE = ConditionModifier((Tag.ATTACKED,), advantage=1)
_HALF_SPEED = ConditionModifier((Tag.SPEED,), scale=Scale.HALF)

_RULES = {
    CommonCondition.STUNNED: ConditionRules(
        "Loses their turns, cannot react, and is attacked with advantage.",
        (_ATTACKERS_ADVANTAGE,),
        forbids=(Tag.ACT, Tag.REACTION, Tag.TURN),
    ),
    CommonCondition.POISONED: ConditionRules(
        "Attacks and checks have disadvantage. Any value is poison damage as each turn starts.",
        (_ATTACK_DISADVANTAGE, ConditionModifier((Tag.CHECK,), advantage=-1)),
        ticks=(Tick(TurnPhase.START, type="poison"),),
    ),
    CommonCondition.BURNING: ConditionRules(
        f"Takes its value in fire damage, or else {DEFAULT_TICK}, as each turn starts.",
        ticks=(Tick(TurnPhase.START, DEFAULT_TICK, "fire"),),
    ),
    CommonCondition.BLEEDING: ConditionRules(
        f"Takes its value in bleed damage, or else {DEFAULT_TICK}, as each turn starts.",
        ticks=(Tick(TurnPhase.START, DEFAULT_TICK, "bleed"),),
    ),
    CommonCondition.PRONE: ConditionRules(
        "Has half speed and attacks with disadvantage, until they Stand Up. Attackers have advantage in "
        "melee, and disadvantage at range.",
        (
            _HALF_SPEED,
            _ATTACK_DISADVANTAGE,
            ConditionModifier((Tag.ATTACKED, AttackTag.MELEE), advantage=1),
            ConditionModifier((Tag.ATTACKED, AttackTag.RANGED), advantage=-1),
        ),
    ),
    CommonCondition.BLINDED: ConditionRules(
        "Attacks with disadvantage, and is attacked with advantage.",
        (_ATTACK_DISADVANTAGE, _ATTACKERS_ADVANTAGE),
    ),
    CommonCondition.SLOWED: ConditionRules("Has half speed.", (_HALF_SPEED,)),
    CommonCondition.ROOTED: ConditionRules("Cannot move.", forbids=(Tag.MOVE,)),
    CommonCondition.SILENCED: ConditionRules(
        "Cannot use magical or verbal abilities. A magical weapon still works.",
        forbids=(AttackTag.MAGIC, VERBAL),
    ),
    CommonCondition.FRIGHTENED: ConditionRules(
        "Attacks with disadvantage, and will not go nearer to what they fear.",
        (_ATTACK_DISADVANTAGE,),
        reminder=True,
    ),
}


def common_conditions(*names: CommonCondition) -> dict[str, ConditionRules]:
    """Give some of the ten for a system's table, marked as our rulings."""
    return {name: replace(_RULES[name], basis=RuleBasis.RULING) for name in names}


def end_prone(editor: FightEditor, who: Combatant, remark: Text = "") -> None:
    """Get a combatant to its feet, or refuse if it is on them."""
    if not conditions.remove(editor, who, CommonCondition.PRONE, quietly=True):
        raise Refusal(msg("{who} is not prone.", who=who))
    editor.say(msg("{who} stands up", who=who), remark)


def replaceable(own: Collection[str]) -> frozenset[str]:
    """List those of the ten that a server may define, as all are that are not among a system's own."""
    return frozenset(name for name in CommonCondition if name not in own)
