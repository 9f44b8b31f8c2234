"""Reminders for fights played by post. Every timer is worked out from the journal, so play never sets one.

A fight's row in `reminders` names the public entry that has been dealt with. Its time is when the
reminder was delivered, or 0 if nothing more is to follow.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Row, bindparam, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from bot.engine.commands.auto import AutoPlay
from bot.engine.commands.timeouts import TimeOut, can_time_out, in_play
from bot.engine.flow.reader import FightReader
from bot.engine.model.refusals import Refusal
from bot.engine.model.state import NOBODY
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.fights import auto_play
from bot.services.fights.runner import CommandResult
from bot.services.logs.transcript import ERASURE
from bot.services.servers.settings import ServerSettings
from bot.storage.database import StorageUnavailable
from bot.storage.entries import JournalRow, read_entry
from bot.storage.journal import NEWEST_SEQ, FightSnapshot
from bot.storage.tables import fights, journal, reminders, servers

log = logging.getLogger(__name__)

LONGEST_WAIT = 24 * 60 * 60
_BATCH = 25
_ENTRY = journal.c["seq", "user_id", "at", "entry"]
_UNSETTLED = (
    select(fights.c.id, *_ENTRY, reminders.c.seq.label("reminded"), reminders.c.at.label("delivered"))
    .select_from(fights.join(journal).outerjoin(reminders))
    .where(
        fights.c.guild_id == bindparam("guild"), fights.c.open_in.is_not(None), journal.c.seq == NEWEST_SEQ
    )
    .where(or_(reminders.c.seq.is_(None), reminders.c.seq < journal.c.seq, reminders.c.at > 0))
)
_EARLIER = (
    select(*_ENTRY)
    .where(journal.c.fight_id == bindparam("fight"), journal.c.seq < bindparam("seq"))
    .order_by(journal.c.seq.desc())
    .limit(_BATCH)
)


class Reminder(NamedTuple):
    """A reminder to post."""

    snapshot: FightSnapshot
    members: list[int]
    since: int
    # When the bot will move on by itself, if it will.
    deadline: int | None


@dataclass(frozen=True)
class ReminderSweep:
    """One look at every waiting fight. `post` says whether the card reached its channel."""

    app: App
    now: int
    serves: Callable[[int], bool]
    post: Callable[[Reminder | CommandResult], Awaitable[bool]]

    async def run(self) -> int:
        """Do all that is due, and give the time before which nothing else can be."""
        due = [self.now + LONGEST_WAIT]
        for server in await self.app.db.rows(select(servers).where(servers.c.settings.like('%"reminder"%'))):
            settings = msgspec.json.decode(server.settings, type=ServerSettings)
            if settings.reminder and self.serves(server.guild_id):
                # Whatever is played from now on falls due no sooner than this.
                due.append(self.now + settings.reminder * 60)
                for row in await self.app.db.rows(_UNSETTLED, {"guild": server.guild_id}):
                    due.append(await self._guarded(row, settings) or due[0])
        return min(due)

    async def _guarded(self, row: Row[Any], settings: ServerSettings) -> int | None:
        try:
            return await self._tend(row, settings)
        except StorageUnavailable:
            raise
        except Exception:
            log.exception("Fight %s gets no reminders until it is played again", row.id)
            await self._note(row.id, row.seq, 0)
            return None

    async def _tend(self, row: Row[Any], settings: ServerSettings) -> int | None:
        """Take a fight's next step if it is due, or else give its time."""
        last = await anext(self._public_entries(row))
        reminded = (row.reminded or 0) >= last.seq
        if reminded and not row.delivered:
            return None
        if (due := (row.delivered if reminded else last.at) + settings.reminder * 60) > self.now:
            return due
        snapshot = await self.app.fights.journal.by_id(row.id)
        if snapshot is None or snapshot.seq != row.seq:
            return self.now
        # A crash may have left automatic NPCs halfway through their turns, which must not be skipped.
        if played := await auto_play.catch_up(self.app.fights, snapshot, self.now):
            await self.post(played)
            return None
        moves_on = await self._moves_on(row, snapshot.guild, snapshot.reader, settings)
        if reminded:
            await (self._time_out(snapshot, settings) if moves_on else self._note(snapshot.id, last.seq, 0))
        elif await self._claim(snapshot.id, last.seq) and in_play(snapshot.reader):
            deadline = self.now + settings.reminder * 60 if moves_on else None
            # A turn is skipped only if the reminder was delivered.
            if (
                await self.post(Reminder(snapshot, await self._members(snapshot), last.at, deadline))
                and moves_on
            ):
                await self._note(snapshot.id, last.seq, self.now)
        return None

    async def _public_entries(self, newest: Row[Any]) -> AsyncIterator[JournalRow]:
        """Read back through what players saw, newest first."""
        batch = [newest]
        while batch:
            for row in batch:
                if not (entry := read_entry(row.entry)).hidden and entry.command != ERASURE:
                    yield JournalRow(row.seq, row.user_id, row.at, entry)
            batch = [*await self.app.db.rows(_EARLIER, {"fight": newest.id, "seq": batch[-1].seq})]

    async def _moves_on(
        self, row: Row[Any], guild: int, reader: FightReader, settings: ServerSettings
    ) -> bool:
        """Tell whether to move past the absent, which stops after a round's worth with nobody playing."""
        after = settings.after_reminder
        if after == "wait" or not can_time_out(reader, skip=after == "skip"):
            return False
        if duel := reader.fight.duel:
            # Staff must not win their own duel by banning their opponent, or by shortening the wait.
            banned = (await self.app.servers.get(guild)).bans
            if any(member in banned for member in duel.members) or duel.timeouts not in (
                None,
                (settings.reminder, after),
            ):
                return False
        entries = (each async for each in self._public_entries(row) if each.entry.command != AutoPlay.title)
        for _ in reader.standing():
            if (await anext(entries)).entry.command != TimeOut.title:
                return True
        return False

    async def _members(self, snapshot: FightSnapshot) -> list[int]:
        """List who can move the fight on: those awaited, or the GMs in place of anyone who cannot."""
        reader, banned = snapshot.reader, (await self.app.servers.get(snapshot.guild)).bans
        overseers = snapshot.fight.duel.members if snapshot.fight.duel else snapshot.fight.gms
        owners = [] if reader.decided() else [who.owner for who in reader.awaited()]
        if not owners or any(owner in banned for owner in owners):
            owners += overseers
        return [member for member in dict.fromkeys(owners) if member != NOBODY and member not in banned]

    async def _time_out(self, snapshot: FightSnapshot, settings: ServerSettings) -> None:
        # No interaction has a negative id, and the journal takes each only once, whichever process asks.
        timer = Caller(snapshot.guild, snapshot.channel, NOBODY, -snapshot.seq, self.now)
        command = TimeOut(settings.after_reminder == "skip", snapshot.fight.step)
        try:
            outcome = await self.app.fights.submit(timer, command, snapshot.id)
        except Refusal:
            return
        outcome = await auto_play.follow(self.app.fights, outcome, self.now)
        if not await self.post(outcome):
            await self._note(snapshot.id, outcome.snapshot.seq, 0)

    async def _claim(self, fight: int, seq: int) -> bool:
        """Record that an entry is being reminded of, or give False if another process already has."""
        behind = update(reminders).where(reminders.c.fight_id == fight, reminders.c.seq < seq)
        if (await self.app.db.write(behind.values(seq=seq, at=0))).rowcount:
            return True
        try:
            await self.app.db.write(insert(reminders).values(fight_id=fight, seq=seq, at=0))
        except IntegrityError:
            return False
        return True

    async def _note(self, fight: int, seq: int, delivered: int) -> None:
        await self._claim(fight, seq)
        await self.app.db.write(update(reminders).filter_by(fight_id=fight, seq=seq).values(at=delivered))
