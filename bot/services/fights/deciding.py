"""Deciding a command: gathering what it needs, and running it here or, if heavy, in another process."""

import asyncio
import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.dice import Faces
from bot.engine.abilities.possessions import restocked
from bot.engine.commands.base import Command
from bot.engine.commands.undo import MAX_STEPS, Undo
from bot.engine.flow.decide import Decision, Unfinished, decide
from bot.engine.flow.editor import CommandInput
from bot.engine.flow.reader import Member
from bot.engine.flow.sealed_dice import DiceSource, sealed_source
from bot.engine.model.inventory import Supplies
from bot.engine.model.refusals import BrokenRule, RulesBroken
from bot.engine.model.state import Fight, pack
from bot.engine.rules.ruleset import Ruleset
from bot.services.caller import Caller
from bot.services.possessions import in_fights
from bot.services.possessions.store import Possessions
from bot.services.servers.settings import Servers
from bot.services.worker import Worker
from bot.storage.journal import FightSnapshot, Journal

# The work that a command may do on the event loop, while every other channel waits.
WORK_ON_THE_LOOP = 40_000
# Reading typed text is not counted as work, so a longer command is tried on a thread instead.
_SHORT_COMMAND_BYTES = 400
_NO_SUPPLIES = Supplies()


async def decide_promptly(
    worker: Worker, fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput
) -> Decision:
    """Decide a command without holding up other channels. Its dice must be sealed, to roll the same twice."""
    attempt = partial(decide, fight, rules, command, inputs, WORK_ON_THE_LOOP)
    with suppress(Unfinished):
        return attempt() if len(pack(command)) <= _SHORT_COMMAND_BYTES else await asyncio.to_thread(attempt)
    async with worker.wait_turn(inputs.member.user):
        return await worker.call(partial(decide, fight, rules, command, inputs))


def with_supplies(snapshot: FightSnapshot, supplies: Supplies) -> FightSnapshot:
    """Give a fight in which every character has what it now holds."""
    if supplies is _NO_SUPPLIES:
        return snapshot
    return snapshot._replace(fight=restocked(snapshot.fight, snapshot.rules, supplies))


class Decider:
    """Works out what a command would do, and commits nothing."""

    def __init__(
        self,
        journal: Journal,
        servers: Servers,
        worker: Worker,
        possessions: Possessions,
        faces: Faces | None,
    ) -> None:
        self._journal = journal
        self._servers = servers
        self._worker = worker
        self._possessions = possessions
        self._faces = faces

    async def supplies(self, snapshot: FightSnapshot, command: Command | None = None) -> Supplies:
        """Gather what the characters in a fight hold, with any that a command brings in."""
        if not (characters := in_fights.characters_in(snapshot.fight, command)):
            return _NO_SUPPLIES
        settings = (await self._servers.get(snapshot.guild)).settings
        return await in_fights.supplies_for(self._possessions, settings, snapshot.rules, characters)

    async def inputs(
        self, caller: Caller, snapshot: FightSnapshot, command: Command, asker: Member | None
    ) -> CommandInput:
        """Gather all that a command needs beside the fight. An `asker` has had its rules overruled."""
        past = (
            await self._journal.rewind(snapshot, min(command.steps, MAX_STEPS))
            if isinstance(command, Undo)
            else ()
        )
        defined = (await self._servers.get(caller.guild)).settings.conditions
        member, dice = asker or caller.member, self.dice_for(snapshot.key)
        supplies = await self.supplies(snapshot, command)
        return CommandInput(member, dice, bool(asker), caller.now, defined, past, supplies=supplies)

    async def rules_broken(
        self, caller: Caller, snapshot: FightSnapshot, command: Command, asker: Member
    ) -> Sequence[BrokenRule]:
        """Try a member's command without committing it, and list the rules that it breaks."""
        inputs = await self.inputs(caller, snapshot, command, asker)
        snapshot = with_supplies(snapshot, inputs.supplies)
        dry_run = dataclasses.replace(inputs, overruled=False, dice=sealed_source(snapshot.key))
        try:
            await decide_promptly(self._worker, snapshot.fight, snapshot.rules, command, dry_run)
        except RulesBroken as broken:
            return broken.rules
        return ()

    async def decide(self, fight: Fight, rules: Ruleset, command: Command, inputs: CommandInput) -> Decision:
        """Decide a command with the dice of `dice_for`."""
        if self._faces is None:
            return await decide_promptly(self._worker, fight, rules, command, inputs)
        # Supplied dice can be neither rolled twice nor sent to another process.
        return decide(fight, rules, command, inputs)

    def dice_for(self, key: bytes) -> DiceSource:
        """Give the dice that a key seals, unless the bot was started with dice of its own."""
        faces = self._faces
        return sealed_source(key) if faces is None else lambda epoch, roller, sides, nth: faces(sides)
