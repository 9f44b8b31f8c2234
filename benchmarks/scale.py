"""Long fights, many channels, memory and disk: `python -m benchmarks.scale`."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks.rig import RATE, Rig, Sender, Table, beside, done, p99, paced, print_table, rig
from benchmarks.turns import play
from bot.rulesets.registry import DEFAULT_SYSTEM, RULESETS

RULES = RULESETS[DEFAULT_SYSTEM]
LONG_FIGHT = 10_000
CHANNELS = 1000
SENDERS = 50
BURST = 8000
STORED = 10_000

Rows = list[tuple[str, str]]


def _bytes_in_use(file: Path) -> int:
    with closing(sqlite3.connect(file)) as db:
        pages, free, size = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * size)


async def _snapshot(both: Rig, table: Table) -> tuple[str, str]:
    """Time an attack, and an undo, as the fight now stands."""
    samples, undos = await play(both, table, 2), []
    for _ in range(60):
        await done(table.end_turn())
        undos.append((await done(table.gm.slash("undo"))).seconds)
    table.card = await done(table.end_turn())
    return beside(samples.attack, samples.floor), beside(undos, samples.floor)


async def _long_fight(both: Rig) -> Rows:
    table = await both.table(RULES, 10)
    await play(both, table, 1, 150)
    early, start = await _snapshot(both, table), _bytes_in_use(both.ours.file)
    await play(both, table, 1, LONG_FIGHT // 2)
    running = _bytes_in_use(both.ours.file)
    late = await _snapshot(both, table)
    seat = table.gm
    await done(seat.click((await seat.slash("init end")).message, "End fight"))
    return [
        ("`/attack` early in a fight; after 10,000 commands", f"{early[0]}; {late[0]}"),
        ("`/undo` early in a fight; after 10,000 commands", f"{early[1]}; {late[1]}"),
        ("Disk for each command, 10 combatants", f"{(running - start) / LONG_FIGHT:,.0f} bytes"),
        (
            "The same once the fight has ended",
            f"{(_bytes_in_use(both.ours.file) - start) / LONG_FIGHT:,.0f} bytes",
        ),
    ]


async def _per_second(senders: Sequence[Sender]) -> float:
    """Keep a fixed number of commands in flight, spread over the channels."""
    queue = islice(cycle(senders), BURST)

    async def keep_sending() -> None:
        for send in queue:
            await done(send())

    start = time.perf_counter()
    await asyncio.gather(*(keep_sending() for _ in range(SENDERS)))
    return BURST / (time.perf_counter() - start)


async def _busy_channels(both: Rig) -> Rows:
    ours: list[Sender] = [(await both.table(RULES, 10, staff=1)).end_turn for _ in range(CHANNELS)]
    seats = [both.floor.discord.seat(each, channel=each) for each in range(CHANNELS)]
    floor: list[Sender] = [lambda seat=seat: seat.slash("floor") for seat in seats]
    rates = [await _per_second(senders) for senders in (ours, floor)]
    steady = [p99(await paced(senders, 10 * RATE)) for senders in (ours, floor)]
    return [
        ("1,000 busy channels: commands a second", f"{rates[0]:,.0f}; the floor {rates[1]:,.0f}"),
        ("The same at 200 a second: 99th percentile", f"{steady[0]}; the floor {steady[1]}"),
    ]


async def _memory(both: Rig) -> Rows:
    await both.floor_times(1)
    # A first start also loads Alembic, which a start on a current database does not.
    await both.ours.process.restart()
    await both.ours.discord.seat().slash("roll", dice="d20")
    rows = [("Memory when idle", f"{both.ours.megabytes:.0f} MB; the floor {both.floor.megabytes:.0f} MB")]
    foe = RULES.sheet.foe
    for count in range(1, STORED + 1):
        seat = both.ours.discord.seat(count, channel=count)
        await seat.slash("init start")
        await done(seat.slash("init add", name=foe.name, stats=foe.stats, attacks=foe.attacks, count=10))
        if count in (STORED // 10, STORED // 2, STORED):
            rows.append((f"Memory with {count:,} open fights of 10", f"{both.ours.megabytes:.0f} MB"))
    return rows


async def _measure() -> None:
    rows: Rows = []
    for scenario in (_long_fight, _busy_channels, _memory):
        async with rig() as both:
            rows += await scenario(both)
    print_table("At scale", ["", "Measured"], rows)


def main() -> None:
    """Print the table."""
    asyncio.run(_measure())


if __name__ == "__main__":
    main()
