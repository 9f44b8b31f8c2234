"""A character's profile, who may see it, and the changes that its owner and staff can make."""

from functools import partial
from typing import NamedTuple

from sqlalchemy import Insert, delete, select
from sqlalchemy.exc import IntegrityError

from bot.engine.model.inventory import ItemCount
from bot.engine.model.refusals import Refusal
from bot.engine.parsing.names import fold, matching_key, pick_whole
from bot.pictures.portrait import count_pixels, make_portrait
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character, choose
from bot.services.possessions.catalogue import held_by
from bot.services.profiles.biography import valid_biography
from bot.services.profiles.portraits import NpcName
from bot.services.records.character_record import CharacterRecord, record_of
from bot.services.servers.settings import audit_line, require_staff
from bot.storage.tables import biographies

# A picture of up to this many pixels is shrunk sooner than a process could be started for it.
_SMALL_PICTURE = 4_000_000


class Profile(NamedTuple):
    """What anyone in the server may know of a character, but for its sheet."""

    member: int
    character: Character
    portrait: bytes
    biography: str
    record: CharacterRecord
    items: list[ItemCount]


async def profile_of(app: App, guild: int, member: int, character: Character) -> Profile:
    """Gather a character's profile."""
    portrait = await app.portraits.image_of(guild, character.id)
    biography = await biography_of(app, character.id)
    record, items = await record_of(app.db, character.id), await held_by(app, guild, character.id)
    return Profile(member, character, portrait, biography, record, items)


async def find_character(app: App, caller: Caller, member: int, name: str = "") -> Character:
    """Find a member's character by name, or else the one that they play here.

    Other players must give a whole name, and are offered none, so that an unplayed character stays a secret.
    """
    owned = await _characters_of(app, caller, member)
    if member == caller.user:
        return choose(owned, name)
    if not owned:
        raise Refusal("That member has no character here.")
    if caller.staff or not name:
        return choose(owned, name)
    by_name = {fold(each.name): each for each in owned}
    if (key := matching_key(name, by_name)) is None:
        raise Refusal("That member has no character of that name. Type all of it, or leave it out.")
    return by_name[key]


async def _characters_of(app: App, caller: Caller, member: int) -> list[Character]:
    if member in (await app.servers.get(caller.guild)).bans and not caller.staff:
        return []
    return await app.played.ranked(caller, member)


async def character_by_id(app: App, caller: Caller, member: int, character: int) -> Character:
    """Find the character that a button on a profile names."""
    for each in await _characters_of(app, caller, member):
        if each.id == character:
            return each
    raise Refusal("That character has been deleted.")


async def may_share(app: App, caller: Caller, member: int, character: Character) -> bool:
    """Tell whether the caller may post a profile: their own, or that of someone who is played here."""
    if member == caller.user:
        return True
    played = await app.played.here(caller, member)
    banned = member in (await app.servers.get(caller.guild)).bans
    return played is not None and played.id == character.id and not banned


async def shrink(app: App, upload: bytes) -> bytes:
    """Make a portrait of an upload, off the event loop. The member must hold a place with the worker."""
    worker = app.workers.files
    pixels = await worker.call(partial(count_pixels, upload), small=True)
    return await worker.call(partial(make_portrait, upload), small=pixels <= _SMALL_PICTURE)


async def remove_portrait(app: App, caller: Caller, member: int, character: Character) -> None:
    """Remove a character's portrait. Staff may remove anyone's, which is audited."""
    audit = _moderating(caller, member, "portrait", character.name)
    await app.portraits.remove(caller.guild, character.id, *audit)


async def remove_npc_portrait(app: App, caller: Caller, member: int, name: str) -> str:
    """Remove the portrait of one of a member's NPCs, and give its name."""
    require_own_or_staff(caller, member, "portrait")
    name = pick_whole(name, await app.portraits.npc_names(caller.guild, member), "NPC with a portrait")
    audit = _moderating(caller, member, "portrait", name)
    await app.portraits.remove(caller.guild, NpcName(member, fold(name)), *audit)
    return name


def require_own_or_staff(caller: Caller, member: int, what: str) -> None:
    """Refuse to let a player remove part of another member's profile."""
    if member != caller.user:
        require_staff(caller, f"remove another member's {what}")


def _moderating(caller: Caller, member: int, what: str, name: str) -> list[Insert]:
    """Allow a removal, and give the audit line that it needs if it is of another member's."""
    require_own_or_staff(caller, member, what)
    if member == caller.user:
        return []
    return [audit_line(caller, f"removed the {what} of {name}, played by", member)]


async def biography_of(app: App, character: int) -> str:
    """Give a character's biography, which is empty if it has none."""
    row = await app.db.first(select(biographies.c.text).filter_by(character_id=character))
    return str(row.text) if row else ""


async def set_biography(app: App, caller: Caller, character: Character, typed: str) -> None:
    """Save the biography of one of the caller's characters. An empty one is removed."""
    if not (biography := valid_biography(typed)):
        await remove_biography(app, caller, caller.user, character)
        return
    row = {"character_id": character.id, "guild_id": caller.guild, "user_id": caller.user, "text": biography}
    try:
        await app.db.write(app.db.upsert(biographies, row))
    except IntegrityError:
        raise Refusal("That character has been deleted.") from None


async def remove_biography(app: App, caller: Caller, member: int, character: Character) -> None:
    """Remove a character's biography. Staff may remove anyone's, which is audited."""
    audit = _moderating(caller, member, "biography", character.name)
    await app.db.commit(delete(biographies).filter_by(character_id=character.id), *audit)
