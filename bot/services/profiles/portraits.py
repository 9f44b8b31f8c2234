"""The portraits of saved characters and of NPCs."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import Executable, delete, insert, select
from sqlalchemy.exc import IntegrityError

from bot.engine.model.refusals import Refusal
from bot.engine.parsing.names import fold
from bot.services.caller import Caller
from bot.services.locks import Locks
from bot.storage.database import Database
from bot.storage.tables import new_id, portraits

MAX_NPC_PORTRAITS = 200
_CACHED_SUBJECTS = 50_000
_CACHED_BYTES = 8_000_000


class NpcName(NamedTuple):
    """Every NPC to which a member gives this name."""

    member: int
    folded: str


# Whom a portrait shows: a saved character by its id, or NPCs by their name.
Subject = int | NpcName


class StoredPortrait(NamedTuple):
    """A portrait's row, without its picture."""

    id: int
    member: int
    # As it was typed. It is empty for a character.
    npc: str


class Portraits:
    """Keeps portraits. Who has one is held in memory, so that a card without one costs no query."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._locks = Locks()
        self.forget_all()

    def forget(self, guild: int) -> None:
        """Drop one server's list from memory, after a character has been deleted with its portrait."""
        self._listings.pop(guild, None)

    def forget_all(self) -> None:
        """Drop all that is held in memory, after an erasure."""
        # The caches are replaced, so that a read that is under way can only fill an old one.
        self._listings: LRUCache[int, dict[Subject, StoredPortrait]] = LRUCache(
            _CACHED_SUBJECTS, lambda listing: min(1 + len(listing), _CACHED_SUBJECTS)
        )
        self._images: LRUCache[int, bytes] = LRUCache(_CACHED_BYTES, len)

    async def listing(self, guild: int) -> dict[Subject, StoredPortrait]:
        """List a server's portraits by whom they show."""
        if (known := self._listings.get(guild)) is not None:
            return known
        async with self._locks[guild]:
            return await self._load(guild)

    async def _load(self, guild: int) -> dict[Subject, StoredPortrait]:
        cache = self._listings
        if (listing := cache.get(guild)) is None:
            columns = select(*portraits.c["id", "user_id", "character_id", "npc"])
            listing = {}
            for row in await self._db.rows(columns.filter_by(guild_id=guild)):
                subject = row.character_id or NpcName(row.user_id, fold(row.npc))
                listing[subject] = StoredPortrait(row.id, row.user_id, row.npc)
            cache[guild] = listing
        return listing

    async def images(self, wanted: Collection[int]) -> dict[int, bytes]:
        """Give pictures by their portraits' ids."""
        cache = self._images
        found = {each: cache[each] for each in wanted if each in cache}
        if missing := set(wanted) - found.keys():
            rows = await self._db.rows(
                select(portraits.c.id, portraits.c.image).where(portraits.c.id.in_(missing))
            )
            for row in rows:
                found[row.id] = cache[row.id] = row.image
        return found

    async def image_of(self, guild: int, subject: Subject) -> bytes:
        """Give someone's picture, which is empty if they have none."""
        if (stored := (await self.listing(guild)).get(subject)) is None:
            return b""
        return (await self.images([stored.id])).get(stored.id, b"")

    async def npc_names(self, guild: int, member: int) -> list[str]:
        """List the NPCs that a member has given portraits."""
        listing = await self.listing(guild)
        return sorted(each.npc for each in listing.values() if each.npc and each.member == member)

    async def set_for_character(self, caller: Caller, character: int, image: bytes) -> None:
        """Give one of the caller's characters a portrait, in place of any that it has."""
        async with self._locks[caller.guild]:
            try:
                await self._replace(caller, character, image, character_id=character, npc="")
            except IntegrityError:
                raise Refusal("That character has been deleted.") from None

    async def set_for_npc(self, caller: Caller, name: str, image: bytes) -> None:
        """Give a portrait to the NPCs that the caller calls by a name."""
        subject = NpcName(caller.user, fold(name))
        async with self._locks[caller.guild]:
            listing = await self._load(caller.guild)
            kept = sum(bool(each.npc) and each.member == caller.user for each in listing.values())
            if subject not in listing and kept >= MAX_NPC_PORTRAITS:
                raise Refusal(
                    f"You can keep {MAX_NPC_PORTRAITS} portraits of NPCs in a server. "
                    "Make room with the “remove” option."
                )
            await self._replace(caller, subject, image, character_id=None, npc=name)

    async def _replace(self, caller: Caller, subject: Subject, image: bytes, **shows: object) -> None:
        mine = {"guild_id": caller.guild, "user_id": caller.user}
        saving = insert(portraits).values(id=new_id(), image=image, **mine, **shows)
        await self._delete(caller.guild, subject, [saving])

    async def remove(self, guild: int, subject: Subject, *alongside: Executable) -> None:
        """Delete a portrait, and commit other statements with that."""
        async with self._locks[guild]:
            if subject not in await self._load(guild):
                raise Refusal("There is no portrait to remove.")
            await self._delete(guild, subject, alongside)

    async def _delete(self, guild: int, subject: Subject, alongside: Sequence[Executable]) -> None:
        old = (await self._load(guild)).get(subject)
        deleting = [delete(portraits).filter_by(id=old.id)] if old else []
        self._listings.pop(guild, None)
        await self._db.commit(*deleting, *alongside)
        if old:
            self._images.pop(old.id, None)
