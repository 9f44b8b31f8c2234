"""When an ability fires, and when what it leaves behind ends."""

from collections.abc import Collection
from enum import StrEnum

from msgspec import Struct

# Of the save that ends an effect which came with none.
DEFAULT_DC = 10


class TriggerEvent(StrEnum):
    """Something that an ability can wait for. Each value is how it is typed."""

    # Each is the holder's, or with `When.ally` that of someone else on their side. These happen to them.
    ATTACKED = "attacked"
    HIT = "hit"
    MISSED = "missed"
    DAMAGED = "damaged"
    DOWNED = "downed"
    HEALED = "healed"
    # These are their own doing.
    I_ATTACK = "I attack"
    I_HEAL = "I heal"
    I_HIT = "I hit"
    I_MISS = "I miss"
    I_CRIT = "I crit"
    I_KILL = "I kill"
    # A save against an ability or to end an effect, or a check or save that a GM has called for.
    I_FAIL = "I fail"
    TURN_STARTS = "turn starts"
    TURN_ENDS = "turn ends"
    FIGHT_STARTS = "fight starts"

    @property
    def is_done_to_other(self) -> bool:
        """Whether the holder does it to someone else, as with `I hit`."""
        return self.startswith("I ") and self is not TriggerEvent.I_FAIL

    @property
    def has_other_party(self) -> bool:
        """Whether it is between two people, as an attack is and the start of a turn is not."""
        return self not in _ALONE


_ALONE = (TriggerEvent.I_FAIL, TriggerEvent.TURN_STARTS, TriggerEvent.TURN_ENDS, TriggerEvent.FIGHT_STARTS)


class HpThreshold(Struct, frozen=True, omit_defaults=True):
    """A level of HP, for `when bloodied` and `when hp < 10`."""

    amount: int
    is_percent: bool = False
    # Being exactly at it counts.
    inclusive: bool = False

    def is_passed(self, hp: int, max_hp: int) -> bool:
        """Tell whether so much HP is low enough."""
        left, level = (100 * hp, self.amount * max_hp) if self.is_percent else (hp, self.amount)
        return left <= level if self.inclusive else left < level


# Players can tell this much of an NPC's HP from the word for its health.
HALF_HP = HpThreshold(50, is_percent=True, inclusive=True)


class When(Struct, frozen=True, omit_defaults=True):
    """An event, narrowed by what kind of attack brings it: `ally hit by melee, not fire`."""

    event: TriggerEvent
    ally: bool = False
    # Damage types, `AttackTag`s and `CauseTag`s. The attack must have all of `tags`, and none of `unless`.
    tags: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    # For `damaged`: only the damage that takes their HP past this counts.
    threshold: HpThreshold | None = None

    def fits(self, tags: Collection[str]) -> bool:
        """Tell whether an attack with these tags passes the filter."""
        return all(tag in tags for tag in self.tags) and not any(tag in tags for tag in self.unless)


class Ending(Struct, frozen=True, omit_defaults=True):
    """What ends a lasting effect before its rounds are up, and whether a repeat adds to it."""

    until_used: bool = False
    until_saved: bool = False
    # It happens to the bearer, so `ally` is never set.
    until: When | None = None
    # The most times that it counts. With 0 a repeat only refreshes it.
    stacks: int = 0
    # It ends once its bearer has no temporary HP.
    while_temp_hp: bool = False
    # For `until_saved`, in place of the ability's own. The DC is a formula with no dice.
    save: str = ""
    dc: str = ""
