"""One interaction, as a handler sees it."""

from dataclasses import dataclass
from typing import Any, cast

import discord

from bot.engine.names import MAX_NAME
from bot.engine.text import clean
from bot.services.app import App
from bot.services.caller import Caller
from bot.services.servers import Server
from bot.ui.card import Block, Card, Colour, Reply

_UPLOADS = (discord.ComponentType.media_gallery.value, discord.ComponentType.file.value)


@dataclass(frozen=True, slots=True)
class Call:
    """The interaction, who is behind it, and the services that can answer it."""

    interaction: discord.Interaction
    app: App
    caller: Caller
    server: Server

    @classmethod
    async def of(cls, interaction: discord.Interaction, app: App) -> "Call":
        """Work out who is asking."""
        guild, user, message = interaction.guild_id or 0, interaction.user, interaction.message
        server = await app.servers.get(guild)
        role = server.settings.gm_role
        has_role = role is not None and isinstance(user, discord.Member) and user.get_role(role) is not None
        channel = interaction.channel
        caller = Caller(
            guild,
            interaction.channel_id or 0,
            user.id,
            # A private panel acts on a fight once, however often it is clicked.
            once=message.id if message and message.flags.ephemeral else interaction.id,
            now=now(),
            staff=has_role or _manages(interaction),
            parent=channel.parent_id if isinstance(channel, discord.Thread) else None,
        )
        return cls(interaction, app, caller, server)

    @property
    def manages_server(self) -> bool:
        """Whether the member has Manage Server."""
        return _manages(self.interaction)

    @property
    def on_panel(self) -> bool:
        """Whether this came from a control on a private message."""
        return self.interaction.message is not None and self.interaction.message.flags.ephemeral

    @property
    def display_name(self) -> str:
        """The member's name, made fit for a combatant."""
        return name_for(self.interaction.user)

    @property
    def _data(self) -> dict[str, Any]:
        return cast("dict[str, Any]", self.interaction.data)

    @property
    def chosen(self) -> str:
        """The value picked from a menu."""
        return str(self._data["values"][0])

    @property
    def fields(self) -> dict[str, str]:
        """What was typed into a form, by field; empty for anything but a form."""
        boxes = (label["component"] for label in self._data.get("components", ()))
        return {box["custom_id"]: (box.get("value") or "").strip() for box in boxes}

    def panel(self, card: Card) -> Reply:
        """Show a private card, in place of the private one that was clicked if there is one."""
        return Reply(update=card) if self.on_panel else Reply(private=card)

    def without_controls(self, prefix: str, *added: Block) -> Card | None:
        """Rebuild the clicked card without the rows of controls whose ids begin this way.

        A card with a picture or a file is left alone, since an edit would have to upload it again.
        """
        message = self.interaction.message
        box: Any = message.components[0].to_dict() if message and message.components else {}
        blocks = box.get("components", ())
        if not blocks or any(block["type"] in _UPLOADS for block in blocks):
            return None
        kept = [
            each
            for each in blocks
            if not each.get("components", [{}])[0].get("custom_id", "").startswith(prefix)
        ]
        return Card([*kept, *added], Colour(box["accent_color"]))


def now() -> int:
    """Give the time in seconds since 1970, by discord.py's clock, which a simulation can move."""
    return int(discord.utils.utcnow().timestamp())


def name_for(user: discord.abc.User) -> str:
    """Make a member's display name fit for a combatant."""
    return clean(user.display_name.replace(",", " ").replace("，", " "))[:MAX_NAME].strip() or "Fighter"


def _manages(interaction: discord.Interaction) -> bool:
    allowed = interaction.permissions
    return interaction.guild_id is not None and (allowed.manage_guild or allowed.administrator)
