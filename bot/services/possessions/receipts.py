"""Making a change of possessions outside a fight happen once, however often it is delivered."""

from sqlalchemy import delete, insert
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.engine.model.refusals import Refusal
from bot.services.caller import Caller
from bot.storage.tables import receipts

# Far longer than Discord keeps an interaction to deliver again.
_KEPT_SECONDS = 7 * 24 * 60 * 60
ALREADY_REWARDED = "That fight has been rewarded already. /gm give adds or takes away more."


async def claim_interaction(connection: AsyncConnection, caller: Caller) -> None:
    """Refuse if this interaction has been applied already."""
    await connection.execute(
        delete(receipts).where(receipts.c.guild_id == caller.guild, receipts.c.expires < caller.now)
    )
    row = {"guild_id": caller.guild, "once": caller.idempotency_key, "expires": caller.now + _KEPT_SECONDS}
    await _claim(connection, row, "That has already been done.")


async def claim_reward(connection: AsyncConnection, guild: int, fight: int) -> None:
    """Refuse if a fight has had its reward, even before it was reopened."""
    await _claim(connection, {"guild_id": guild, "once": fight}, ALREADY_REWARDED)


async def _claim(connection: AsyncConnection, row: dict[str, int], refusal: str) -> None:
    try:
        await connection.execute(insert(receipts).values(row))
    except IntegrityError:
        raise Refusal(refusal) from None
