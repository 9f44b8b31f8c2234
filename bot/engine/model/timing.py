"""When an ability fires, and when what it leaves behind ends."""

from collections.abc import Collection
from enum import StrEnum

from msgspec import Struct

# Of the save that ends an effect which came with none.
DEFAULT_DC = 10


class TriggerEvent(StrEnum):
    """Something that an ability can wait for. Each value is how it is typed."""

    # These happen to the holder, or with `When.ally` to someone else on their side.
    ATTACKED = "attacked"
    HIT = "hit"
    MISSED = "missed"
    DAMAGED = "damaged"
    DOWNED = "downed"
    HEALED = "healed"
    # These are the holder's own doing.
    I_HIT = "I hit"
    I_MISS = "I miss"
    I_CRIT = "I crit"
    I_KILL = "I kill"
    # A save against an ability, or a check or save that a GM has called for.
    I_FAIL = "I fail"
    TURN_STARTS = "turn starts"
    TURN_ENDS = "turn ends"
    FIGHT_STARTS = "fight starts"


class When(Struct, frozen=True, omit_defaults=True):
    """An event, narrowed by what kind of attack brings it: `ally hit by melee, not fire`."""

    event: TriggerEvent
    ally: bool = False
    # Damage types and `AttackTag` values. The attack must have all of `tags`, and none of `unless`.
    tags: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()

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
