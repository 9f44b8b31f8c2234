"""A server's ladder, worked out afresh from its results, so that a ban or a reopening needs no repair."""

import asyncio

from sqlalchemy import bindparam, case, func, select

from bot.services.app import App
from bot.services.records.ratings import Rivalries, Standing
from bot.services.records.results import FightResult
from bot.storage.tables import results

_BATCH = 1000
# One row for each duel. It is grouped, because SQLite plans a join of the table with itself very badly.
_DUELS = (
    select(
        results.c.fight_id,
        func.min(results.c.at).label("at"),
        func.min(results.c.user_id).label("one"),
        func.max(results.c.user_id).label("other"),
        func.max(case((results.c.result == FightResult.WON.value, results.c.user_id))).label("winner"),
    )
    .where(
        results.c.guild_id == bindparam("guild"),
        results.c.fight_id > bindparam("after"),
        results.c.duel,
        results.c.result != FightResult.UNDECIDED.value,
    )
    .group_by(results.c.fight_id)
    # A duel goes once either member erases their data. Otherwise a friend could lose, erase and lose again
    # as someone new.
    .having(func.count() > 1)
    .order_by(results.c.fight_id)
    .limit(_BATCH)
)


async def standings(app: App, guild: int) -> list[Standing]:
    """List a server's duellists, best first."""
    rivalries, after = Rivalries(), 0
    while rows := await app.db.rows(_DUELS, {"guild": guild, "after": after}):
        for row in rows:
            pair = (row.other, row.one) if row.winner == row.other else (row.one, row.other)
            rivalries.add(*pair, row.at, drawn=row.winner is None)
        after = rows[-1].fight_id
    return await asyncio.to_thread(rivalries.standings, (await app.servers.get(guild)).bans)
