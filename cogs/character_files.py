"""`/character export` and `import`."""

import asyncio

import discord
from discord import app_commands

from bot.engine.text import counted, listed
from bot.services.characters import choose
from bot.services.files import transfer
from bot.services.files.entries import Entry
from bot.ui import suggestions
from bot.ui.attachments import importing, offer
from bot.ui.call import Call
from bot.ui.card import Reply, tell
from bot.ui.gate import Cog, replies


class CharacterFiles(Cog):
    """Characters on their way to or from another server."""

    extends = "character"

    @app_commands.command()
    @app_commands.describe(name="One of your characters; all of them if left out")
    @app_commands.autocomplete(name=suggestions.characters)
    @replies
    async def export(self, call: Call, name: str = "") -> Reply:
        """Download your characters as JSON."""
        owned = await call.app.characters.owned(call.caller.guild, call.caller.user)
        named = choose(owned, name)
        # The one in use goes last, which is the one that an import puts in use.
        entries = [Entry.of(each.name, each.rules, each.sheet) for each in ([named] if name else owned[::-1])]
        lead = f"{counted(len(entries), 'character')}, for /character import."
        return offer(lead, transfer.export("characters", "json", entries))

    @app_commands.command(name="import")
    @app_commands.describe(file="A JSON file from /character export")
    @replies
    async def import_characters(self, call: Call, file: discord.Attachment) -> Reply:
        """Add every character in a file, or none if any is wrong."""
        app, caller = call.app, call.caller
        async with importing(file) as data:
            entries = await asyncio.to_thread(
                transfer.read_characters, data, await app.fights.rules_here(caller)
            )
            made = await app.characters.create(caller, *((e.name, e.rules, e.sheet()) for e in entries))
        waiting = " Staff must approve imported characters." if call.server.settings.approval == "on" else ""
        return tell(f"Imported {listed(each.name for each in made)}. {made[-1].name} is in use.{waiting}")
