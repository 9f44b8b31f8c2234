"""Taking profiles into a character's export, and out of an import."""

import asyncio

from bot.pictures.portrait import make_portrait
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.characters.character import Character
from bot.services.characters.files.profiles import ExportedProfile
from bot.services.profiles.profile import biography_of, set_biography


async def exported_profile(app: App, caller: Caller, character: Character) -> ExportedProfile:
    """Give the biography and portrait of one of the caller's characters."""
    portrait = await app.portraits.image_of(caller.guild, character.id)
    return ExportedProfile(await biography_of(app, character.id), portrait)


async def import_profile(app: App, caller: Caller, character: Character, profile: ExportedProfile) -> None:
    """Give a new character the biography and portrait that came with it."""
    if profile.biography:
        await set_biography(app, caller, character, profile.biography)
    if profile.portrait:
        # A file can be edited, so its picture is made afresh like any other upload.
        image = await asyncio.to_thread(make_portrait, profile.portrait)
        await app.portraits.set_for_character(caller, character.id, image)
