"""What Vadratha stores in a fight, and the words that it stores it under."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from bot.engine.flow.reader import FightReader
from bot.engine.model.attacks import AttackUse
from bot.engine.model.state import Combatant
from bot.engine.model.system_data import SystemData, expect

# Takes the place of a weapon's id. No attack has it.
NO_WEAPON = 0


class VadrathaActionKind(StrEnum):
    """What a turn gives to spend."""

    MAIN = "main"
    BONUS = "bonus"
    FREE = "free"
    REACTION = "reaction"
    # The Movement Action is counted in blocks, so that it can be split.
    BLOCKS = "blocks"
    # The blocks that a Leap adds to the next move on a map.
    LEAP = "leap"


class VadrathaCondition(StrEnum):
    """The conditions that the rules put on and take off."""

    BRACED = "braced"
    SHIELDED = "shielded"
    HOLDING = "holding"
    GRAPPLED = "grappled"
    GRAPPLING = "grappling"
    DOWNED = "downed"
    STABLE = "stable"
    UNSTABLE = "unstable"


WAYS_TO_BE_DOWN = (VadrathaCondition.DOWNED, VadrathaCondition.STABLE, VadrathaCondition.UNSTABLE)


class VadrathaTag(StrEnum):
    """What a condition can forbid, beside the tags of every system."""

    LEAP = "leap"
    USE_CONSUMABLE = "use consumable"


class VadrathaTrait(StrEnum):
    """The words that an attack can carry, beside its mold."""

    MELEE = "melee"
    RANGED = "ranged"
    THROWN = "thrown"
    MAGICAL = "magical"
    GESTURES = "gestures"
    VERBAL = "verbal"
    AREA = "area"
    BONUS = "bonus"
    FREE = "free"
    REACTION = "reaction"


class VadrathaSituation(StrEnum):
    """What an attack can declare, beside the situations of every system."""

    MOVED = "moved"


class VadrathaCombatant(SystemData, Struct, frozen=True, tag="vadratha combatant", omit_defaults=True):
    """What the rules remember about a combatant."""

    # The id of the weapon last swapped to, or NO_WEAPON for empty hands. None until the first swap.
    weapon: int | None = None
    # The stat last named for an attack that offers a choice.
    chosen_stat: str = ""

    # The rest start afresh with each of the combatant's turns.
    blocks_moved: int = 0
    # After a shot, the most blocks that it may move in the whole turn.
    movement_limit: int | None = None
    # A held Dash or Leap lets it move outside its turn.
    may_move_off_turn: bool = False
    # The Reaction from before this turn has been spent. Until it is, it pays for an offer taken late.
    earlier_reaction_spent: bool = False
    # While stable, it has done its one thing for the round.
    acted_while_stable: bool = False
    # The Movement Actions that it has been given, each of which a change of speed lengthens or shortens.
    movement_actions: int = 1


class HeldActions(SystemData, Struct, frozen=True, tag="vadratha held actions"):
    """On Holding: the kinds of action that wait for their trigger."""

    kinds: tuple[VadrathaActionKind, ...]


class WonGrapple(SystemData, Struct, frozen=True, tag="vadratha grapple"):
    """On Grappled and Grappling: it came from the Grapple action, and so ends when its other end does."""


class VadrathaAttackDetails(SystemData, Struct, frozen=True, tag="vadratha attack", omit_defaults=True):
    """What is recorded when an attack is declared, for its later stages to read."""

    # The target's own move provoked it, so it reaches them even if they have fled.
    provoked: bool = False
    stopped_by_shield: bool = False


_DEFAULT_STATE = VadrathaCombatant()
_NO_ATTACK_DETAILS = VadrathaAttackDetails()


def state_of(who: Combatant) -> VadrathaCombatant:
    """Give this system's state for a combatant. Change it with `update_state`."""
    return _DEFAULT_STATE if who.system is None else expect(who.system, VadrathaCombatant)


def set_state(who: Combatant, state: VadrathaCombatant) -> None:
    """Store a state. Every command copies the whole fight, so the defaults are left unstored."""
    who.system = None if state == _DEFAULT_STATE else state


def update_state(who: Combatant, **changes: int | str) -> None:
    """Change some fields of this system's state for a combatant."""
    set_state(who, replace(state_of(who), **changes))


def current_stat(reader: FightReader, who: Combatant, stat: str) -> int:
    """Give a stat with whatever abilities have added to it."""
    return who.sheet[stat] + sum(each.flat for each in reader.modifiers(who, stat))


def attack_details(use: AttackUse) -> VadrathaAttackDetails:
    """Give what was recorded about an attack as it was declared."""
    return use.system if isinstance(use.system, VadrathaAttackDetails) else _NO_ATTACK_DETAILS
