"""Getting a reply to Discord in time, in as few requests as it allows."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Sequence
from typing import Any

import aiohttp
import discord

from bot.ui.card import Block, Card, Field, Form, Reply, notice

log = logging.getLogger(__name__)

# Discord gives 3 seconds to acknowledge, and the request itself takes some of them.
PATIENCE = 2.0
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
_ALREADY_ANSWERED = 40060
_NO_PINGS = discord.AllowedMentions.none()


class _Layout(discord.ui.LayoutView):
    """Hands discord.py finished payloads, and asks it to remember nothing."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        super().__init__(timeout=None)
        self._blocks = list(blocks)

    def to_components(self) -> list[dict[str, Any]]:
        return self._blocks

    def has_components_v2(self) -> bool:
        return True

    def is_finished(self) -> bool:
        return True


class _PopUp(discord.ui.Modal):
    """A form whose submission is routed by its id, like a button."""

    def __init__(self, form: Form) -> None:
        super().__init__(title=form.title[:45], custom_id=form.id)
        for field in form.fields:
            self.add_item(discord.ui.Label(text=field.label[:45], component=self._box(field)))

    @staticmethod
    def _box(field: Field) -> discord.ui.TextInput[Any]:
        return discord.ui.TextInput(
            custom_id=field.name,
            default=field.value or None,
            placeholder=field.hint[:100] or None,
            required=field.required,
            max_length=field.longest,
            style=discord.TextStyle.long if field.longest > 300 else discord.TextStyle.short,
        )

    def is_finished(self) -> bool:
        return True


def message(card: Card, *, editing: bool = False) -> dict[str, Any]:
    """Turn a card into the arguments of any of discord.py's ways to send or edit."""
    pinged = [discord.Object(user) for user in dict.fromkeys(card.pings)][:100]
    mentions = discord.AllowedMentions(everyone=False, roles=False, users=pinged) if pinged else _NO_PINGS
    arguments: dict[str, Any] = {"allowed_mentions": mentions}
    if card.content and not editing:
        return arguments | {"content": card.content}
    blocks = card.blocks or [{"type": 10, "content": card.content}]
    arguments["view"] = _Layout([{"type": 17, "accent_color": int(card.colour), "components": blocks}])
    if card.files:
        files = [discord.File(io.BytesIO(data), name) for name, data in card.files.items()]
        arguments["attachments" if editing else "files"] = files
    return arguments


class Delivery:
    """Answers one interaction. If the work is slow, it acknowledges privately first."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferring: asyncio.Task[object] | None = None
        self._timer = asyncio.get_running_loop().call_later(PATIENCE, self._defer)

    def _defer(self) -> None:
        self._deferring = asyncio.create_task(self._interaction.response.defer(ephemeral=True))

    async def send(self, reply: Reply) -> None:
        """Deliver a reply. What it announces is already committed, so a public card gets a second try."""
        self._timer.cancel()
        interaction, public = self._interaction, reply.public
        try:
            if self._deferring:
                await self._deferring
                await self._after_deferring(reply)
            elif first := self._first(reply):
                await first
            elif public:
                await interaction.response.send_message(**message(public))
                return
            if reply.update and reply.private:
                await interaction.followup.send(ephemeral=True, **message(reply.private))
        except UNDELIVERED as error:
            log.warning("Could not answer interaction %s: %s", interaction.id, error)
            if public and getattr(error, "code", None) != _ALREADY_ANSWERED:
                await self._try(self._to_channel(public))
            return
        if public:
            await self._announce(public)

    def _first(self, reply: Reply) -> Awaitable[object] | None:
        response = self._interaction.response
        if reply.form:
            return response.send_modal(_PopUp(reply.form))
        if reply.update:
            return response.edit_message(**message(reply.update, editing=True))
        return response.send_message(ephemeral=True, **message(reply.private)) if reply.private else None

    async def _after_deferring(self, reply: Reply) -> None:
        interaction = self._interaction
        private = notice("That took too long to open. Please try again.") if reply.form else reply.private
        if interaction.message is None:
            await interaction.edit_original_response(**message(private or notice("Done."), editing=True))
        elif reply.update:
            await interaction.edit_original_response(**message(reply.update, editing=True))
        elif private:
            await interaction.followup.send(ephemeral=True, **message(private))

    async def _announce(self, card: Card) -> None:
        """Post a card as a new message, so that its ping notifies."""
        interaction = self._interaction
        # A follow-up links to its command, whose options may be secret, so the channel is better.
        channel_first = interaction.message is None and self._may_post()
        if channel_first and await self._try(self._to_channel(card)):
            return
        if not await self._try(interaction.followup.send(**message(card))) and not channel_first:
            await self._try(self._to_channel(card))

    def _may_post(self) -> bool:
        allowed = self._interaction.app_permissions
        in_thread = isinstance(self._interaction.channel, discord.Thread)
        return allowed.view_channel and (
            allowed.send_messages_in_threads if in_thread else allowed.send_messages
        )

    async def _to_channel(self, card: Card) -> None:
        channel = self._interaction.client.get_partial_messageable(self._interaction.channel_id or 0)
        await channel.send(**message(card))

    async def _try(self, sending: Awaitable[object]) -> bool:
        try:
            await sending
        except UNDELIVERED as error:
            log.warning("Could not post the card of interaction %s: %s", self._interaction.id, error)
            return False
        return True
