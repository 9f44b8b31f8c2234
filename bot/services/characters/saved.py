"""Members' saved characters, several to a server."""

import asyncio
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Row, bindparam, delete, insert, select, update

from bot.engine.commands.joining import Join, Wounds
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.system_data import read_system_data
from bot.engine.parsing.names import appearance, fold, pick, valid_name
from bot.engine.parsing.sheets import read_sheet, require_legal
from bot.engine.rules.ruleset import Ruleset
from bot.services.caller import Caller
from bot.services.characters.channels import remembered, remembering
from bot.services.locks import Locks
from bot.services.servers.settings import Server, Servers, audit_line
from bot.storage.database import Database
from bot.storage.tables import characters, drafts, new_id

MAX_CHARACTERS = 25
read_wounds = msgspec.json.Decoder(Wounds, dec_hook=read_system_data).decode
_OWNED = (
    select(characters)
    .where(characters.c.guild_id == bindparam("guild"), characters.c.user_id == bindparam("user"))
    .order_by(characters.c.chosen.desc())
)


class Unapproved(Refusal):
    """A character cannot fight until staff approve it."""


class Character(NamedTuple):
    """A saved sheet."""

    id: int
    name: str
    rules: Ruleset
    sheet: Sheet
    approved: bool = False
    wounds: Wounds | None = None
    chosen: int = 0


def to_json(value: Sheet | Wounds) -> str:
    """Write a sheet or wounds for a text column."""
    return msgspec.json.encode(value).decode()


def edition_of(shown: object) -> int:
    """Give a checksum of some sheets, for a button that must not act on a later edit."""
    return zlib.crc32(msgspec.json.encode(shown, order="sorted"))


def _character(row: Row[Any], server: Server) -> Character:
    sheet = msgspec.json.decode(row.sheet, type=Sheet)
    wounds = read_wounds(row.wounds) if row.wounds else None
    return Character(row.id, row.name, server.system(row.system), sheet, row.approved, wounds, row.chosen)


def choose(owned: Sequence[Character], name: str) -> Character:
    """Find a character by name, or take the one in use."""
    if not owned:
        raise Refusal("There is no character here yet. Make one with /character create.")
    return pick(name, owned, "character", lambda each: each.name) if name else owned[0]


def require_room(owned: Sequence[Character], names: Sequence[str]) -> None:
    """Refuse new characters that clash by name, or that are too many."""
    taken = {appearance(each.name) for each in owned}
    for name in names:
        if appearance(name) in taken:
            raise Refusal(
                f"You already have a character called {name}. Use /character edit, or another name."
            )
        taken.add(appearance(name))
    if len(owned) + len(names) > MAX_CHARACTERS:
        raise Refusal(
            f"You can keep {MAX_CHARACTERS} characters in a server. Use /character delete to make room."
        )


def join_as_preset(rules: Ruleset, preset: str, name: str) -> Join:
    """Make the command that joins a fight with a ready-made sheet."""
    chosen = pick(preset, rules.sheet.presets, "character or preset", lambda each: each.name)
    return Join(name, read_sheet(rules, chosen.stats, chosen.attacks))


class Characters:
    """Keeps characters legal, and each member's own."""

    def __init__(self, database: Database, servers: Servers) -> None:
        self._db = database
        self._servers = servers
        self._locks = Locks()

    async def owned(self, guild: int, user: int) -> list[Character]:
        """List a member's characters, the one in use first."""
        server = await self._servers.get(guild)
        return [
            _character(row, server) for row in await self._db.rows(_OWNED, {"guild": guild, "user": user})
        ]

    async def owned_here(self, caller: Caller) -> list[Character]:
        """List the caller's characters, the one that they play in this channel first."""
        last_played = await remembered(self._db, caller, caller.user)
        return sorted(await self.owned(caller.guild, caller.user), key=lambda each: each.id != last_played)

    async def get(self, caller: Caller, name: str = "") -> Character:
        """Find one of the caller's characters, by default the one that they play in this channel."""
        return choose(await self.owned_here(caller), name)

    async def by_id(self, caller: Caller, character: int) -> Character:
        """Find the character that one of the caller's buttons names."""
        for each in await self.owned(caller.guild, caller.user):
            if each.id == character:
                return each
        raise Refusal("That character has been deleted.")

    async def create(self, caller: Caller, *new: tuple[str, Ruleset, Sheet]) -> list[Character]:
        """Save new characters, all or none, and put the last in use."""
        made = [
            Character(new_id(), valid_name(name), rules, require_legal(rules, sheet))
            for name, rules, sheet in new
        ]
        async with self._locks[caller.user]:
            owned = await self.owned(caller.guild, caller.user)
            require_room(owned, [each.name for each in made])
            mine = insert(characters).values(guild_id=caller.guild, user_id=caller.user, approved=False)
            await self._db.commit(
                *(
                    mine.values(id=each.id, system=each.rules.key, chosen=chosen, **_columns(each))
                    for chosen, each in enumerate(made, owned[0].chosen + 1 if owned else 1)
                ),
                remembering(self._db, caller, made[-1].id),
            )
        return made

    async def edit(self, caller: Caller, character: int, name: str, sheet: Sheet) -> Character:
        """Rewrite a character. Any approval lapses."""
        async with self._locks[caller.user]:
            return await self._rewrite(caller, await self.by_id(caller, character), valid_name(name), sheet)

    async def change_sheet(self, caller: Caller, character: int, edit: Callable[[Sheet], Sheet]) -> Character:
        """Apply an edit to a character's sheet as it now stands. Any approval lapses."""
        async with self._locks[caller.user]:
            old = await self.by_id(caller, character)
            return await self._rewrite(caller, old, old.name, await asyncio.to_thread(edit, old.sheet))

    async def _rewrite(self, caller: Caller, old: Character, name: str, sheet: Sheet) -> Character:
        if (name, sheet) == (old.name, old.sheet):
            return old
        if name != old.name:
            others = [each for each in await self.owned(caller.guild, caller.user) if each.id != old.id]
            require_room(others, [name])
        new = old._replace(name=name, sheet=require_legal(old.rules, sheet), approved=False)
        await self._db.commit(
            update(characters).where(characters.c.id == old.id).values(approved=False, **_columns(new)),
            # A builder opened on the old sheet would save over this edit.
            delete(drafts).filter_by(guild_id=caller.guild, user_id=caller.user, character_id=old.id),
            audit_line(caller, f"edited the sheet of {name}"),
        )
        return new

    async def use(self, caller: Caller, name: str) -> Character:
        """Put a character in use."""
        owned = await self.owned(caller.guild, caller.user)
        chosen = choose(owned, name)
        await self._db.commit(
            update(characters).where(characters.c.id == chosen.id).values(chosen=owned[0].chosen + 1),
            remembering(self._db, caller, chosen.id),
        )
        return chosen

    async def delete(self, caller: Caller, character: int) -> Character:
        """Delete a character. Fights keep their own copy."""
        doomed = await self.by_id(caller, character)
        await self._db.write(delete(characters).where(characters.c.id == doomed.id))
        return doomed

    async def record_wounds(self, *wounded: Character) -> None:
        """Store the wounds that these characters now have, or lack."""
        await self._db.commit(
            *(
                update(characters)
                .where(characters.c.id == each.id)
                .values(wounds=each.wounds and to_json(each.wounds))
                for each in wounded
            )
        )

    async def joining(self, guild: int, user: int, rules: Ruleset, name: str = "") -> Join | None:
        """Make the command that brings a member's character into a fight, if they have one that fits."""
        owned = await self.owned(guild, user)
        exact = [each for each in owned if fold(each.name) == fold(name)]
        if name and not exact and any(fold(name) == fold(preset.name) for preset in rules.sheet.presets):
            return None
        if not name:
            owned = [each for each in owned if each.rules is rules]
        if not owned:
            return None
        chosen = choose(owned, name)
        if chosen.rules is not rules:
            raise Refusal(
                f"{chosen.name} is a {chosen.rules.title} character, and this fight is {rules.title}."
            )
        if (await self._servers.get(guild)).settings.approval == "on" and not chosen.approved:
            raise Unapproved(
                f"Staff must approve {chosen.name} first, with /gm approve. A preset needs no approval."
            )
        return Join(chosen.name, chosen.sheet, chosen.id, wounds=chosen.wounds)


def _columns(character: Character) -> dict[str, str]:
    return {"name": character.name, "folded": fold(character.name), "sheet": to_json(character.sheet)}
