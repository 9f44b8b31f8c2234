"""The running fights that characters are in."""

from contextlib import suppress

from sqlalchemy import select

from bot.engine.rules.wounds import is_dead_for_good
from bot.services.app import App
from bot.storage.entries import Unreadable
from bot.storage.journal import FightSnapshot
from bot.storage.tables import fights, participants


async def fights_under_way(app: App, guild: int, member: int | None = None) -> list[FightSnapshot]:
    """List a server's running fights, or those that one member has had a part in."""
    running = select(fights.c.id).where(fights.c.guild_id == guild, fights.c.open_in.is_not(None))
    if member:
        running = running.join(participants).where(participants.c.user_id == member)
    found = []
    for row in await app.db.rows(running):
        # A damaged fight is reported in its own channel.
        with suppress(Unreadable):
            if snapshot := await app.fights.journal.by_id(row.id):
                found.append(snapshot)
    return found


async def fighting(app: App, guild: int, member: int | None = None) -> dict[int, int]:
    """Give the channel of each saved character that is in a running fight. One that has left is not."""
    return {
        who.character: snapshot.channel
        for snapshot in await fights_under_way(app, guild, member)
        for who in snapshot.fight.combatants
        if who.character
    }


async def lying_dead(app: App, guild: int, member: int, but_in: int | None = None) -> set[int]:
    """List the characters whose death will last once their fight ends, apart from those in one fight."""
    return {
        who.character
        for snapshot in await fights_under_way(app, guild, member)
        for who in (*snapshot.fight.combatants, *snapshot.fight.bench)
        if who.character and snapshot.id != but_in and is_dead_for_good(snapshot.fight, who)
    }
