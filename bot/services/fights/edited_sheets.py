"""A combatant's attacks and abilities, for a GM who has just typed them."""

from typing import NamedTuple

from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.readback.bosses import read_back_stats
from bot.engine.rules.ruleset import Ruleset
from bot.services.caller import Caller
from bot.storage.journal import FightSnapshot


class CombatantSheet(NamedTuple):
    """One combatant's sheet, secret numbers and all, and the entries on it to show."""

    fight: int
    rules: Ruleset
    who: int
    name: str
    sheet: Sheet
    shown: tuple[Attack, ...]


def new_entries(before: FightSnapshot, after: FightSnapshot, caller: Caller) -> CombatantSheet | None:
    """Give the first combatant that has gained attacks or powers. A group all gain the same ones."""
    if not after.reader.is_gm(caller.member):
        return None
    earlier = {who.id: who.sheet for who in before.fight.combatants}
    for who in after.fight.combatants:
        old = earlier.get(who.id, Sheet())
        gained = tuple(each for each in who.sheet.attacks if each not in old.attacks)
        if gained or read_back_stats(after.rules, who.sheet) not in ([], read_back_stats(after.rules, old)):
            return CombatantSheet(after.id, after.rules, who.id, who.name, who.sheet, gained)
    return None


def all_entries(snapshot: FightSnapshot, caller: Caller, combatant: int) -> CombatantSheet:
    """Give everything on one combatant's sheet, to someone who is still a GM."""
    if not snapshot.reader.is_gm(caller.member):
        raise Refusal("Only a GM of this fight can see that.")
    for who in snapshot.fight.combatants:
        if who.id == combatant:
            return CombatantSheet(snapshot.id, snapshot.rules, who.id, who.name, who.sheet, who.sheet.attacks)
    raise Refusal("That combatant is no longer in the fight.")
