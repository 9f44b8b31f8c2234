"""Purges a server's data once the bot has been gone from it for long enough."""

from collections.abc import Callable

from sqlalchemy import delete, select, union

from bot.services.app import App
from bot.storage.tables import fights, journal, metadata, removals

GRACE_SECONDS = 30 * 24 * 60 * 60
# Every other table that holds a server's data hangs from one of these, and goes with it.
SERVER_TABLES = [table for table in metadata.sorted_tables if "guild_id" in table.c]


async def note_removal(app: App, guild: int, now: int) -> None:
    """Record that a server has removed the bot, which starts the wait for its purge."""
    await app.db.write(app.db.upsert(removals, {"guild_id": guild, "at": now}))


async def note_return(app: App, guild: int) -> None:
    """Call off the purge, if one is due."""
    await app.db.write(delete(removals).where(removals.c.guild_id == guild))


async def stored_servers(app: App) -> list[int]:
    """List every server that has anything stored."""
    rows = await app.db.rows(union(*(select(table.c.guild_id) for table in SERVER_TABLES)))
    return [row.guild_id for row in rows]


async def sweep(app: App, is_member: Callable[[int], bool | None], now: int) -> None:
    """Catch up with removals and returns, purge what is due, and drop what ended fights should not keep.

    `is_member` gives None for a server that this process cannot speak for, which is then left alone.
    """
    stored = await stored_servers(app)
    since = {row.guild_id: row.at for row in await app.db.rows(select(removals))}
    # Server 0 holds the macros saved in direct messages.
    for guild in filter(None, stored):
        if is_member(guild) is not None:
            await app.fights.journal.drop_states_left_behind(guild)
        match is_member(guild), since.get(guild):
            case True, int():
                await note_return(app, guild)
            case False, None:
                await note_removal(app, guild, now)
            case False, int(removed) if now - removed >= GRACE_SECONDS:
                if not await _played_lately(app, guild, now):
                    await _purge(app, guild)


async def _played_lately(app: App, guild: int, now: int) -> bool:
    """Tell whether a server has played during the wait. Earlier versions did not count play as a return."""
    lately = journal.c.at.between(now - GRACE_SECONDS + 1, now)
    played = select(journal.c.at).join(fights).where(fights.c.guild_id == guild, lately)
    return await app.db.first(played.limit(1)) is not None


async def _purge(app: App, guild: int) -> None:
    running = await app.db.rows(select(fights.c.channel_id).where(fights.c.guild_id == guild).distinct())
    await app.servers.apply(guild, *(delete(table).filter_by(guild_id=guild) for table in SERVER_TABLES))
    for row in running:
        app.fights.forget(row.channel_id)
    app.rolls.forget()
    app.bestiary.forget(guild=guild)
    app.portraits.forget_all()
    app.possessions.forget_all()
    await app.db.scrub()
