"""Saved NPCs, private to a member, in one server and one system."""

from collections.abc import Sequence

from cachetools import TTLCache
from sqlalchemy import bindparam, delete, insert, select

from bot.engine.names import fold
from bot.engine.refusals import Refusal
from bot.engine.ruleset import Ruleset
from bot.engine.sheets import read_sheet
from bot.engine.stat_line import read_pairs, sheet_keys, with_pairs, write_stats
from bot.services.caller import MEMORY_SECONDS, Caller
from bot.services.files.entries import MAX_ENTRIES, Entry
from bot.services.locks import Locks
from bot.storage.database import Database
from bot.storage.tables import bestiary

# The cache is sized in names, at about 200 bytes each.
_CACHED_NAMES = 50_000
_SHELF = [bestiary.c[column] == bindparam(column) for column in ("guild_id", "user_id", "system")]
_NAMED = bestiary.c.folded == bindparam("folded")
_NAMES = select(bestiary.c.folded, bestiary.c.name).where(*_SHELF)
_ENTRIES = select(*(bestiary.c[field] for field in Entry._fields)).where(*_SHELF)
_ONE = _ENTRIES.where(_NAMED)
_DELETE = delete(bestiary).where(*_SHELF, _NAMED)


def _where(caller: Caller, system: str, **more: str) -> dict[str, int | str]:
    return {"guild_id": caller.guild, "user_id": caller.user, "system": system, **more}


class Bestiary:
    """Keeps NPCs, and their names in memory for autocomplete."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._locks = Locks()
        self._names: TTLCache[tuple[int, int, str], dict[str, str]] = TTLCache(
            _CACHED_NAMES, MEMORY_SECONDS, getsizeof=lambda names: 2 + len(names)
        )
        self._forgettings = 0

    def forget(self, guild: int | None = None, user: int | None = None) -> None:
        """Drop a server's or a member's names from memory, after their rows have been deleted."""
        self._forgettings += 1
        for key in [key for key in self._names if guild in (None, key[0]) and user in (None, key[1])]:
            del self._names[key]

    async def names(self, caller: Caller, system: str) -> dict[str, str]:
        """Give the caller's names in order, by their folded form."""
        if (names := self._names.get((caller.guild, caller.user, system))) is not None:
            return names
        async with self._locks[caller.user]:
            return await self._load(caller, system)

    async def _load(self, caller: Caller, system: str) -> dict[str, str]:
        key, forgettings = (caller.guild, caller.user, system), self._forgettings
        if (names := self._names.get(key)) is None:
            rows = await self._db.rows(_NAMES, _where(caller, system))
            names = dict(sorted((row.folded, row.name) for row in rows))
            # Rows read while an erasure was under way must not outlive it here.
            if forgettings == self._forgettings:
                self._names[key] = names
        return names

    async def search(self, caller: Caller, system: str, typed: str, most: int) -> list[str]:
        """List the names that hold what was typed, those that begin with it first."""
        names, wanted = await self.names(caller, system), fold(typed)
        holding = sorted([each for each in names if wanted in each], key=lambda each: each.find(wanted))
        return [names[each] for each in holding[:most]]

    async def entries(
        self, caller: Caller, system: str, start: int = 0, most: int = MAX_ENTRIES
    ) -> list[Entry]:
        """List the caller's NPCs by name."""
        some = _ENTRIES.order_by(bestiary.c.folded).offset(start).limit(most)
        return [Entry._make(row) for row in await self._db.rows(some, _where(caller, system))]

    async def find(self, caller: Caller, system: str, name: str) -> Entry | None:
        """Find an NPC by its whole name."""
        if fold(name) not in await self.names(caller, system):
            return None
        row = await self._db.first(_ONE, _where(caller, system, folded=fold(name)))
        return Entry._make(row) if row else None

    async def fill_in(self, caller: Caller, rules: Ruleset, name: str, stats: str, attacks: str) -> Entry:
        """Complete a typed NPC from the one saved under its name: stat by stat, and attacks as a whole."""
        if (saved := await self.find(caller, rules.key, name)) is None:
            return Entry(name, rules.key, stats, attacks)
        sheet = with_pairs(read_sheet(rules, saved.stats), read_pairs(stats, sheet_keys(rules.sheet)))
        return saved._replace(stats=write_stats(sheet, rules.sheet), attacks=attacks.strip() or saved.attacks)

    async def save(self, caller: Caller, entries: Sequence[Entry]) -> list[str]:
        """Save checked entries, all or none, and name those that took the place of others."""
        rows = [_where(caller, folded=fold(each.name), **each._asdict()) for each in entries]
        async with self._locks[caller.user]:
            before = {system: await self._load(caller, system) for system in {e.system for e in entries}}
            for system, names in before.items():
                after = names.keys() | {row["folded"] for row in rows if row["system"] == system}
                if len(after) > MAX_ENTRIES:
                    raise Refusal(
                        f"A bestiary holds at most {MAX_ENTRIES:,} NPCs, and this would make {len(after):,}. "
                        "Use /bestiary delete to make room."
                    )
            for system in before:
                self._names.pop((caller.guild, caller.user, system), None)
            async with self._db.transaction() as connection:
                await connection.execute(_DELETE, rows)
                await connection.execute(insert(bestiary), rows)
        return [each.name for each in entries if fold(each.name) in before[each.system]]

    async def delete(self, caller: Caller, rules: Ruleset, name: str) -> Entry:
        """Delete an NPC, which takes its whole name."""
        if (doomed := await self.find(caller, rules.key, name)) is None:
            raise Refusal(f"Your {rules.title} bestiary has no “{name[:64]}”. /bestiary list has the names.")
        async with self._locks[caller.user]:
            self._names.pop((caller.guild, caller.user, rules.key), None)
            await self._db.write(_DELETE, _where(caller, rules.key, folded=fold(name)))
        return doomed
