"""Members' saved characters, several to a server."""

import asyncio
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from sqlalchemy import Insert, Row, bindparam, delete, insert, select, update

from bot.engine.commands.joining import Join
from bot.engine.model.inventory import ItemCount
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.state import Wounds
from bot.engine.model.system_data import read_system_data
from bot.engine.model.text import counted
from bot.engine.parsing.items import item_key
from bot.engine.parsing.names import appearance, fold, pick, valid_name
from bot.engine.parsing.sheets import read_sheet, require_legal, require_playable
from bot.engine.rules import growth
from bot.engine.rules.growth import Grant
from bot.engine.rules.ruleset import Ruleset
from bot.services.caller import Caller
from bot.services.characters import former_names
from bot.services.characters.channels import remembered, remembering
from bot.services.characters.character import Character, CharacterStatus, Hold
from bot.services.locks import Locks
from bot.services.possessions.store import Possessions
from bot.services.servers.settings import MAX_CHARACTERS, Server, Servers, ServerSettings, audit_line
from bot.storage.database import Database
from bot.storage.tables import characters, drafts, new_id, possessions

POINT = "point"
read_wounds = msgspec.json.Decoder(Wounds, dec_hook=read_system_data).decode
_POINTS = select(possessions.c.amount).where(
    possessions.c.character_id == characters.c.id, possessions.c.key == item_key(POINT)
)
_OWNED = (
    select(*characters.c["id", "name", "system", "sheet", "approved", "wounds", "chosen"])
    .add_columns(*characters.c["status", "granted", "hold", "staff_note"], _POINTS.label("points"))
    .where(characters.c.guild_id == bindparam("guild"), characters.c.user_id == bindparam("user"))
    .order_by(characters.c.status != CharacterStatus.ACTIVE.value, characters.c.chosen.desc())
)


def to_json(value: Sheet | Wounds | Grant) -> str:
    """Write a sheet, wounds or a grant for a text column."""
    return msgspec.json.encode(value).decode()


def edition_of(shown: object) -> int:
    """Give a checksum of some sheets, for a button that must not act on a later edit."""
    return zlib.crc32(msgspec.json.encode(shown, order="sorted"))


def _character(row: Row[Any], server: Server) -> Character:
    sheet = msgspec.json.decode(row.sheet, type=Sheet)
    wounds = read_wounds(row.wounds) if row.wounds else None
    return Character(
        row.id,
        row.name,
        server.system(row.system),
        sheet,
        row.approved,
        wounds,
        row.chosen,
        CharacterStatus(row.status),
        row.points or 0,
        msgspec.json.decode(row.granted, type=Grant) if row.granted else None,
        Hold(row.hold) if row.hold else None,
        row.staff_note or "",
    )


def choose(owned: Sequence[Character], name: str) -> Character:
    """Find a character by name, or take the one in use."""
    if not owned:
        raise Refusal("There is no character here yet. Make one with /character create.")
    return pick(name, owned, "character", lambda each: each.name) if name else owned[0]


def require_room(owned: Sequence[Character], names: Sequence[str], settings: ServerSettings) -> None:
    """Refuse new characters that clash by name, or that are too many."""
    _require_free_names(owned, names)
    in_play, most = sum(each.is_active for each in owned), settings.max_characters
    if most and in_play + len(names) > most:
        raise Refusal(
            f"This server allows {counted(most, 'character')} each, and you have {in_play}. "
            "Use /character delete, or ask staff to retire one."
        )
    if len(owned) + len(names) > MAX_CHARACTERS:
        raise Refusal(
            f"You can keep {MAX_CHARACTERS} characters in a server. Use /character delete to make room."
        )


def _require_free_names(owned: Sequence[Character], names: Sequence[str]) -> None:
    taken = {appearance(each.name) for each in owned}
    for name in names:
        if appearance(name) in taken:
            raise Refusal(
                f"You already have a character called {name}. Use /character edit, or another name."
            )
        taken.add(appearance(name))


def _is_waiting_on_staff(character: Character, settings: ServerSettings) -> bool:
    """Tell whether a new copy of a character would be rid of something that only staff can lift."""
    unrested = character.wounds is not None and settings.resting == "staff"
    return not character.is_active or character.hold is Hold.BY_STAFF or unrested


def join_as_preset(rules: Ruleset, preset: str, name: str) -> Join:
    """Make the command that joins a fight with a ready-made sheet."""
    chosen = pick(preset, rules.sheet.presets, "character or preset", lambda each: each.name)
    return Join(name, read_sheet(rules, chosen.stats, chosen.attacks))


class Characters:
    """Keeps characters legal, and each member's own."""

    def __init__(self, database: Database, servers: Servers, holdings: Possessions) -> None:
        self._db = database
        self._servers = servers
        self._possessions = holdings
        # By member, for any change that depends on what their characters are.
        self.locks = Locks()
        # Called with the server, the member and the id of a character that has come to need approval.
        self.on_submitted: Callable[[int, int, int], None] = lambda *_: None

    async def owned(self, guild: int, user: int) -> list[Character]:
        """List a member's characters, the one in use first, and the dead and retired last."""
        server = await self._servers.get(guild)
        return [
            _character(row, server) for row in await self._db.rows(_OWNED, {"guild": guild, "user": user})
        ]

    async def owned_here(self, caller: Caller) -> list[Character]:
        """List the caller's characters, the one that they play in this channel first."""
        last_played = await remembered(self._db, caller, caller.user)
        owned = await self.owned(caller.guild, caller.user)
        return sorted(owned, key=lambda each: (not each.is_active, each.id != last_played))

    async def get(self, caller: Caller, name: str = "") -> Character:
        """Find one of the caller's characters, by default the one that they play in this channel."""
        return choose(await self.owned_here(caller), name)

    async def by_id(self, caller: Caller, character: int) -> Character:
        """Find the character that one of the caller's buttons names."""
        for each in await self.owned(caller.guild, caller.user):
            if each.id == character:
                return each
        raise Refusal("That character has been deleted.")

    async def create(
        self, caller: Caller, *new: tuple[str, Ruleset, Sheet], imported: bool = False
    ) -> list[Character]:
        """Save new characters, all or none, and put the last in use.

        One that is `imported` may be past the limits of creation, and then waits for staff.
        """
        settings = (await self._servers.get(caller.guild)).settings
        async with self.locks[caller.user]:
            former = await former_names.of_member(self._db, caller.guild, caller.user)
            require = require_playable if imported else require_legal
            made = [
                _new_character(valid_name(name), rules, require(rules, sheet), former)
                for name, rules, sheet in new
            ]
            owned = await self.owned(caller.guild, caller.user)
            require_room(owned, [each.name for each in made], settings)
            mine = insert(characters).values(guild_id=caller.guild, user_id=caller.user, approved=False)
            await self._db.commit(
                *(
                    mine.values(id=each.id, system=each.rules.key, chosen=chosen, **_columns(each))
                    for chosen, each in enumerate(made, _next_chosen(owned))
                ),
                remembering(self._db, caller, made[-1].id),
            )
        for each in made:
            if each.awaits_approval(settings):
                self.on_submitted(caller.guild, caller.user, each.id)
        return made

    async def edit(self, caller: Caller, character: int, name: str, sheet: Sheet) -> Character:
        """Rewrite a character. Any approval lapses."""
        async with self.locks[caller.user]:
            return await self._rewrite(caller, await self.by_id(caller, character), valid_name(name), sheet)

    async def change_sheet(self, caller: Caller, character: int, edit: Callable[[Sheet], Sheet]) -> Character:
        """Apply an edit to a character's sheet as it now stands. Any approval lapses."""
        async with self.locks[caller.user]:
            old = await self.by_id(caller, character)
            return await self._rewrite(caller, old, old.name, await asyncio.to_thread(edit, old.sheet))

    async def _rewrite(self, caller: Caller, old: Character, name: str, sheet: Sheet) -> Character:
        """Make an owner's edit."""
        rules, settings = old.rules.sheet, (await self._servers.get(caller.guild)).settings
        sheet = growth.with_granted_numbers(rules, sheet, old.grant)
        if (name, sheet) == (old.name, old.sheet):
            return old
        if appearance(name) != appearance(old.name):
            await self._require_may_rename(caller, old, name, settings)
        if errors := growth.build_errors(rules, sheet, old.allowance):
            raise Refusal(" ".join(errors))
        new = old._replace(name=name, sheet=require_playable(old.rules, sheet), approved=False, staff_note="")
        if old.hold in (Hold.GROWN, Hold.FORMER_NAME):
            # Staff have allowed it nothing yet, so what its owner takes off cannot be put back later.
            grant = growth.grant_for(rules, sheet, new.points_spent)
            former = await former_names.of_member(self._db, caller.guild, caller.user)
            new = new._replace(grant=grant, hold=_hold_on_newcomer(name, grant, former))
        return await self.store(
            caller, caller.user, old, new, audit_line(caller, f"edited the sheet of {name}")
        )

    async def _require_may_rename(
        self, caller: Caller, old: Character, name: str, settings: ServerSettings
    ) -> None:
        """Keep a name from passing between a character and a fresh copy of it."""
        # Staff may have sent it back for its name.
        if _is_waiting_on_staff(old._replace(hold=None), settings):
            state = "waiting for a rest" if old.is_active else old.status
            raise Refusal(f"{old.name} is {state}, so only staff can rename them, with /gm edit.")
        if appearance(name) in await former_names.of_member(self._db, caller.guild, caller.user):
            raise Refusal(f"You deleted a character called {name}, and only staff can give that name again.")

    async def store(
        self, caller: Caller, member: int, old: Character, new: Character, audit: Insert
    ) -> Character:
        """Write an edit, and take or give back the points that it moves. The member's lock must be held."""
        others = [each for each in await self.owned(caller.guild, member) if each.id != old.id]
        if new.name != old.name:
            _require_free_names(others, [new.name])
        columns: dict[str, object] = {**_columns(new), "approved": new.approved}
        if new.approved:
            columns |= {"approved_name": new.name, "approved_sheet": columns["sheet"]}
        freed = old.points_spent - new.points_spent
        async with self._possessions.changing(old.id) as locked:
            if freed:
                await locked.add(old.id, new.name, [ItemCount(POINT, freed)])
            for statement in (
                update(characters).filter_by(id=old.id).values(columns),
                # A builder opened on the old sheet would save over this edit.
                delete(drafts).filter_by(guild_id=caller.guild, user_id=member, character_id=old.id),
                audit,
            ):
                await locked.connection.execute(statement)
        if new.is_active and new.awaits_approval((await self._servers.get(caller.guild)).settings):
            self.on_submitted(caller.guild, member, new.id)
        return new._replace(points=old.points + freed)

    async def use(self, caller: Caller, name: str) -> Character:
        """Put a character in use."""
        owned = await self.owned(caller.guild, caller.user)
        chosen = choose(owned, name)
        chosen.require_active()
        await self._db.commit(
            update(characters).where(characters.c.id == chosen.id).values(chosen=_next_chosen(owned)),
            remembering(self._db, caller, chosen.id),
        )
        return chosen

    async def delete(self, caller: Caller, character: int) -> Character:
        """Delete a character. Fights keep their own copy."""
        settings = (await self._servers.get(caller.guild)).settings
        async with self.locks[caller.user]:
            doomed = await self.by_id(caller, character)
            async with self._possessions.changing(doomed.id) as locked:
                await locked.connection.execute(delete(characters).where(characters.c.id == doomed.id))
                if _is_waiting_on_staff(doomed, settings):
                    await former_names.record(locked.connection, caller.guild, caller.user, doomed.name)
                    await locked.connection.execute(audit_line(caller, f"deleted {doomed.name}"))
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
        chosen.require_may_play((await self._servers.get(guild)).settings)
        return Join(chosen.name, chosen.sheet, chosen.id, wounds=chosen.wounds)


def _new_character(name: str, rules: Ruleset, sheet: Sheet, former: set[str]) -> Character:
    grant = growth.grant_for(rules.sheet, sheet)
    return Character(new_id(), name, rules, sheet, grant=grant, hold=_hold_on_newcomer(name, grant, former))


def _hold_on_newcomer(name: str, grant: Grant | None, former: set[str]) -> Hold | None:
    if appearance(name) in former:
        return Hold.FORMER_NAME
    return Hold.GROWN if grant else None


def _next_chosen(owned: Sequence[Character]) -> int:
    return max((each.chosen for each in owned), default=0) + 1


def _columns(character: Character) -> dict[str, str | None]:
    return {
        "name": character.name,
        "folded": fold(character.name),
        "sheet": to_json(character.sheet),
        "granted": to_json(character.grant) if character.grant else None,
        "hold": character.hold.value if character.hold else None,
        "staff_note": character.staff_note or None,
    }
