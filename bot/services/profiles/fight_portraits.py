"""Whose portraits go on a fight's cards and its map. Only combatants in plain view ever have one."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bot.engine.model.events import EventKind
from bot.engine.model.messages import mentioned
from bot.engine.model.state import Combatant
from bot.engine.parsing.names import fold
from bot.services.app import App
from bot.services.fights.runner import CommandResult
from bot.services.profiles.portraits import NpcName, Subject
from bot.storage.database import StorageUnavailable
from bot.storage.journal import FightSnapshot

_NUMBER = re.compile(r" \d+$")
_ASIDES = (EventKind.OVERRULE, EventKind.UNDO)


def _subjects(who: Combatant) -> list[Subject]:
    """List whom a portrait of this combatant could be saved for, the closest match first.

    An NPC goes by the name that players see, so renaming one also disguises its face.
    """
    if not who.npc:
        return [who.character] if who.character else []
    name = fold(who.name)
    return [NpcName(who.author, name), NpcName(who.author, _NUMBER.sub("", name))]


async def portraits_of(app: App, guild: int, combatants: Iterable[Combatant]) -> dict[str, bytes]:
    """Give the pictures of those who have one, by name. A banned member's are left out."""
    # A command that has been committed must be announced, with or without them.
    with suppress(StorageUnavailable):
        if not (listing := await app.portraits.listing(guild)):
            return {}
        banned = (await app.servers.get(guild)).bans
        ids = {}
        for who in combatants:
            stored = next((listing[each] for each in _subjects(who) if each in listing), None)
            if stored and not who.hidden and stored.member not in banned:
                ids[who.name] = stored.id
        images = await app.portraits.images(ids.values())
        return {name: images[each] for name, each in ids.items() if each in images}
    return {}


def whose_turn(snapshot: FightSnapshot) -> list[Combatant]:
    """List the combatant who is acting, unless several share the turn."""
    acting = snapshot.fight.acting
    return [who for who in snapshot.fight.combatants if acting == [who.id]]


def whose_card(outcome: CommandResult) -> list[Combatant]:
    """List the one combatant, if any, whom a card is about.

    That is whoever's turn begins, else whoever is acting if the card names them, else the first it names.
    """
    fight = outcome.snapshot.fight
    if fight.acting != outcome.before.acting:
        return whose_turn(outcome.snapshot)
    told = (each for each in outcome.entry.events if not each.hidden and each.kind not in _ASIDES)
    named = [who for event in told for who in mentioned(event.text)]
    chosen = min(named, key=lambda who: who not in fight.acting, default=None)
    return [who for who in fight.combatants if who.id == chosen]
