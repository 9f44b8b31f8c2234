"""Time a full bestiary: `python -m benchmarks.bestiary`."""

import asyncio
import time
from statistics import median
from tempfile import TemporaryDirectory

from bot.rulesets.registry import RULESETS
from bot.services.bestiary import Bestiary
from bot.services.caller import Caller
from bot.services.files import transfer
from bot.services.files.entries import MAX_ENTRIES
from bot.storage.database import Database

RULES = RULESETS["vadratha"]
CALLER = Caller(guild=1, channel=1, user=1, once=1, now=0)
ROWS = "".join(f"Bandit {n},{n % 90 + 1},12,Axe +3 1d8+1; Bow +2 1d6\n" for n in range(MAX_ENTRIES))


async def measure(database: Database) -> None:
    """Print how long an import takes, and the median of 500 searches for each thing typed."""
    bestiary, began = Bestiary(database), time.perf_counter()
    await bestiary.save(CALLER, transfer.read_npcs(f"name,hp,ac,attacks\n{ROWS}".encode(), RULES))
    print(f"import of {MAX_ENTRIES:,} NPCs: {(time.perf_counter() - began) * 1000:.0f} ms")
    for typed in ("", "dit", "bandit 99", "zzz"):
        times = []
        for _ in range(500):
            began = time.perf_counter()
            await bestiary.search(CALLER, RULES.key, typed, 25)
            times.append((time.perf_counter() - began) * 1000)
        print(f"search for {typed!r}: {median(times):.3f} ms; the first took {times[0]:.3f} ms")


async def main() -> None:
    """Measure against a fresh SQLite file."""
    with TemporaryDirectory() as folder:
        async with Database(f"sqlite:///{folder}/bestiary.db") as database:
            await measure(database)


if __name__ == "__main__":
    asyncio.run(main())
