"""Several processes on one PostgreSQL database."""

import asyncio
import json

import pytest
from sqlalchemy import update

from bot.rulesets.registry import RULESETS
from bot.storage.tables import journal
from tests.faults.venue import busy, card_of, open_venue
from tests.standin import text_of
from tests.storage.conftest import scratch_postgres

# A new process looks for reminders this soon, with a little to spare.
FIRST_SWEEP = 33

pytestmark = pytest.mark.postgres


@pytest.fixture
async def venue():
    """Two servers, each on a shard with a process of its own."""
    async with scratch_postgres() as url, open_venue(url, guilds=2) as venue:
        venue.shard = lambda number: venue.discord.run_bot(url, shard_count=2, shard_ids=[number])
        async with venue.shard(0) as first, venue.shard(1) as second:
            venue.bots = first, second
            yield venue
            assert "Traceback" not in first.log + second.log


async def test_killing_one_shard_under_load_loses_nothing_and_the_other_plays_on(venue):
    rooms = [await venue.fight(guild) for guild in (0, 1, 0, 1)]
    async with busy(rooms) as sent:
        await venue.bots[1].kill()
        await rooms[0].player.click(rooms[0].card, "End turn")
    await asyncio.gather(*sent[rooms[0]], *sent[rooms[2]])
    await venue.bots[1].start()
    for room, commands in sent.items():
        assert await room.check([*commands, await room.wound()]) > 5
    assert venue.discord.rest.syncs == 1


async def test_every_system_plays_to_its_end_and_gives_its_log(venue):
    for number, system in enumerate(RULESETS):
        room = venue.room(number % 2)
        gm, player = room.gm, room.player
        await gm.slash("init start", system=system)
        await player.slash("init join", character=RULESETS[system].sheet.presets[0].name)
        await card_of(gm.slash("init add", name="Ogre", stats="hp 900"))
        for command in ("init next", "init next", "undo"):
            await card_of(gm.slash(command))
        assert "takes 1 damage" in text_of(await card_of(room.wound()))
        await card_of(gm.click((await gm.slash("init end")).message, "End fight"))
        assert len(await room.applied()) == 8
        assert json.loads((await gm.slash("init log")).files["fight.json"])


async def test_two_processes_on_one_shard_apply_and_announce_each_command_once(venue):
    room = await venue.fight()
    async with venue.shard(0):
        sent = [room.wound() for _ in range(20)]
        await asyncio.gather(*map(card_of, sent))
        await asyncio.gather(*(each.until(lambda each=each: len(each.requests) > 1) for each in sent))
        assert await room.check(sent) == 20
    assert sum("Ogre takes" in text_of(each) for each in room.gm.messages) == 20


async def test_each_reminder_fires_once_even_with_a_shard_run_twice(venue):
    rooms = [await venue.fight(guild) for guild in (0, 1)]
    for room in rooms:
        assert "is now" in (await room.staff.slash("settings set", name="reminder", value="1 hour")).text
    await venue.database.write(update(journal).values(at=journal.c.at - 2 * 60 * 60))

    def reminders():
        return [sum("⏰" in text_of(each) for each in room.gm.messages) for room in rooms]

    async with venue.shard(0):
        await asyncio.sleep(FIRST_SWEEP)
        await venue.discord.rest.until(lambda: all(reminders()))
    assert reminders() == [1, 1]
