"""`/character portrait`."""

import discord
from discord import app_commands

from bot.dice import escape
from bot.engine.model.refusals import Refusal
from bot.engine.parsing.names import valid_name
from bot.pictures.portrait import MAX_UPLOAD_BYTES
from bot.services.profiles import profile as profiles
from bot.ui import suggestions
from bot.ui.components import Card, Colour, Portrait, Reply, private_reply, text
from bot.ui.dispatch.attachments import fetch
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, slash_handler
from bot.ui.options import CHARACTER_HELP
from cogs.character.profile import member_characters, member_filled


async def _npc_names(context: InteractionContext) -> list[str]:
    app, caller, member = context.app, context.caller, member_filled(context)
    if member != caller.user:
        return await app.portraits.npc_names(caller.guild, member) if caller.staff else []
    saved = await app.bestiary.names(caller, (await app.fights.rules_here(caller)).key)
    return [*await app.portraits.npc_names(caller.guild, member), *saved.values()]


class PortraitCog(Cog):
    """Gives characters and NPCs their faces."""

    extends = "character"

    @app_commands.command()
    @app_commands.describe(
        image="A PNG, JPEG, WebP, GIF or AVIF, up to 10 MiB. It is cropped to a square",
        name=CHARACTER_HELP,
        npc="Instead of a character: every NPC that you add or speak as under this name",
        remove="Take the portrait away",
        member="Staff: whose portrait to remove",
    )
    @app_commands.autocomplete(name=member_characters, npc=suggestions.suggest(_npc_names, free=True))
    @slash_handler
    async def portrait(
        self,
        context: InteractionContext,
        image: discord.Attachment | None = None,
        name: str = "",
        npc: str = "",
        remove: bool = False,
        member: discord.Member | discord.User | None = None,
    ) -> Reply:
        """Give a character or an NPC a portrait, for its cards and its token."""
        owner = member.id if member else context.caller.user
        if name and npc:
            raise Refusal("Give a character's “name” or an “npc”, not both.")
        if remove == (image is not None):
            raise Refusal("Either attach an “image”, or set “remove” to True.")
        if image is None:
            return await _remove(context, owner, name, npc)
        if owner != context.caller.user:
            raise Refusal("Only its owner can give someone a portrait. Leave out “member”.")
        return await _set(context, image, name, npc)


async def _set(context: InteractionContext, upload: discord.Attachment, name: str, npc: str) -> Reply:
    app, caller = context.app, context.caller
    if npc:
        name = valid_name(npc)
        image = await _read_picture(context, upload)
        await app.portraits.set_for_npc(caller, name, image)
        where = "Any NPC that you call by this name has it, numbered or not, except while it is hidden."
    else:
        character = await profiles.find_character(app, caller, caller.user, name)
        name, image = character.name, await _read_picture(context, upload)
        await app.portraits.set_for_character(caller, character.id, image)
        where = "It is on their profile, their cards and their token."
    saved = text(f"**{escape(name)}** has a new portrait.\n-# {where}")
    return Reply(private=Card([saved], Colour.GOOD, portrait=Portrait(name, image)))


async def _read_picture(context: InteractionContext, upload: discord.Attachment) -> bytes:
    if upload.size > MAX_UPLOAD_BYTES:
        raise Refusal("That picture is over the limit of 10 MiB. Crop it, or send a screenshot of it.")
    with context.app.workers.files.reserve(context.caller.user):
        return await profiles.shrink(context.app, await fetch(upload))


async def _remove(context: InteractionContext, member: int, name: str, npc: str) -> Reply:
    app, caller = context.app, context.caller
    profiles.require_own_or_staff(caller, member, "portrait")
    if npc:
        name = await profiles.remove_npc_portrait(app, caller, member, npc)
    else:
        character = await profiles.find_character(app, caller, member, name)
        await profiles.remove_portrait(app, caller, member, character)
        name = character.name
    return private_reply(f"{name} has no portrait now. Cards that are already posted keep it.")
