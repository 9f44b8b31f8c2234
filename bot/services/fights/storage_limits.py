"""What a fight, a member and a server may store, and the deleting that keeps them within it.

A limit falls on the member who reached it wherever it can, so that nobody can use up a server's room.
"""

from sqlalchemy import ColumnElement, Select, Table, delete, func, select, update

from bot.engine.commands.base import Command
from bot.engine.commands.lifecycle import EndFight
from bot.engine.commands.recovery import Recover, ReplaceKey
from bot.engine.model.refusals import Refusal
from bot.services.caller import Caller
from bot.storage.batches import ROW_BYTES, journal_batches
from bot.storage.database import Database
from bot.storage.journal import FightSnapshot
from bot.storage.tables import audit, fights, journal, participants, roll_calls, secret_rolls

MAX_LOG_BYTES = 12_000_000
# Past the limit there is this much more for answers, undos and ends of turns.
SPARE_LOG_BYTES = 1_000_000
MAX_RUNNING_EACH = 100
MAX_RUNNING = 1_000
MAX_ENDED = 5_000
MAX_ENDED_BYTES = 500_000_000
MAX_AUDIT_LINES_EACH = 10_000
MAX_SECRET_ROLLS_EACH = 1_000
MAX_ROLL_CALLS_EACH = 200

# A fight that is being deleted is first moved here, where nobody can find it.
_NO_CHANNEL = 0
_ROWS_AT_ONCE = 250
# More than the one fight that an ending adds, so that a server that is over a limit comes back under it.
_FIGHTS_AT_ONCE = 3
_WITH_OPENING = fights.join(journal, (journal.c.fight_id == fights.c.id) & (journal.c.seq == 1))


def require_room_in_log(snapshot: FightSnapshot, command: Command) -> None:
    """Refuse to add to a full log, except to bring its fight to an end."""
    limit = MAX_LOG_BYTES + SPARE_LOG_BYTES if command.essential else MAX_LOG_BYTES
    if snapshot.log_bytes >= limit and not isinstance(command, EndFight | Recover | ReplaceKey):
        raise Refusal(
            f"This fight's log has reached its limit of {MAX_LOG_BYTES // 10**6} MB. "
            "Close it with /init end, and carry on in a new fight. /init log still has all of it."
        )


async def require_room_for_fight(database: Database, caller: Caller) -> None:
    """Refuse to open another fight for a member, or in a server, that has too many running."""
    running = (fights.c.guild_id == caller.guild, fights.c.open_in.is_not(None))
    joined = select(participants.c.fight_id).where(participants.c.user_id == caller.user)
    opened = select(fights.c.id).select_from(_WITH_OPENING).where(journal.c.user_id == caller.user)
    if await _count(database, opened.where(fights.c.id.in_(joined), *running)) >= MAX_RUNNING_EACH:
        raise Refusal(
            f"You have opened {MAX_RUNNING_EACH} fights that are still running in this server, "
            "which is the limit. Close one with /init end."
        )
    if not caller.staff and await _count(database, select(fights.c.id).where(*running)) >= MAX_RUNNING:
        raise Refusal(
            f"This server has {MAX_RUNNING:,} fights running, so only staff can open another. "
            "They can make room with /init end, or by deleting the threads of abandoned fights."
        )


async def _count(database: Database, query: Select[int]) -> int:
    (row,) = await database.rows(select(func.count()).select_from(query.subquery()))
    return int(row[0])


async def trim_ended_fights(database: Database, just_ended: FightSnapshot) -> None:
    """While a server keeps too much, delete ended fights of the member who opened the most of it."""
    ended = (
        fights.c.guild_id == just_ended.guild,
        fights.c.open_in.is_(None),
        fights.c.channel_id != _NO_CHANNEL,
    )
    size = func.coalesce(func.sum(fights.c.ended_bytes), 0)
    for _ in range(_FIGHTS_AT_ONCE):
        (kept,) = await database.rows(select(func.count().label("number"), size.label("total")).where(*ended))
        number, total = kept.number, kept.total
        if number <= MAX_ENDED and total <= MAX_ENDED_BYTES:
            return
        share = size if total > MAX_ENDED_BYTES else func.count()
        first_to_go = fights.c.ended_bytes.desc() if total > MAX_ENDED_BYTES else journal.c.at
        openers = (
            select(journal.c.user_id).select_from(_WITH_OPENING).where(*ended, fights.c.id != just_ended.id)
        )
        if not (heaviest := await database.first(openers.group_by(journal.c.user_id).order_by(share.desc()))):
            return
        theirs = openers.with_only_columns(fights.c.id).where(journal.c.user_id == heaviest.user_id)
        if doomed := await database.first(theirs.order_by(first_to_go, fights.c.ordinal).limit(1)):
            await delete_fights(database, fights.c.id == doomed.id, fights.c.open_in.is_(None))


async def delete_fights(database: Database, *which: ColumnElement[bool]) -> None:
    """Delete fights: out of sight at once, and off the disk a little at a time."""
    hiding = update(fights).where(*which).values(channel_id=_NO_CHANNEL, open_in=None)
    if (await database.write(hiding)).rowcount:
        await finish_deleting(database)


async def finish_deleting(database: Database) -> None:
    """Delete the rows of every fight whose deletion has begun, even before a restart."""
    for (fight,) in await database.rows(select(fights.c.id).filter_by(channel_id=_NO_CHANNEL)):
        of_fight = journal.c.fight_id == fight
        for batch in await journal_batches(database, ROW_BYTES, of_fight):
            await database.write(delete(journal).where(of_fight, batch))
        await database.write(delete(fights).filter_by(id=fight))


async def trim_audit(database: Database, guild: int) -> None:
    """Delete each member's oldest audit lines in a server, past the number that is kept."""
    authors = select(audit.c.user_id).filter_by(guild_id=guild).group_by(audit.c.user_id)
    for (member,) in await database.rows(authors.having(func.count() > MAX_AUDIT_LINES_EACH)):
        await _keep_newest(database, audit, guild, member, MAX_AUDIT_LINES_EACH)


async def make_room_for_secret_roll(database: Database, caller: Caller) -> None:
    """Delete the caller's oldest secret roll, if one more would be too many."""
    await _keep_newest(database, secret_rolls, caller.guild, caller.user, MAX_SECRET_ROLLS_EACH - 1)


async def make_room_for_roll_call(database: Database, caller: Caller) -> None:
    """Delete the caller's oldest call for a check, or contest, if one more would be too many."""
    await _keep_newest(database, roll_calls, caller.guild, caller.user, MAX_ROLL_CALLS_EACH - 1)


async def _keep_newest(database: Database, table: Table, guild: int, member: int, kept: int) -> None:
    theirs = select(table.c.id).filter_by(guild_id=guild, user_id=member)
    surplus = theirs.order_by(table.c.at.desc()).offset(kept).limit(_ROWS_AT_ONCE)
    while ids := [row.id for row in await database.rows(surplus)]:
        await database.write(delete(table).where(table.c.id.in_(ids)))
