"""The names of characters that were deleted while dead, retired or held back.

A new character of such a name waits for staff, so that deleting and importing undoes nothing.
"""

from sqlalchemy import Delete, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.parsing.names import appearance, fold
from bot.storage.database import Database
from bot.storage.tables import former_names


async def of_member(database: Database, guild: int, member: int) -> set[str]:
    """Give the `appearance` of each of a member's former names."""
    rows = await database.rows(select(former_names.c.folded).filter_by(guild_id=guild, user_id=member))
    return {appearance(row.folded) for row in rows}


def forgetting(guild: int, member: int, name: str) -> Delete:
    """Build the statement that frees a name."""
    return delete(former_names).filter_by(guild_id=guild, user_id=member, folded=fold(name))


async def record(connection: AsyncConnection, guild: int, member: int, name: str) -> None:
    """Record a former name."""
    await connection.execute(forgetting(guild, member, name))
    await connection.execute(insert(former_names).values(guild_id=guild, user_id=member, folded=fold(name)))
