"""Each channel's memory of which character a member plays there."""

from sqlalchemy import Insert, select

from bot.services.caller import Caller
from bot.storage.database import Database
from bot.storage.tables import channel_characters


def remembering(database: Database, caller: Caller, character: int) -> Insert:
    """Build the statement that makes a character the one that the caller plays in their channel."""
    place = {"guild_id": caller.guild, "user_id": caller.user, "channel_id": caller.channel}
    return database.upsert(channel_characters, {**place, "character_id": character})


async def remembered(database: Database, caller: Caller, member: int) -> int | None:
    """Give the id of the character that a member last played here. A thread starts with its parent's."""
    places = [caller.channel, *([caller.parent] if caller.parent else [])]
    theirs = select(channel_characters).filter_by(guild_id=caller.guild, user_id=member)
    rows = await database.rows(theirs.where(channel_characters.c.channel_id.in_(places)))
    by_channel = {row.channel_id: row.character_id for row in rows}
    return next((by_channel[place] for place in places if place in by_channel), None)
