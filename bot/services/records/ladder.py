"""A server's ladder, worked out afresh from its results, so that a ban or a reopening needs no repair."""

import asyncio

from sqlalchemy import bindparam, select

from bot.services.app import App
from bot.services.records.ratings import Rivalries, Standing
from bot.services.records.results import FightResult
from bot.storage.tables import results

_BATCH = 1000
_loser = results.alias()
# A duel goes once either member erases their data. Otherwise a friend could lose, erase and lose again as
# someone new.
_DUELS = (
    select(*results.c["fight_id", "user_id", "at", "result"], _loser.c.user_id.label("loser"))
    .where(
        results.c.guild_id == bindparam("guild"),
        results.c.fight_id > bindparam("after"),
        results.c.duel,
        _loser.c.guild_id == results.c.guild_id,
        _loser.c.fight_id == results.c.fight_id,
        _loser.c.user_id != results.c.user_id,
        (results.c.result == FightResult.WON.value)
        | ((results.c.result == FightResult.DRAWN.value) & (results.c.user_id < _loser.c.user_id)),
    )
    .order_by(results.c.fight_id)
    .limit(_BATCH)
)


async def standings(app: App, guild: int) -> list[Standing]:
    """List a server's duellists, best first."""
    rivalries, after = Rivalries(), 0
    while rows := await app.db.rows(_DUELS, {"guild": guild, "after": after}):
        for row in rows:
            rivalries.add(row.user_id, row.loser, row.at, drawn=row.result == FightResult.DRAWN)
        after = rows[-1].fight_id
    return await asyncio.to_thread(rivalries.standings, (await app.servers.get(guild)).bans)
