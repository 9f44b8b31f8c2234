"""Whom a member may speak as."""

import asyncio
from typing import NamedTuple

from bot.engine.flow.reader import FightReader
from bot.engine.model.refusals import Refusal
from bot.engine.model.sheet import Sheet
from bot.engine.model.state import Combatant
from bot.engine.model.text import listed
from bot.engine.parsing import lookup
from bot.engine.parsing.names import fold, pick
from bot.engine.rules.ruleset import Ruleset
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character
from bot.services.profiles.fight_portraits import portraits_of
from bot.services.profiles.portraits import NpcName
from bot.storage.journal import FightSnapshot


class Speaker(NamedTuple):
    """A character or an NPC that speaks a post."""

    name: str
    # The member who typed that name.
    named_by: int
    rules: Ruleset
    # An NPC that has only a portrait has no sheet.
    sheet: Sheet | None
    portrait: bytes
    npc: bool = False
    character: int | None = None

    @property
    def has_secret_stats(self) -> bool:
        """Whether its numbers are kept from players."""
        return self.npc and not (self.sheet and self.sheet["public"])


async def speaker_names(app: App, caller: Caller) -> list[str]:
    """List the caller's combatants in plain view, then their saved characters, then their other NPCs."""
    snapshot, rules = await app.fights.find(caller), await app.fights.rules_here(caller)
    fighting = lookup.played_by(snapshot.reader, caller.member) if snapshot else []
    names = [who.name for who in fighting]
    names += [character.name for character in await app.played.ranked(caller)]
    names += (await app.bestiary.names(caller, rules.key)).values()
    names += await app.portraits.npc_names(caller.guild, caller.user)
    unique: dict[str, str] = {}
    for name in names:
        unique.setdefault(fold(name), name)
    return list(unique.values())


async def find_speaker(app: App, caller: Caller, typed: str) -> Speaker:
    """Find whom the caller names, or else whom they play here."""
    snapshot = await app.fights.find(caller)
    if not typed:
        return await _usual_speaker(app, caller, snapshot)
    if snapshot:
        _refuse_if_hidden(snapshot.reader, caller, typed)
    name = pick(typed, await speaker_names(app, caller), "character or NPC of yours")
    if snapshot:
        for who in lookup.played_by(snapshot.reader, caller.member):
            if fold(who.name) == fold(name):
                return await _combatant(app, snapshot, who)
    for character in await app.characters.owned(caller.guild, caller.user):
        if fold(character.name) == fold(name):
            return await _character(app, caller, character)
    if snapshot:
        _refuse_if_hidden(snapshot.reader, caller, name)
    return await _saved_npc(app, caller, name)


def _refuse_if_hidden(reader: FightReader, caller: Caller, name: str) -> None:
    """Stop a GM from giving away a hidden NPC, whose name is likely to be in their bestiary too."""
    known = lookup.known_to(reader, caller.member)
    called = [who for who in known if fold(name) in (fold(who.name), fold(who.group))]
    if called and all(who.hidden for who in called):
        raise Refusal(f"{called[0].name} is hidden, and a post would give it away. Use /gm reveal first.")


async def _usual_speaker(app: App, caller: Caller, snapshot: FightSnapshot | None) -> Speaker:
    """Give the caller's combatant whose turn it is, else their only one, else their character here."""
    own: list[Combatant] = []
    if snapshot:
        own = [who for who in snapshot.fight.combatants if who.owner == caller.user and not who.hidden]
        acting = [who for who in own if who.id in snapshot.fight.acting]
        fighting = acting or [who for who in own if not who.npc]
        if len(fighting) == 1:
            return await _combatant(app, snapshot, fighting[0])
    if own:
        raise Refusal(f"Name the “speaker”: {listed((who.name for who in own), 'or')}.")
    if character := await app.played.here(caller):
        return await _character(app, caller, character)
    raise Refusal(
        "You have no character here. Make one with /character create, "
        "or name an NPC from your bestiary as the “speaker”."
    )


async def _combatant(app: App, snapshot: FightSnapshot, who: Combatant) -> Speaker:
    portrait = (await portraits_of(app, snapshot.guild, [who])).get(who.name, b"")
    sheet = None if snapshot.fight.is_honour_duel else who.sheet
    return Speaker(who.name, who.author, snapshot.rules, sheet, portrait, who.npc)


async def _character(app: App, caller: Caller, character: Character) -> Speaker:
    portrait = await app.portraits.image_of(caller.guild, character.id)
    return Speaker(
        character.name, caller.user, character.rules, character.sheet, portrait, character=character.id
    )


async def _saved_npc(app: App, caller: Caller, name: str) -> Speaker:
    rules = await app.fights.rules_here(caller)
    saved = await app.bestiary.find(caller, rules.key, name)
    sheet = await asyncio.to_thread(saved.sheet) if saved else None
    portrait = await app.portraits.image_of(caller.guild, NpcName(caller.user, fold(name)))
    return Speaker(name, caller.user, rules, sheet, portrait, npc=True)
