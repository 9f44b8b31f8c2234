"""The audit trail: moderation outside fights, merged with the flagged entries of their journals."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, CompoundSelect, Row, literal_column, or_, select, true, union_all

from bot.engine.model.events import EventKind
from bot.engine.model.state import NOBODY
from bot.engine.view import narrate
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.servers.settings import audit_line, require_staff
from bot.storage.entries import Unreadable, read_entry
from bot.storage.tables import audit, fights, journal

PAGE = 8
# The table has no column for a channel, so the bot's own lines begin with theirs.
_IN_CHANNEL = re.compile(r"<#([0-9]+)> (.*)")


class AuditRecord(NamedTuple):
    """One line of the trail, in plain text."""

    at: int
    # 0 for the bot's own timer, or a member who has been erased.
    user: int
    text: str
    subject: int | None = None
    channel: int | None = None


async def note_failed_post(app: App, guild: int, channel: int, problem: str, now: int) -> None:
    """Record for staff that something the bot had to post did not reach a channel."""
    the_bot = Caller(guild, channel, NOBODY, idempotency_key=0, now=now)
    await app.db.write(audit_line(the_bot, f"<#{channel}> {problem}"))


def _keys(guild: int, member: int | None) -> CompoundSelect[Any]:
    """Select only what orders the trail, all of which the journal's partial index holds."""
    outside = select(
        audit.c.at, audit.c.id.label("seq"), literal_column("0", BigInteger).label("fight")
    ).filter_by(guild_id=guild)
    inside = select(journal.c.at, journal.c.seq, journal.c.fight_id).where(
        journal.c.fight_id.in_(select(fights.c.id).filter_by(guild_id=guild)), journal.c.audited == true()
    )
    if member:
        outside = outside.where(or_(audit.c.user_id == member, audit.c.subject_id == member))
        inside = inside.where(journal.c.user_id == member)
    both = union_all(outside, inside)
    return both.order_by(*(column.desc() for column in both.selected_columns))


async def trail(app: App, caller: Caller, member: int | None, page: int) -> tuple[list[AuditRecord], bool]:
    """Give a page of the trail, newest first, and whether there is an older one."""
    require_staff(caller, "read the audit trail")
    keys = await app.db.rows(_keys(caller.guild, member).limit(PAGE + 1).offset(page * PAGE))
    records = [await (_inside(app, caller, key) if key.fight else _outside(app, key)) for key in keys[:PAGE]]
    return [record for record in records if record], len(keys) > PAGE


async def _outside(app: App, key: Row[Any]) -> AuditRecord | None:
    row = await app.db.first(select(audit).filter_by(id=key.seq))
    if row and row.user_id == NOBODY and (placed := _IN_CHANNEL.fullmatch(row.text)):
        return AuditRecord(row.at, NOBODY, placed[2], channel=int(placed[1]))
    return row and AuditRecord(row.at, row.user_id, row.text, row.subject_id)


async def _inside(app: App, caller: Caller, key: Row[Any]) -> AuditRecord | None:
    columns = select(journal.c.user_id, journal.c.entry, fights.c.channel_id).join_from(journal, fights)
    row = await app.db.first(columns.where(journal.c.fight_id == key.fight, journal.c.seq == key.seq))
    if row is None:
        return None
    told = "did something in a fight whose record is damaged"
    with suppress(Unreadable):
        entry, snapshot = read_entry(row.entry), await app.fights.journal.by_id(key.fight)
        gm = snapshot is not None and snapshot.reader.is_gm(caller.member)
        lines = narrate(entry.events, entry.names, secrets=gm)
        overruled = [line for line in lines if line.kind is EventKind.OVERRULE]
        rest = [
            line for line in lines if line.kind not in (EventKind.OVERRULE, EventKind.ROUND, EventKind.TURN)
        ]
        words = [f"{line.text} ({line.breakdown})" if line.breakdown else line.text for line in overruled]
        told = f"{entry.command}: {'; '.join([*words, *(line.text for line in rest[:3])])}"
    return AuditRecord(key.at, row.user_id, told, channel=row.channel_id)
