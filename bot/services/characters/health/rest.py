"""Resting, which clears kept wounds and gives back daily uses."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Insert, select, update

from bot.engine.model.refusals import Refusal
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character, CharacterStatus
from bot.services.characters.whereabouts import fighting
from bot.services.profiles.profile import find_character
from bot.services.servers.settings import audit_line, require_staff
from bot.storage.tables import characters

_AT_ONCE = 50


class ServerRest(NamedTuple):
    """How many characters a rest for everyone restored, and how many missed it by being in a fight."""

    rested: int
    fighting: int


async def rest(app: App, caller: Caller, member: int, name: str) -> Character:
    """Rest one of a member's characters, and give it as it was."""
    if member != caller.user:
        require_staff(caller, "rest another member's character")
    elif (await app.servers.get(caller.guild)).settings.resting == "staff":
        require_staff(caller, "rest a character in this server")
    character = await find_character(app, caller, member, name)
    character.require_active()
    if character.id in await fighting(app, caller.guild, member):
        raise Refusal(f"{character.name} is in a fight, and can rest once it ends or they leave it.")
    if character.wounds is None and not (await app.possessions.of(character.id)).daily:
        raise Refusal(f"{character.name} has kept no wounds and spent no daily uses, so needs no rest.")
    audit = [audit_line(caller, f"rested {character.name}, played by", member)] if caller.staff else []
    await _restore(app, [character.id], audit)
    return character


async def rest_everyone(app: App, caller: Caller) -> ServerRest:
    """Rest every character in the server that is not in a fight."""
    require_staff(caller, "rest everyone")
    in_play = select(characters.c.id, characters.c.wounds.is_not(None).label("wounded")).filter_by(
        guild_id=caller.guild, status=CharacterStatus.ACTIVE.value
    )
    rows, busy = await app.db.rows(in_play), await fighting(app, caller.guild)
    rested = missed = 0
    await app.db.write(audit_line(caller, "rested everyone"))
    # In batches, so that a large server never keeps the database for long.
    for start in range(0, len(rows), _AT_ONCE):
        batch = rows[start : start + _AT_ONCE]
        held = await app.possessions.of_all([row.id for row in batch])
        tired = [row.id for row in batch if row.id in held and (row.wounded or held[row.id].daily)]
        if free := [each for each in tired if each not in busy]:
            await _restore(app, free)
        rested += len(free)
        missed += len(tired) - len(free)
    return ServerRest(rested, missed)


async def _restore(app: App, ids: Sequence[int], audit: Sequence[Insert] = ()) -> None:
    async with app.possessions.changing(*ids) as locked:
        for character in list(locked.holdings):
            await locked.start_new_day(character)
        healed = update(characters).where(characters.c.id.in_(ids)).values(wounds=None)
        for statement in (healed, *audit):
            await locked.connection.execute(statement)
