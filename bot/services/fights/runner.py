"""The one write path: lock the channel, decide, commit and unlock. Nothing is posted before the commit."""

import dataclasses
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy.exc import IntegrityError

from bot.dice import Faces
from bot.engine.abilities.possessions import restocked
from bot.engine.commands.base import Command
from bot.engine.commands.lifecycle import EndFight, OpenFight, ReopenFight
from bot.engine.commands.recovery import Recover, ReplaceKey
from bot.engine.commands.undo import MAX_STEPS, Undo
from bot.engine.flow.decide import Decision, decide
from bot.engine.flow.editor import CommandInput
from bot.engine.flow.reader import Member
from bot.engine.flow.sealed_dice import KEY_BYTES, DiceSource, fingerprint, sealed_source
from bot.engine.model.digests import short_digest
from bot.engine.model.events import Event, EventKind
from bot.engine.model.inventory import Supplies
from bot.engine.model.messages import msg
from bot.engine.model.refusals import BrokenRule, Refusal, RulesBroken
from bot.engine.model.state import NOBODY, Fight
from bot.engine.rules.ruleset import Ruleset
from bot.services.caller import Caller
from bot.services.fights import endings, storage_limits
from bot.services.fights.cache import FightCache
from bot.services.fights.deciding import decide_promptly
from bot.services.locks import Locks
from bot.services.logs.transcript import seal_of
from bot.services.possessions import in_fights
from bot.services.possessions.in_fights import Bill, HoldingsChanged
from bot.services.possessions.store import Possessions
from bot.services.servers.options import house_value
from bot.services.servers.settings import Servers, require_staff
from bot.services.servers.systems import DEFAULT_SYSTEM
from bot.services.worker import WorkerDied, Workers
from bot.storage.database import Database, StorageUnavailable
from bot.storage.entries import JournalEntry, JournalRow
from bot.storage.journal import CorruptFight, EntryOrigin, FightSnapshot, Journal, MoreWrites
from bot.storage.keys import KeyStatus
from bot.storage.tables import new_id

_NO_FIGHT = "There is no fight here. Start one with /init start, or take up the last with /gm reopen."
_OVER = "That fight is over. Start another with /init start."
_DONE = "That has already been done."
_TAKEN = "This channel already has a fight. /init show brings it up, and /init end closes it."
_NO_SUPPLIES = Supplies()


class CommandResult(NamedTuple):
    """A command that has been committed."""

    before: Fight
    snapshot: FightSnapshot
    entry: JournalEntry
    # Its options may be secret, so it must be answered in private.
    reply_privately: bool


class FightRunner:
    """Runs commands against the fight in a channel."""

    def __init__(
        self,
        database: Database,
        servers: Servers,
        workers: Workers,
        possessions: Possessions,
        faces: Faces | None,
    ) -> None:
        self.journal = Journal(database, servers.system)
        self._db = database
        self._workers = workers
        self.locks = Locks()
        self._servers = servers
        self._possessions = possessions
        self._faces = faces
        self._running = FightCache()

    async def find(self, caller: Caller) -> FightSnapshot | None:
        """Give the fight under way in the caller's channel, to be read and never changed."""
        snapshot = await self._find(caller.channel)
        return snapshot and _restocked(snapshot, await self._supplies(snapshot))

    async def is_under_way(self, caller: Caller) -> bool:
        """Tell whether the caller's channel has a fight."""
        return await self._find(caller.channel) is not None

    async def _find(self, channel: int) -> FightSnapshot | None:
        if snapshot := self._running.recall(channel):
            return snapshot
        async with self.locks[channel]:
            return await self._load(channel)

    async def running(self, caller: Caller, fight: int | None = None) -> FightSnapshot:
        """Give the fight under way, which must be this one if a button named it."""
        return _expected(await self.find(caller), fight)

    async def latest(self, caller: Caller) -> FightSnapshot:
        """Give the fight under way, or else the last one here."""
        if snapshot := await self.find(caller) or await self.journal.last(caller.channel):
            return snapshot
        raise Refusal("There has been no fight here yet. Start one with /init start.")

    def forget(self, channel: int) -> None:
        """Drop a channel's fight from memory, after its rows have been changed by other means."""
        self._running.forget(channel)

    def forget_all(self) -> None:
        """Drop every fight from memory."""
        self._running = FightCache()

    async def rules_here(self, caller: Caller) -> Ruleset:
        """Give the system of the fight under way, or else the channel's default."""
        snapshot = await self.find(caller)
        if snapshot:
            return snapshot.rules
        return (await self._servers.get(caller.guild)).rules_in(caller)

    async def start(
        self,
        caller: Caller,
        rules: Ruleset | None,
        options: Mapping[str, str] | None = None,
        opening: OpenFight | None = None,
    ) -> CommandResult:
        """Open a fight with the caller as its GM, under the server's house rules and any start options."""
        server = await self._servers.get(caller.guild)
        if server.settings.starters == "staff":
            require_staff(caller, "start a fight here")
        rules = rules or server.rules_in(caller)
        house = server.settings.house_rules(rules)
        for name, value in (options or {}).items():
            rule = rules.house_rules.get(name)
            if rule is None or not rule.start_option:
                raise Refusal(f"{rules.title} has no choice of {name}. Leave out the “{name}” option.")
            house[name] = house_value(rule, value)
        fight = Fight(rules.key, secrets.randbits(62), house, [caller.user], opened_by_staff=caller.staff)
        fight.gm_checks_declarations = server.settings.declarations == "gm"
        return await self.open(caller, fight, opening or OpenFight())

    async def open(self, caller: Caller, fight: Fight, command: Command) -> CommandResult:
        """Commit a new fight's first entry, under a new key."""
        async with self.locks[caller.channel]:
            if await self.journal.has_opened(caller.channel, caller.idempotency_key):
                raise Refusal(_DONE)
            if await self._load(caller.channel):
                raise Refusal(_TAKEN)
            rules = await self._servers.system(caller.guild, fight.system)
            blank = FightSnapshot(new_id(), caller.guild, caller.channel, b"", 0, fight, rules)
            return await self._apply_with_new_key(caller, blank, command)

    async def reopen(self, caller: Caller) -> CommandResult:
        """Reopen the channel's last fight, under a new key."""
        async with self.locks[caller.channel]:
            return await self._apply_with_new_key(
                caller, _expected(await self.journal.last(caller.channel), None), ReopenFight()
            )

    async def recover(self, caller: Caller) -> CommandResult:
        """Take a damaged fight back to its newest readable state, or end it if it has none."""
        async with self.locks[caller.channel]:
            try:
                await self._load(caller.channel)
            except CorruptFight:
                snapshot, lost = await self.journal.salvage(caller.channel, DEFAULT_SYSTEM)
                return await self._apply_afresh(caller, snapshot, Recover(lost) if lost else EndFight())
        raise Refusal("Nothing here needs recovering now. /init show has the fight as it stands.")

    async def _apply_with_new_key(
        self, caller: Caller, snapshot: FightSnapshot, command: Command
    ) -> CommandResult:
        await storage_limits.require_room_for_fight(self._db, caller)
        try:
            return await self._apply_afresh(caller, snapshot, command, new_key=True)
        except IntegrityError:
            raise Refusal(_TAKEN) from None

    async def _apply_afresh(
        self, caller: Caller, snapshot: FightSnapshot, command: Command, *, new_key: bool = False
    ) -> CommandResult:
        """Apply a command, deciding it again if what it spends was given away or spent meanwhile."""
        while True:
            with suppress(HoldingsChanged):
                return await self._apply(caller, snapshot, command, new_key=new_key)

    async def submit(
        self,
        caller: Caller,
        command: Command,
        fight: int | None = None,
        *,
        allowed_for: Member | None = None,
        shown: Collection[str] | None = None,
    ) -> CommandResult:
        """Decide and commit a command.

        With `allowed_for`, the caller overrules its rules for that member. If `shown` gives the keys of the
        rules that the caller has seen, and the command now breaks another, `RulesBroken` is raised after all.
        """
        async with self.locks[caller.channel]:
            while True:
                snapshot = _expected(await self._load(caller.channel), fight)
                try:
                    if snapshot.key_status is KeyStatus.EXPOSED:
                        snapshot = await self._replace_key(snapshot)
                    if allowed_for and shown is not None:
                        broken = await self.rules_broken(caller, snapshot, command, allowed_for)
                        if any(rule.key not in shown for rule in broken):
                            raise RulesBroken(broken)
                    return await self._apply(caller, snapshot, command, allowed_for)
                except HoldingsChanged:
                    continue
                except (Refusal, IntegrityError):
                    # If another process has written to this fight, decide again on what it left.
                    if stale := not await self.journal.is_current(snapshot):
                        self.forget(caller.channel)
                    if await self.journal.has_applied(snapshot.id, caller.idempotency_key):
                        raise Refusal(_DONE) from None
                    if not stale:
                        raise

    async def _replace_key(self, snapshot: FightSnapshot) -> FightSnapshot:
        # It is dated at the last move, so that a fight that was abandoned still counts as abandoned.
        the_bot = Caller(snapshot.guild, snapshot.channel, NOBODY, new_id(), snapshot.fight.touched)
        return (await self._apply(the_bot, snapshot, ReplaceKey(), new_key=True)).snapshot

    async def _load(self, channel: int) -> FightSnapshot | None:
        if (snapshot := self._running.recall(channel)) is None and (
            snapshot := await self.journal.running(channel)
        ):
            self._running.keep(snapshot)
        return snapshot

    async def _supplies(self, snapshot: FightSnapshot, command: Command | None = None) -> Supplies:
        if not (characters := in_fights.characters_in(snapshot.fight, command)):
            return _NO_SUPPLIES
        settings = (await self._servers.get(snapshot.guild)).settings
        return await in_fights.supplies_for(self._possessions, settings, snapshot.rules, characters)

    async def _inputs(
        self, caller: Caller, snapshot: FightSnapshot, command: Command, asker: Member | None
    ) -> CommandInput:
        past = (
            await self.journal.rewind(snapshot, min(command.steps, MAX_STEPS))
            if isinstance(command, Undo)
            else ()
        )
        defined = (await self._servers.get(caller.guild)).settings.conditions
        member, dice = asker or caller.member, self.dice_for(snapshot.key)
        supplies = await self._supplies(snapshot, command)
        return CommandInput(member, dice, bool(asker), caller.now, defined, past, supplies=supplies)

    async def rules_broken(
        self, caller: Caller, snapshot: FightSnapshot, command: Command, asker: Member
    ) -> Sequence[BrokenRule]:
        """Try a member's command without committing it, and list the rules that it breaks."""
        inputs = await self._inputs(caller, snapshot, command, asker)
        snapshot = _restocked(snapshot, inputs.supplies)
        dry_run = dataclasses.replace(inputs, overruled=False, dice=sealed_source(snapshot.key))
        try:
            await decide_promptly(self._workers.commands, snapshot.fight, snapshot.rules, command, dry_run)
        except RulesBroken as broken:
            return broken.rules
        return ()

    async def _apply(
        self,
        caller: Caller,
        snapshot: FightSnapshot,
        command: Command,
        asker: Member | None = None,
        *,
        new_key: bool = False,
    ) -> CommandResult:
        storage_limits.require_room_in_log(snapshot, command)
        after = snapshot._replace(key=secrets.token_bytes(KEY_BYTES)) if new_key else snapshot
        inputs = await self._inputs(caller, after, command, asker)
        snapshot = _restocked(snapshot, inputs.supplies)
        decision = await self.decide(snapshot.fight, snapshot.rules, command, inputs)
        after = after._replace(seq=snapshot.seq + 1, fight=decision.fight)
        if not isinstance(command, Undo):
            # Undo never goes back past a change of key.
            after.fight.before = 0 if new_key else snapshot.fight.step
            after.fight.step = after.seq
        entry = _entry(command, decision, after.key, asker, new_key=new_key)
        if isinstance(command, ReplaceKey):
            entry = replace(entry, retired_key=snapshot.key.hex())
            after = after._replace(key_status=KeyStatus.UNANNOUNCED)
        elif new_key:
            after = after._replace(key_status=KeyStatus.SAFE)
        elif (
            snapshot.key_status is KeyStatus.UNANNOUNCED
            and not entry.hidden
            and not isinstance(command, Recover)
        ):
            # Announce the new key with the first events that the channel sees. Recover's card shows none.
            entry = replace(entry, events=[_new_key_notice(after.key), *entry.events])
            after = after._replace(key_status=KeyStatus.SAFE)
        if after.fight.ended:
            entry = await self._with_seal(
                snapshot, JournalRow(after.seq, caller.user, caller.now, entry), after.fight
            )
        audited = command.audited or any(event.kind is EventKind.OVERRULE for event in entry.events)
        by = EntryOrigin(caller.user, caller.now, caller.idempotency_key, audited)
        bill = in_fights.bill_for(snapshot.fight, after.fight, command, inputs.supplies)
        after = await self._commit(snapshot, after, entry, by, bill)
        if after.fight.ended:
            # The ending is committed and must be announced, even if this fails.
            with suppress(StorageUnavailable):
                await storage_limits.trim_ended_fights(self._db, after)
        return CommandResult(snapshot.fight, after, entry, decision.reply_privately)

    async def _commit(
        self,
        before: FightSnapshot,
        after: FightSnapshot,
        entry: JournalEntry,
        by: EntryOrigin,
        bill: Bill | None,
    ) -> FightSnapshot:
        """Append an entry, and keep the caches in step with the database."""
        also: list[MoreWrites] = []
        if bill:
            also.append(partial(in_fights.settle, database=self._db, fight=after.id, bill=bill))
        if lasting := _lasting_writes(before, after, entry, by):
            also.append(lasting)
        try:
            after = await self.journal.append(before, after, entry, by, also)
        except BaseException:
            # The commit may have landed all the same, so only the database knows the state now.
            self.forget(before.channel)
            raise
        finally:
            if bill:
                self._possessions.forget(bill.characters)
        if after.fight.ended:
            self.forget(before.channel)
        else:
            self._running.keep(after)
        return after

    async def _with_seal(self, snapshot: FightSnapshot, last: JournalRow, fight: Fight) -> JournalEntry:
        """Add the digest of the whole log to its last entry. A fight whose log is damaged ends with none."""
        worker = self._workers.files
        async with worker.wait_turn(last.user):
            rows = (await self.journal.rows(snapshot)).followed_by(last)
            job = partial(seal_of, rows, fight)
            try:
                seal = await worker.call(job, small=rows.small)
            except WorkerDied:
                # A fight must be able to end, even if others have to wait for it.
                seal = await worker.call(job, small=True)
        return replace(last.entry, seal=seal)

    async def decide(self, fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput) -> Decision:
        """Decide a command with the dice of `dice_for`, and commit nothing."""
        if self._faces is None:
            return await decide_promptly(self._workers.commands, fight, rules, command, inputs)
        # Supplied dice can be neither rolled twice nor sent to another process.
        return decide(fight, rules, command, inputs)

    def dice_for(self, key: bytes) -> DiceSource:
        """Give the dice that a key seals, unless the bot was started with dice of its own."""
        faces = self._faces
        return sealed_source(key) if faces is None else lambda epoch, roller, sides, nth: faces(sides)


def _restocked(snapshot: FightSnapshot, supplies: Supplies) -> FightSnapshot:
    if supplies is _NO_SUPPLIES:
        return snapshot
    return snapshot._replace(fight=restocked(snapshot.fight, snapshot.rules, supplies))


def _entry(
    command: Command, decision: Decision, key: bytes, asker: Member | None, *, new_key: bool
) -> JournalEntry:
    fight = decision.fight
    return JournalEntry(
        command.title,
        fight.round,
        decision.events,
        decision.names,
        decision.dice,
        restores=fight.step if isinstance(command, Undo) else 0,
        fingerprint=fingerprint(key) if new_key else "",
        key=key.hex() if fight.ended else "",
        epoch=fight.epoch,
        asker=asker.user if asker else 0,
    )


def _lasting_writes(
    before: FightSnapshot, after: FightSnapshot, entry: JournalEntry, by: EntryOrigin
) -> MoreWrites | None:
    if before.fight.ended == after.fight.ended:
        return None
    if before.fight.ended:
        return partial(endings.on_reopening, snapshot=after)
    ending = endings.Ending(after, before, by.at, ended_by=None if entry.asker else by.user)
    return partial(endings.on_ending, ending=ending)


def _new_key_notice(key: bytes) -> Event:
    news = "This fight was restored from a backup. Its dice have a new key, fingerprint {fingerprint}"
    return Event(EventKind.UNDO, msg(news, fingerprint=short_digest(fingerprint(key))))


def _expected(snapshot: FightSnapshot | None, fight: int | None) -> FightSnapshot:
    if snapshot is None or fight not in (None, snapshot.id):
        raise Refusal(_NO_FIGHT if fight is None else _OVER)
    return snapshot
