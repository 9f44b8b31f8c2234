"""The table of conditions. Dead, the thirtieth, is common to every system."""

from bot.engine.model.condition_rules import (
    ConditionModifier,
    ConditionRules,
    RuleBasis,
    Scale,
    Tick,
    TurnPhase,
    with_flags,
)
from bot.engine.model.tags import Tag
from bot.rulesets.common.conditions import CommonCondition, common_conditions, replaceable
from bot.rulesets.encounters.state import (
    EncountersActionKind,
    EncountersCondition,
    EncountersTag,
    EncountersTrait,
    Skill,
)

_ATTACKED_WITH_ADVANTAGE = ConditionModifier((Tag.ATTACKED,), advantage=1)
_ATTACKS_WITH_DISADVANTAGE = ConditionModifier((Tag.ATTACK,), advantage=-1)
_HALF_SPEED = ConditionModifier((Tag.SPEED,), scale=Scale.HALF)
_HELPLESS = (Tag.ACT, Tag.TURN)

# The conditions that the rule text lists.
WRITTEN: dict[str, ConditionRules] = {
    EncountersCondition.BURNED: ConditionRules(
        "Takes fire damage as each turn starts. Drop Prone, Douse or becoming Wet puts it out.",
        ticks=(Tick(TurnPhase.START, "1d4", "fire"),),
    ),
    EncountersCondition.FROZEN: ConditionRules(
        "Held fast in ice, doing nothing. A slashing or bludgeoning blow is critical, and frees them.",
        forbids=_HELPLESS,
    ),
    EncountersCondition.MUDDIED: ConditionRules(
        "Has one action a turn, and gains nothing from being Invisible. Douse cleans it off."
    ),
    EncountersCondition.WINDSWEPT: ConditionRules(
        "Deafened and Silenced, with half the movement.",
        (_HALF_SPEED,),
        implies=(EncountersCondition.DEAFENED, EncountersCondition.SILENCED),
    ),
    EncountersCondition.BLINDED: ConditionRules(
        "Fails Sight checks. Attacks with disadvantage, and is attacked with advantage.",
        (_ATTACKS_WITH_DISADVANTAGE, _ATTACKED_WITH_ADVANTAGE),
        forbids=(Skill.SIGHT,),
        basis=RuleBasis.RULING,
    ),
    EncountersCondition.BLOODIED: ConditionRules("At half HP or less, and it shows."),
    EncountersCondition.CHARMED: ConditionRules(
        "Will not act against the charmer, and turns on the charmer's enemies.", reminder=True
    ),
    EncountersCondition.DERANGED: ConditionRules(
        "Must attack the nearest creature, ally or enemy.", reminder=True
    ),
    EncountersCondition.DIZZIED: ConditionRules(
        "Has one action a turn and no Reaction, and drops a sustained spell.", forbids=(Tag.REACTION,)
    ),
    EncountersCondition.DROWNING: ConditionRules(
        "Deafened, Silenced and Suffocating. Rolls Endurance each turn, and can only struggle towards air.",
        forbids=(
            Tag.ATTACK,
            EncountersTag.ABILITY,
            EncountersActionKind.MINOR,
            EncountersTag.FULL_DEFENSE,
            EncountersTag.HELP,
            EncountersTag.RELOAD,
        ),
        implies=(EncountersCondition.DEAFENED, EncountersCondition.SILENCED, EncountersCondition.SUFFOCATING),
    ),
    EncountersCondition.DEAFENED: ConditionRules(
        "Fails Hearing checks, and gains nothing from verbal aid.", forbids=(Skill.HEARING,)
    ),
    EncountersCondition.DYING: ConditionRules(
        "Out of the fight and facing Death Saves, until healed.",
        forbids=(Tag.ACT,),
        out=True,
        basis=RuleBasis.RULING,
    ),
    EncountersCondition.ENRAGED: ConditionRules(
        "Has disadvantage to hit anyone but the source of the rage.", taunts=True
    ),
    EncountersCondition.FLANKED: ConditionRules(
        "Attacks with disadvantage, and cannot use Full Defense.",
        (_ATTACKS_WITH_DISADVANTAGE,),
        (EncountersTag.FULL_DEFENSE,),
    ),
    EncountersCondition.FRIGHTENED: ConditionRules(
        "Must spend all movement fleeing the source, or until out of its sight.", reminder=True
    ),
    EncountersCondition.GRAPPLED: ConditionRules(
        "Cannot take movement actions, and is attacked, tripped and disarmed with advantage.",
        (_ATTACKED_WITH_ADVANTAGE,),
        forbids=(Tag.MOVE,),
    ),
    EncountersCondition.LACERATED: ConditionRules(
        "Bleeds as each turn starts, for the average of the die that cut them.",
        ticks=(Tick(TurnPhase.START),),
    ),
    EncountersCondition.MOUNTED: ConditionRules(
        "A much smaller creature is climbing on them. Shake Off or a hit may dislodge it."
    ),
    EncountersCondition.POISONED: ConditionRules(
        "Takes the average of the poison's die as each turn starts, with any other effect of that poison.",
        ticks=(Tick(TurnPhase.START, type="poison"),),
    ),
    EncountersCondition.PRONE: ConditionRules(
        "Attacks and escapes with disadvantage, and is attacked with advantage. Stand takes half a move.",
        (
            _ATTACKS_WITH_DISADVANTAGE,
            _ATTACKED_WITH_ADVANTAGE,
            ConditionModifier((EncountersTag.ESCAPE,), advantage=-1),
        ),
    ),
    EncountersCondition.REND: ConditionRules(
        "Their AC drops by the armour bonus on their sheet, or by the value given."
    ),
    EncountersCondition.SILENCED: ConditionRules(
        "Cannot use verbal spells or abilities, speak or use telepathy.", forbids=(EncountersTrait.VERBAL,)
    ),
    EncountersCondition.SLEEPING: ConditionRules(
        "Cannot act, and is attacked with advantage. Damage wakes them.",
        (_ATTACKED_WITH_ADVANTAGE,),
        _HELPLESS,
        basis=RuleBasis.RULING,
    ),
    EncountersCondition.SLOWED: ConditionRules(
        "Has half the movement, and cannot Dash.", (_HALF_SPEED,), forbids=(EncountersTag.DASH,)
    ),
    EncountersCondition.STUNNED: ConditionRules(
        "Cannot act or flank, and is attacked with advantage. A flier falls.",
        (_ATTACKED_WITH_ADVANTAGE,),
        _HELPLESS,
    ),
    EncountersCondition.SUFFOCATING: ConditionRules(
        "Once out of breath, rolls Endurance each turn or falls asleep."
    ),
    EncountersCondition.SURPRISED: ConditionRules(
        "Until their next turn starts: cannot act or flank, and is attacked with advantage.",
        (_ATTACKED_WITH_ADVANTAGE,),
        forbids=(Tag.ACT,),
    ),
    EncountersCondition.WEAKENED: ConditionRules(
        "Their attacks and spells deal half damage. Ongoing damage is unchanged.",
        (ConditionModifier((Tag.DAMAGE,), scale=Scale.HALF),),
    ),
    EncountersCondition.WET: ConditionRules(
        "Has Weakness to lightning unless immune to it, and gains nothing from being Invisible."
    ),
}

# Those that keep track of an action or a ruling.
_ADDED: dict[str, ConditionRules] = {
    EncountersCondition.FULL_DEFENSE: ConditionRules(
        "Behind a raised shield, for +3 AC.", (ConditionModifier((Tag.DEFENCE, EncountersTag.AC), flat=3),)
    ),
    EncountersCondition.HELPED: ConditionRules(
        "Has advantage on their next attack or check.",
        (ConditionModifier((Tag.ATTACK,), advantage=1), ConditionModifier((Tag.CHECK,), advantage=1)),
        basis=RuleBasis.RULING,
    ),
    EncountersCondition.SUSTAINING: ConditionRules(
        "The spell ends unless you Sustain it each turn.", reminder=True
    ),
    EncountersCondition.MOUNTING: ConditionRules("Clinging to a larger creature. Moving on it costs double."),
    EncountersCondition.THRASHING: ConditionRules(
        "Fighting to dislodge those climbing on it, who attack with disadvantage."
    ),
    EncountersCondition.DISARMED: ConditionRules(
        "Has dropped a weapon. Pick Up takes a Minor Action.", basis=RuleBasis.RULING
    ),
    EncountersCondition.INVISIBLE: ConditionRules(
        "Attacks with advantage and is attacked with disadvantage, unless Muddied or Wet.",
        (ConditionModifier((Tag.ATTACK,), advantage=1), ConditionModifier((Tag.ATTACKED,), advantage=-1)),
        basis=RuleBasis.RULING,
    ),
    EncountersCondition.STABLE: ConditionRules(
        "Out of the fight until healed, with no more Death Saves.",
        forbids=(Tag.ACT,),
        out=True,
        basis=RuleBasis.RULING,
    ),
}
REPLACEABLE = replaceable(WRITTEN)
CONDITIONS = with_flags(
    WRITTEN | _ADDED | common_conditions(CommonCondition.ROOTED),
    counted=(EncountersCondition.REND, EncountersCondition.DROWNING, EncountersCondition.SUFFOCATING),
    earned=(
        EncountersCondition.FULL_DEFENSE,
        EncountersCondition.HELPED,
        EncountersCondition.MOUNTING,
        EncountersCondition.MOUNTED,
    ),
)

SYNONYMS: dict[str, tuple[str, ...]] = {
    EncountersCondition.BURNED: ("burn", "burning", "burnt", "on fire"),
    EncountersCondition.FROZEN: ("freeze",),
    EncountersCondition.MUDDIED: ("muddy",),
    EncountersCondition.BLINDED: ("blind",),
    EncountersCondition.CHARMED: ("charm",),
    EncountersCondition.DIZZIED: ("dizzy",),
    EncountersCondition.DEAFENED: ("deaf",),
    EncountersCondition.FRIGHTENED: ("afraid", "fear", "scared"),
    EncountersCondition.GRAPPLED: ("grapple", "grabbed"),
    EncountersCondition.LACERATED: ("bleed", "bleeding", "laceration"),
    EncountersCondition.POISONED: ("poison",),
    EncountersCondition.REND: ("rended", "rent"),
    EncountersCondition.SILENCED: ("silence",),
    EncountersCondition.SLEEPING: ("asleep", "sleep"),
    EncountersCondition.SLOWED: ("slow",),
    EncountersCondition.STUNNED: ("stun",),
    EncountersCondition.SURPRISED: ("surprise",),
    EncountersCondition.WEAKENED: ("weaken",),
    EncountersCondition.WET: ("drenched", "soaked"),
    EncountersCondition.FULL_DEFENSE: ("full defence",),
}
