"""`/settings`: how a server runs."""

from collections.abc import Iterable

import discord
from discord import app_commands

from bot.dice import escape
from bot.engine.refusals import Refusal
from bot.services.options import all_settings, find_setting
from bot.ui.call import Call
from bot.ui.card import Reply, paged, tell
from bot.ui.gate import Cog, pressed, replies
from bot.ui.suggestions import filled, suggest


def _roles(call: Call) -> dict[int, str]:
    """Give the roles that can be the GM role, to a member who may change settings."""
    guild = call.interaction.guild
    # Discord's own permission setting is only a default, which a server can loosen.
    if guild is None or not call.manages_server:
        raise Refusal("Settings are for members with Manage Server.")
    return {role.id: role.name for role in guild.roles if not role.is_default()}


async def _names(call: Call) -> list[str]:
    return [setting.name for setting in all_settings(call.caller, _roles(call))]


async def _values(call: Call) -> Iterable[str]:
    return find_setting(filled(call, "name"), call.caller, _roles(call)).values


class ServerSettings(Cog):
    """Settings and house rules."""

    settings = app_commands.Group(
        name="settings",
        description="How this server runs fights",
        default_permissions=discord.Permissions(manage_guild=True),
    )

    @settings.command()
    @replies
    async def show(self, call: Call) -> Reply:
        """Show every setting and house rule."""
        return await self.page(call, 0)

    @pressed("settings")
    async def page(self, call: Call, page: int) -> Reply:
        """Show a page of them."""
        lines = [
            f"`{each.name}` **{escape(each.get(call.server.settings))}**\n-# {escape(each.summary)}"
            for each in all_settings(call.caller, _roles(call))
        ]
        return call.panel(paged("Settings", lines, page, "settings"))

    @settings.command(name="set")
    @app_commands.describe(name="The setting or house rule", value="Its new value")
    @app_commands.autocomplete(name=suggest(_names), value=suggest(_values, free=True))
    @replies
    async def change(self, call: Call, name: str, value: str) -> Reply:
        """Change a setting. A fight keeps the house rules that it opened with."""
        setting = find_setting(name, call.caller, _roles(call))
        shown = setting.get(setting.put(call.server.settings, value))
        await call.app.servers.change(
            call.caller, lambda now: setting.put(now, value), f"set {setting.name} to {shown}"
        )
        return tell(f"{setting.name} is now {shown}.")
