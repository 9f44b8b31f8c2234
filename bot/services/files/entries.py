"""A named sheet in its typed form, which is what files and bestiaries hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bot.engine.attack_line import write_attacks
from bot.engine.names import pick, valid_name
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.sheet import Sheet
from bot.engine.sheets import playable, read_sheet
from bot.engine.stat_line import within_limit, write_stats
from bot.rulesets.registry import RULESETS

MAX_ENTRIES = 1000


class Entry(NamedTuple):
    """One character or NPC. The field names are part of the file formats."""

    name: str
    system: str
    stats: str
    attacks: str

    @classmethod
    def of(cls, name: str, rules: Ruleset, sheet: Sheet) -> "Entry":
        """Write a sheet down."""
        stats = within_limit(write_stats(sheet, rules.sheet), "stats")
        return cls(valid_name(name), rules.key, stats, write_attacks(sheet.attacks, rules.sheet))

    @property
    def rules(self) -> Ruleset:
        """Its system."""
        return RULESETS[self.system]

    def sheet(self) -> Sheet:
        """Read it, without judging it."""
        return read_sheet(self.rules, self.stats, self.attacks)


def as_npc(entry: Entry) -> Entry:
    """Pass an entry that a GM may field, in its usual spelling."""
    name, sheet = valid_name(entry.name), entry.sheet()
    if sheet == Sheet():
        raise Refusal(f"“{name}” has no stats. Give some, such as: {entry.rules.sheet.foe.stats}.")
    return Entry.of(name, entry.rules, playable(entry.rules, sheet))


def find_system(name: str, default: Ruleset) -> Ruleset:
    """Find the system that a file names by its key or its title."""
    if not (name := name.strip()[:80]):
        return default
    return RULESETS.get(name.lower()) or pick(name, RULESETS.values(), "system", lambda rules: rules.title)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in a file a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None
