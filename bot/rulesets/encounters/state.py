"""The system's vocabulary, and what it keeps on combatants, conditions and attack rolls.

The values of these enums and the fields of these structs are part of the stored format.
"""

from enum import StrEnum

import msgspec
from msgspec import Struct

from bot.engine.model.state import Combatant, Condition
from bot.engine.model.system_data import SystemData, expect

# The feet across one cell of the map, which is also the usual reach.
FEET_PER_CELL = 5


class EncountersCondition(StrEnum):
    """The name of a condition."""

    BLINDED = "blinded"
    BLOODIED = "bloodied"
    BURNED = "burned"
    CHARMED = "charmed"
    DEAFENED = "deafened"
    DERANGED = "deranged"
    DISARMED = "disarmed"
    DIZZIED = "dizzied"
    DROWNING = "drowning"
    DYING = "dying"
    ENRAGED = "enraged"
    FLANKED = "flanked"
    FRIGHTENED = "frightened"
    FROZEN = "frozen"
    FULL_DEFENSE = "full defense"
    GRAPPLED = "grappled"
    HELPED = "helped"
    INVISIBLE = "invisible"
    LACERATED = "lacerated"
    MOUNTED = "mounted"
    MOUNTING = "mounting"
    MUDDIED = "muddied"
    POISONED = "poisoned"
    PRONE = "prone"
    REND = "rend"
    SILENCED = "silenced"
    SLEEPING = "sleeping"
    SLOWED = "slowed"
    STABLE = "stable"
    STUNNED = "stunned"
    SUFFOCATING = "suffocating"
    SURPRISED = "surprised"
    SUSTAINING = "sustaining"
    THRASHING = "thrashing"
    WEAKENED = "weakened"
    WET = "wet"
    WINDSWEPT = "windswept"


class EncountersActionKind(StrEnum):
    """One of the four actions that a turn gives."""

    STANDARD = "standard"
    MINOR = "minor"
    MOVE = "move"
    REACTION = "reaction"


STANDARD = {EncountersActionKind.STANDARD.value: 1}
MINOR = {EncountersActionKind.MINOR.value: 1}
MOVE = {EncountersActionKind.MOVE.value: 1}
REACTION = {EncountersActionKind.REACTION.value: 1}
# The cost of something done on one's own turn that takes no action, or takes only feet of movement.
NO_ACTION: dict[str, int] = {}


class EncountersTag(StrEnum):
    """A kind of roll or action that a condition can pick out, beside those in the engine's `Tag`."""

    AC = "ac"
    ABILITY = "ability"
    SPELL = "spell"
    # An action can be forbidden by its name.
    DASH = "dash"
    ESCAPE = "escape"
    FULL_DEFENSE = "full defense"
    HELP = "help"
    RELOAD = "reload"
    STAY_MOUNTED = "stay mounted"
    SUSTAIN = "sustain"


class EncountersSituation(StrEnum):
    """Something that an attack's `situation` option can declare, beside those that the engine knows."""

    FLANKED = "flanked"
    SURPRISE = "surprise"
    OFF_HAND = "offhand"
    # Nobody can declare this one: an ability strikes with a weapon that needs reloading.
    UNLOADED = "unloaded"


class EncountersTrait(StrEnum):
    """A keyword on a weapon or an ability."""

    MELEE = "melee"
    RANGED = "ranged"
    REACH = "reach"
    CRIT = "crit"
    MP = "mp"
    SPELL = "spell"
    MINOR = "minor"
    OFF_HAND = "offhand"
    RELOAD = "reload"
    SUSTAIN = "sustain"
    REACTION = "reaction"
    FREE = "free"
    VERBAL = "verbal"
    GESTURES = "gestures"
    AREA = "area"
    NATURAL = "natural"
    VS_FORTITUDE = "vs fortitude"
    VS_REFLEX = "vs reflex"
    VS_WILL = "vs will"
    IGNORES_IMMUNITY = "ignores immunity"


class CreatureTrait(StrEnum):
    """How a creature takes one damage type or condition. Its sheet says so as in `resist fire`."""

    RESISTANCE = "resist"
    WEAKNESS = "weak"
    IMMUNITY = "immune"
    ABSORPTION = "absorb"


class Skill(StrEnum):
    """A check that has a bonus of its own on the sheet."""

    ACROBATICS = "acrobatics"
    CLIMBING = "climbing"
    JUMPING = "jumping"
    ENDURANCE = "endurance"
    SIGHT = "sight"
    HEARING = "hearing"


class EncountersMoveKind(StrEnum):
    """A way to move other than walking."""

    SHIFT = "shift"
    DASH = "dash"
    TUMBLE = "tumble"
    CLIMB = "climb"
    JUMP = "jump"


SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")


class ThisTurn(Struct, omit_defaults=True):
    """What a combatant has done since its turn last started."""

    # It has taken a Standard, Minor or Move Action.
    acted: bool = False
    # The Move Action and Dash each grant its speed in feet.
    speeds_granted: int = 0
    feet_spent: int = 0
    moved: bool = False
    shifted: bool = False
    sustained: bool = False
    # The GM has yet to say whether its Tumble, Climb or Jump passed.
    awaiting_ruling: bool = False
    # For each attack that it has made, by id: whether that was from the off hand.
    from_off_hand: dict[int, bool] = {}


class EncountersCombatant(SystemData, Struct, tag="encounters combatant", omit_defaults=True):
    """What this system keeps track of for one combatant."""

    # Its place round the table, counted from 1 in order of joining.
    seat: int = 0
    # Its initiative when it was last put in order, which shows whether a GM has edited that since.
    ordered_by: int | None = None
    # The ids of the attack that it last rolled, and of the weapons that need a Reload.
    last_used: int | None = None
    unloaded: list[int] = []
    turn: ThisTurn = msgspec.field(default_factory=ThisTurn)


def state_of(who: Combatant) -> EncountersCombatant:
    """Give this system's state for a combatant, to read or to change in place."""
    return expect(who.system, EncountersCombatant)


def this_turn(who: Combatant) -> ThisTurn:
    """Give what a combatant has done this turn, to read or to change."""
    return expect(who.system, EncountersCombatant).turn


class EncountersConditionDetails(
    SystemData, Struct, frozen=True, tag="encounters condition", omit_defaults=True
):
    """What this system keeps track of for one condition."""

    # Its side effects have yet to be applied. They wait so that the condition is announced first.
    is_new: bool = False
    # It lasts only while the spell that brought it is sustained.
    sustained: bool = False
    # Flanked: the map put it on, and so may take it off.
    from_map: bool = False
    # Disarmed: the ids of the weapons on the ground.
    dropped: tuple[int, ...] = ()
    # Dying: the Death Saves so far.
    passed: int = 0
    failed: int = 0
    # Drowning: an Endurance check has been failed.
    out_of_breath: bool = False


_NO_DETAILS = EncountersConditionDetails()


def condition_details(condition: Condition | None) -> EncountersConditionDetails:
    """Give what is kept for a condition, which for most is nothing."""
    if condition is None or condition.system is None:
        return _NO_DETAILS
    return expect(condition.system, EncountersConditionDetails)


def set_condition_details(condition: Condition, details: EncountersConditionDetails) -> None:
    """Replace what is kept for a condition. Blank details are stored as None, as the engine expects."""
    condition.system = None if details == _NO_DETAILS else details


class WeaknessFound(SystemData, Struct, frozen=True, tag="encounters weakness", omit_defaults=True):
    """Carried by an attack roll whose target has a Weakness to the attack."""

    # The damage type or condition.
    to: str
    # It comes of being Wet, which everyone can see, unlike an NPC's own traits.
    from_wet: bool = False
