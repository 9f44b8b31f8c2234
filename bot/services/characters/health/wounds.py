"""Carrying a character's wounds from one fight into the next."""

from typing import NamedTuple

from sqlalchemy import case, update

from bot.engine.model.refusals import Refusal
from bot.engine.model.state import Combatant, Fight
from bot.engine.model.text import listed
from bot.engine.rules.wounds import is_dead, leaves_wounds, worse_of, wounds_of
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character, CharacterStatus
from bot.services.characters.health.aftermath import carries_wounds, may_heal, opener_of
from bot.services.characters.rows import setting_wounds
from bot.services.fights.history import newest_fights
from bot.services.servers.settings import ServerSettings, audit_line
from bot.storage.journal import NEWEST_SEQ, FightSnapshot
from bot.storage.tables import characters, fights

# Wounds cannot be kept from a fight once the member has been in this many newer ones.
_LOOK_BACK = 25
# A member's fights, newest first: those that are over by their end, and the others by their opening.
_RECENT = newest_fights(_LOOK_BACK, case((fights.c.open_in.is_(None), NEWEST_SEQ), else_=1))


class KeptWounds(NamedTuple):
    """A member's characters after a fight, and those whose death there waits for the member's word."""

    fight: int
    characters: list[Character]
    fallen: list[Character]


def _saved_characters(fight: Fight) -> dict[int, Combatant]:
    return {who.character: who for who in (*fight.bench, *fight.combatants) if who.character}


async def _fought_since(app: App, caller: Caller, snapshot: FightSnapshot) -> set[int]:
    """List the saved characters in the member's newer fights, in any channel."""
    since: set[int] = set()
    for row in await app.db.rows(_RECENT, {"guild": caller.guild, "user": caller.user}):
        if row.id == snapshot.id:
            return since
        if (newer := await app.fights.journal.by_id(row.id)) and leaves_wounds(newer.fight):
            since.update(_saved_characters(newer.fight))
    raise Refusal("That fight is too long ago. Keep wounds from the end of your latest one.")


async def _ended_fight(app: App, caller: Caller, fight: int | None) -> FightSnapshot:
    snapshot = await (app.fights.latest(caller) if fight is None else app.fights.journal.by_id(fight))
    if snapshot is None or snapshot.guild != caller.guild:
        raise Refusal("That fight is no longer on record.")
    if not snapshot.fight.ended:
        raise Refusal("This fight is not over. Keep your wounds once it has ended.")
    if not leaves_wounds(snapshot.fight):
        raise Refusal("A spar or an honour duel leaves no wounds.")
    return snapshot


async def keep(app: App, caller: Caller, fight: int | None = None) -> KeptWounds:
    """Keep the wounds of the caller's characters from a fight, by default the channel's last."""
    snapshot = await _ended_fight(app, caller, fight)
    fought = _saved_characters(snapshot.fight)
    mine = [each for each in await app.characters.owned(caller.guild, caller.user) if each.id in fought]
    if not mine:
        raise Refusal("None of your saved characters was in that fight. A preset keeps no wounds.")
    since = await _fought_since(app, caller, snapshot)
    if not (kept := [each for each in mine if each.id not in since]):
        raise Refusal(
            f"There has been a newer fight for {listed(e.name for e in mine)}. Keep wounds from that."
        )
    settings = (await app.servers.get(caller.guild)).settings
    opener = await app.db.first(opener_of(snapshot.id))
    opened_by_owner = opener is not None and opener.user_id == caller.user
    if not carries_wounds(settings, snapshot.fight, opened_by_owner=opened_by_owner):
        kept = [await _keep_once(app, settings, snapshot, each, fought[each.id]) for each in kept]
    return KeptWounds(
        snapshot.id, kept, [each for each in kept if each.is_active and is_dead(fought[each.id])]
    )


async def _keep_once(
    app: App, settings: ServerSettings, snapshot: FightSnapshot, character: Character, who: Combatant
) -> Character:
    """Store a fight's wounds, unless that has been done: a second time would undo a rest or a potion."""
    if character.wounds_from == snapshot.id:
        return character
    wounds = wounds_of(snapshot.reader, who)
    if not may_heal(settings, snapshot.fight, who):
        wounds = worse_of(character.rules.sheet, character.sheet, character.wounds, wounds)
    await app.db.write(setting_wounds(character.id, wounds).values(wounds_from=snapshot.id))
    return character._replace(wounds=wounds)


async def confirm_death(app: App, caller: Caller, fight: int, character: int) -> Character:
    """Let a death in an ended fight last, on the word of the character's owner."""
    mine = await app.characters.by_id(caller, character)
    mine.require_active()
    who = _saved_characters((await _ended_fight(app, caller, fight)).fight).get(character)
    if who is None or not is_dead(who):
        raise Refusal(f"{mine.name} did not die in that fight.")
    await app.db.commit(
        update(characters).filter_by(id=character).values(status=CharacterStatus.DEAD.value, died_in=fight),
        audit_line(caller, f"confirmed the death of {mine.name}"),
    )
    return mine
