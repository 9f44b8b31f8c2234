"""Conditions and injuries: what each does, and how a new one meets those already there."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.flow.editor import FightEditor
from bot.engine.flow.reader import FightReader
from bot.engine.map import positions
from bot.engine.map.grid import Terrain
from bot.engine.model.condition_rules import (
    ConditionModifier,
    ConditionRules,
    RuleBasis,
    TurnPhase,
    with_flags,
)
from bot.engine.model.events import EventKind
from bot.engine.model.messages import msg
from bot.engine.model.state import Combatant, Condition
from bot.engine.model.system_data import expect
from bot.engine.model.tags import AttackTag, Tag
from bot.engine.model.timing import Ending
from bot.engine.rules import conditions
from bot.engine.rules.condition_set import ConditionSet
from bot.rulesets.common.conditions import CommonCondition, common_conditions, defined_as, replaceable
from bot.rulesets.raldamain.state import (
    DefenceRoll,
    Injury,
    InjurySeverity,
    RaldamainActionKind,
    RaldamainCondition,
    RaldamainTag,
)

FEARS = (RaldamainCondition.SHAKEN, RaldamainCondition.FRIGHTENED, RaldamainCondition.PANICKED)
COVERS = (RaldamainCondition.COVER, RaldamainCondition.SUPERIOR_COVER, RaldamainCondition.FULL_COVER)
# An action pays for each of these, and falling unconscious ends them.
FROM_ACTIONS = (
    RaldamainCondition.SAVED_ACTION,
    RaldamainCondition.DEFENSIVE_POSITION,
    RaldamainCondition.AIMING,
    RaldamainCondition.HIDING,
)
# By the face of a d10.
INJURY_LOCATIONS = (
    "head",
    "left arm",
    "right arm",
    *["chest"] * 3,
    *["abdomen"] * 2,
    "left leg",
    "right leg",
)
# The name of the condition for each part of the body.
INJURIES = {part: f"{part} injury" for part in INJURY_LOCATIONS}

# The phase of its bearer's next turn at which each ends, unless it is given a duration.
_ENDS_AT: dict[str, TurnPhase] = {
    RaldamainCondition.STUNNED: TurnPhase.END,
    RaldamainCondition.SURPRISED: TurnPhase.START,
    RaldamainCondition.SAVED_ACTION: TurnPhase.START,
    RaldamainCondition.DEFENSIVE_POSITION: TurnPhase.START,
}
# In characters. Dice that were added to without end would one day be too long to roll.
_LONGEST_VALUE = 100


def _advantage(*tags: str) -> ConditionModifier:
    return ConditionModifier(tags, advantage=1)


def _disadvantage(*tags: str) -> ConditionModifier:
    return ConditionModifier(tags, advantage=-1)


_AFRAID = defined_as(
    "attack disadvantage, check disadvantage",
    "Attacks and checks have disadvantage, and whoever caused the fear attacks them with advantage.",
)
_FROM_AUTHORS_PAGES: dict[str, ConditionRules] = {
    RaldamainCondition.BLEEDING: defined_as(
        "damage 1 start", "Takes its value in damage as each turn starts. A new wound adds to it."
    ),
    RaldamainCondition.BURNED: defined_as(
        "damage 1 fire start",
        "Takes its value in fire damage as each turn starts, whatever the resistance. It does not stack.",
    ),
    RaldamainCondition.BLINDED: defined_as(
        "attackers advantage, attack disadvantage with melee, speed -10",
        "Attackers have advantage, own melee attacks have disadvantage, and moves are 10 ft shorter.",
    ),
    RaldamainCondition.DEAFENED: defined_as(
        "attackers advantage, check disadvantage", "Attackers have advantage, and checks have disadvantage."
    ),
    RaldamainCondition.DESPAIRED: defined_as(
        "attackers advantage, attack disadvantage",
        "Attackers have advantage, and own attacks have disadvantage.",
    ),
    RaldamainCondition.ENTANGLED: defined_as(
        "dex disadvantage, speed -10", "DEX rolls have disadvantage, and moves are 10 ft shorter."
    ),
    RaldamainCondition.FATIGUED: defined_as(
        "str -1, dex -1, speed -10",
        "STR and DEX −1, and moves are 10 ft shorter. A second time makes it Exhausted.",
    ),
    RaldamainCondition.EXHAUSTED: defined_as(
        "str -2, dex -2, speed -15",
        "STR and DEX −2, moves are 15 ft shorter, and each action costs 2 non-lethal damage.",
    ),
    **dict.fromkeys(FEARS, _AFRAID),
    RaldamainCondition.GRAPPLED: ConditionRules(
        "Cannot move, gesture or dodge melee attacks. Own attacks and other dodges have disadvantage.",
        (_disadvantage(Tag.ATTACK), _disadvantage(DefenceRoll.DODGE, AttackTag.RANGED)),
        forbids=(Tag.MOVE, RaldamainTag.MELEE_DODGE, RaldamainTag.GESTURES),
    ),
    RaldamainCondition.INVISIBLE: ConditionRules(
        "Cannot be singled out, and dodges area attacks with advantage.", (_advantage(DefenceRoll.DODGE),)
    ),
    RaldamainCondition.NAUSEATED: ConditionRules(
        "Has no standard action.", forbids=(RaldamainActionKind.STANDARD, RaldamainActionKind.FULL_TURN)
    ),
    RaldamainCondition.PARALYZED: defined_as("no actions", "No actions or reactions, and so undefended."),
    RaldamainCondition.STUNNED: defined_as(
        "no actions", "No actions or reactions, and so undefended. It ends after one turn, or on being hit."
    ),
    RaldamainCondition.PRONE: ConditionRules(
        "Melee attacks have disadvantage, and dodging ranged ones has advantage. Stand Up is a move action.",
        (_disadvantage(Tag.ATTACK, AttackTag.MELEE), _advantage(DefenceRoll.DODGE, AttackTag.RANGED)),
    ),
    RaldamainCondition.SICKENED: ConditionRules(
        "Attacks, defences and checks have disadvantage.",
        tuple(map(_disadvantage, (Tag.ATTACK, Tag.DEFENCE, Tag.SAVE, Tag.CHECK))),
    ),
    RaldamainCondition.STAGGERED: defined_as("dex -1", "One move action fewer, and DEX −1."),
    RaldamainCondition.CONFUSED: ConditionRules(
        "Not in command of themselves: the GM says what they do.", reminder=True
    ),
    RaldamainCondition.FASCINATED: ConditionRules(
        "Absorbed by something, as the GM rules. Damage ends it.", reminder=True
    ),
    RaldamainCondition.UNCONSCIOUS: defined_as("no actions", "Out of the fight, and undefended.", out=True),
    RaldamainCondition.DYING: ConditionRules(
        "Loses 1 HP as each turn starts. At minus CON, a GM is asked to confirm the death.", out=True
    ),
    RaldamainCondition.DEFENSIVE_POSITION: ConditionRules(
        "Defence rolls have advantage.", (_advantage(Tag.DEFENCE),)
    ),
}

# The summaries of the conditions that can also be declared as the situation of one attack.
AS_SITUATIONS: dict[str, str] = {
    RaldamainCondition.COVER: "Behind an obstacle: +1d6 to Dodge, and able to Hide.",
    RaldamainCondition.SUPERIOR_COVER: "Covered but for a small opening: +2d6 to Dodge.",
    RaldamainCondition.FULL_COVER: "Covered with no opening, and so safe from attack.",
    RaldamainCondition.FLANKED: (
        "Beset from opposite sides: attackers gain 1d6, and retreating from them provokes nothing."
    ),
    RaldamainCondition.CONCEALED: (
        "Hard to see: +1d6 to defend for each full 15 ft away. No shot finds them beyond 60 ft."
    ),
    RaldamainCondition.GREATER_CONCEALMENT: "Concealed so deeply that no shot finds them beyond 15 ft.",
    RaldamainCondition.BRIGHT_LIGHT: "Lit up or drawing attention, so concealment gives them nothing.",
    RaldamainCondition.DIFFICULT_TERRAIN: (
        "On bad ground: DEX defences and saves have disadvantage; moving costs 10 ft more."
    ),
}
# What else people call a condition, or the situation of the same name.
SYNONYMS: dict[str, tuple[str, ...]] = {
    RaldamainCondition.COVER: ("in cover", "behind cover", "half cover", "partial cover"),
    RaldamainCondition.FULL_COVER: ("total cover",),
    RaldamainCondition.FLANKED: ("flanking", "flank"),
    RaldamainCondition.CONCEALED: ("concealment", "fog", "darkness"),
    RaldamainCondition.GREATER_CONCEALMENT: ("heavy fog", "magical darkness"),
    RaldamainCondition.BRIGHT_LIGHT: ("torch",),
    RaldamainCondition.DIFFICULT_TERRAIN: ("difficult", "rough terrain"),
    RaldamainCondition.PARALYZED: ("paralysed",),
    RaldamainCondition.BURNED: (CommonCondition.BURNING,),
    RaldamainCondition.SURPRISED: ("surprise",),
}

_INJURY = ConditionRules(
    "A lasting injury: value 1 is mild, 2 medium and 3 severe. The table decides what it hinders.",
    basis=RuleBasis.AUTHOR,
)
_TABLE: dict[str, ConditionRules] = {
    **{name: replace(rules, basis=RuleBasis.AUTHOR) for name, rules in _FROM_AUTHORS_PAGES.items()},
    **{name: ConditionRules(summary) for name, summary in AS_SITUATIONS.items()},
    RaldamainCondition.DIFFICULT_TERRAIN: ConditionRules(
        AS_SITUATIONS[RaldamainCondition.DIFFICULT_TERRAIN], (_disadvantage(Tag.SAVE, "dex"),)
    ),
    RaldamainCondition.SAVED_ACTION: ConditionRules(
        "Can take a standard action at any moment, even ahead of an attack."
    ),
    RaldamainCondition.SURPRISED: ConditionRules(
        "Caught unawares, and undefended until their turn starts.", basis=RuleBasis.RULING
    ),
    RaldamainCondition.AIMING: ConditionRules(
        "Each move action spent aiming cancels a concealment die on the next attack.", basis=RuleBasis.RULING
    ),
    RaldamainCondition.HIDING: ConditionRules(
        "The next attack is a surprise, if the GM agrees. Attacking, moving or being hit ends it.",
        basis=RuleBasis.RULING,
    ),
    **dict.fromkeys(INJURIES.values(), _INJURY),
    **common_conditions(
        CommonCondition.POISONED, CommonCondition.SLOWED, CommonCondition.ROOTED, CommonCondition.SILENCED
    ),
}
REPLACEABLE = replaceable(_FROM_AUTHORS_PAGES)
# A combatant “has” these, and “is” the others.
_NOUNS = (
    *COVERS,
    *INJURIES.values(),
    RaldamainCondition.GREATER_CONCEALMENT,
    RaldamainCondition.BRIGHT_LIGHT,
    RaldamainCondition.DIFFICULT_TERRAIN,
    RaldamainCondition.SAVED_ACTION,
    RaldamainCondition.DEFENSIVE_POSITION,
)
CONDITIONS = with_flags(
    {name: replace(rules, noun=name in _NOUNS) for name, rules in _TABLE.items()},
    counted=(RaldamainCondition.AIMING, *INJURIES.values()),
    earned=FROM_ACTIONS,
)


class RaldamainConditionSet(ConditionSet):
    """Some conditions stack or worsen, and some end by themselves."""

    def derived(self, reader: FightReader, who: Combatant) -> Sequence[str]:
        """Give Difficult Terrain to whoever stands on some on the map."""
        if who.cell is not None and positions.terrain_under(reader, who) is Terrain.DIFFICULT:
            return (RaldamainCondition.DIFFICULT_TERRAIN,)
        return ()

    def adjust_new(self, editor: FightEditor, who: Combatant, new: Condition) -> Condition:
        """Stack what stacks, and give a duration to what ends by itself."""
        old = conditions.find_stored(who, new.name)
        if new.name in INJURIES.values():
            return _injury(editor, who, old, new)
        ending = new.ending or Ending()
        if new.name in (RaldamainCondition.BLEEDING, RaldamainCondition.AIMING) and not ending.stacks:
            value = new.value or "1"
            return replace(new, value=_add_values(old.value, value) if old else value)
        fatigued_again = new.name == RaldamainCondition.FATIGUED and (
            old or editor.has(who, RaldamainCondition.EXHAUSTED)
        )
        if fatigued_again or new.name == RaldamainCondition.EXHAUSTED:
            conditions.remove(editor, who, RaldamainCondition.FATIGUED, quietly=True)
            return replace(new, name=RaldamainCondition.EXHAUSTED)
        if new.duration or ending.until_saved or ending.until or new.name not in _ENDS_AT:
            return new
        if new.name == RaldamainCondition.STUNNED and new.source is None:
            return replace(new, duration=conditions.whole_rounds(editor, who, 1))
        return replace(new, duration=conditions.until_phase(editor, who, _ENDS_AT[new.name], 1))


def _injury(editor: FightEditor, who: Combatant, old: Condition | None, new: Condition) -> Condition:
    """Make the injury that a part is left with. A repeat is a step worse than the worse of the two."""
    steps = max(new.number, InjurySeverity.MILD)
    if old:
        steps = max(steps, expect(old.system, Injury).severity) + 1
    if steps > InjurySeverity.SEVERE:
        message = msg("The {injury} of {who} goes beyond severe", injury=new.name, who=who)
        editor.say(message, "The GM decides what that means.", EventKind.DOWN)
    severity = InjurySeverity(min(steps, InjurySeverity.SEVERE))
    return Condition(new.name, detail=severity.name.lower(), system=Injury(severity))


def _add_values(one: str, other: str) -> str:
    if one.isdecimal() and other.isdecimal():
        return str(int(one) + int(other))
    return f"{one}+{other}" if len(one + other) < _LONGEST_VALUE else one
