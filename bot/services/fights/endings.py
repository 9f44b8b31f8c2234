"""Everything that outlasts a fight is written here, as it ends or is reopened.

Both functions run in the transaction that commits the journal's entry, so they happen once with it, or not
at all. Undo never crosses an ending. A fight can end many times, with a reopening between each two.
"""

from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.services.characters.health import aftermath
from bot.services.records import results
from bot.storage.journal import FightSnapshot


class EndedFight(NamedTuple):
    """A fight in its last state, and how it came to end."""

    snapshot: FightSnapshot
    # As it stood before the ending gave its open questions their default answers.
    before: FightSnapshot
    at: int
    # The member who ended it, or None if they had to ask somebody's approval.
    ended_by: int | None


async def on_ending(connection: AsyncConnection, ending: EndedFight) -> None:
    """Write what a fight leaves behind."""
    await results.write(connection, ending.before, ending.snapshot, ending.at, ending.ended_by)
    await aftermath.write(connection, ending.snapshot)


async def on_reopening(connection: AsyncConnection, snapshot: FightSnapshot) -> None:
    """Take back whatever the next ending will write afresh. Deaths and wounds stand until it changes them."""
    await results.withdraw(connection, snapshot)
    await aftermath.let_wounds_be_kept_again(connection, snapshot)
