"""A member's fights in a server."""

from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, select

from bot.storage.tables import fights, journal, participants


def newest_fights(most: int, dated_by: ColumnElement[Any] | int = 1) -> Select[Any]:
    """Build the query for the ids of the fights of a `user` in a `guild`, newest first.

    A fight is as new as its journal entry of the number `dated_by`, which by default is its opening.
    """
    return (
        select(fights.c.id)
        .where(
            participants.c.user_id == bindparam("user"),
            participants.c.fight_id == fights.c.id,
            fights.c.guild_id == bindparam("guild"),
            journal.c.fight_id == fights.c.id,
            journal.c.seq == dated_by,
        )
        .order_by(journal.c.at.desc(), journal.c.once.desc())
        .limit(most)
    )
