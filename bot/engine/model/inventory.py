"""What a saved character holds, and what a fight knows and has spent of it.

The database is the truth. A fight has a copy of the counts, which is brought up to date before every command.
"""

from collections.abc import Mapping

from msgspec import Struct

from bot.engine.model.sheet import Attack


class ItemCount(Struct, frozen=True):
    """So many of one item."""

    name: str
    count: int


class DailyUses(Struct, frozen=True, omit_defaults=True):
    """How often one ability has been used since the last rest."""

    count: int
    # The keys of the other daily abilities that were on the sheet then. If this one leaves the sheet, as by
    # being renamed, its uses count against any ability but those.
    beside: tuple[int, ...] = ()


class ItemAbility(Struct, frozen=True):
    """What an item does in one system, or else why it does nothing there."""

    ability: Attack | None
    problem: str = ""


class Holdings(Struct, frozen=True):
    """What is stored for a character. Items go by `item_key`, and daily uses by `daily_key`."""

    owner: int
    # An item that it has run out of stays, with a count of 0.
    items: dict[str, ItemCount] = {}
    # It changes with each rest.
    day: int = 0
    daily: dict[int, DailyUses] = {}


class Supplies(Struct, frozen=True):
    """What a command needs to know of possessions."""

    # By the character's id. One that has been deleted is missing.
    holdings: Mapping[int, Holdings] = {}
    # The name of each item that the server has defined.
    defined: Mapping[str, str] = {}
    # For those that someone in the fight holds.
    abilities: Mapping[str, ItemAbility] = {}


class Inventory(Struct, frozen=True, omit_defaults=True):
    """A fight's copy of the holdings that matter to it: those with an ability, or in a price."""

    # Less what has been borrowed.
    left: dict[str, ItemCount] = {}
    # The item behind each of the sheet's entries that comes from one, by the entry's id.
    entries: dict[int, str] = {}
    # Why an item that is held does nothing in this system, by its key.
    problems: dict[str, str] = {}
    day: int = 0
    daily: dict[int, DailyUses] = {}


class Spending(Struct, omit_defaults=True):
    """All that one fight has spent for good of one character's holdings."""

    items: dict[str, int] = {}
    # By the day, and then by the ability. An undo gives back none from before a rest.
    daily: dict[int, dict[int, DailyUses]] = {}
