"""Getting a reply to Discord in time, in as few requests as it allows."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from bot.ui.card import Block, Card, Field, Form, Reply, notice, text

log = logging.getLogger(__name__)

# Discord gives 3 seconds to acknowledge, and the request itself takes some of them.
PATIENCE = 2.0
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
_ALREADY_ANSWERED, _MALFORMED, _AUTOMOD = 40060, 50035, 200000
# After these, unlike a 404, the interaction can still be answered.
_REJECTIONS = (400, 403, 413)
_CAUSES = {
    40005: "The file is too large for this server.",
    50001: "I need View Channel here.",
    50013: "I need Send Messages here, or Send Messages in Threads.",
    160005: "This thread is locked.",
    _AUTOMOD: "This server's AutoMod blocked my reply.",
}
UPLOADS = (discord.ComponentType.media_gallery.value, discord.ComponentType.file.value)
_DONE = notice("Done.")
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
            # Discord rejects a form whose starting text is over its own limit.
            max_length=max(field.longest, len(field.value)),
            style=discord.TextStyle.long if field.longest > 300 else discord.TextStyle.short,
        )

    def is_finished(self) -> bool:
        return True


def message(card: Card, *, editing: bool = False) -> dict[str, Any]:
    """Turn a card into the arguments of any of discord.py's ways to send or edit."""
    pinged = [discord.Object(user) for user in dict.fromkeys(card.pings) if user][:100]
    mentions = discord.AllowedMentions(everyone=False, roles=False, users=pinged) if pinged else _NO_PINGS
    arguments: dict[str, Any] = {"allowed_mentions": mentions}
    if card.content and not editing:
        return arguments | {"content": card.content}
    box = {"type": 17, "accent_color": int(card.colour), "components": card.blocks}
    arguments["view"] = _Layout([box if card.blocks else text(card.content)])
    if card.files:
        files = [discord.File(io.BytesIO(data), name) for name, data in card.files.items()]
        arguments["attachments" if editing else "files"] = files
    return arguments


async def post(client: discord.Client, channel_id: int, card: Card, *, may_attach: bool = True) -> None:
    """Send a card to a channel. If its files are forbidden, which fails it all, send it without them."""
    channel = client.get_partial_messageable(channel_id)
    if card.files:
        if may_attach:
            with suppress(discord.Forbidden):
                await channel.send(**message(card))
                return
        kept = [block for block in card.blocks if block["type"] not in UPLOADS]
        card = card._replace(blocks=[*kept, text("-# To show it all, I need Attach Files here.")], files={})
    await channel.send(**message(card))


class Delivery:
    """Answers one interaction. If the work is slow, it acknowledges privately first."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferring: asyncio.Task[object] | None = None
        self._timer = asyncio.get_running_loop().call_later(PATIENCE, self._defer)

    def _defer(self) -> None:
        # A form that a command opened has no message to update, so it too must be shown as thinking.
        thinking = self._interaction.message is None
        self._deferring = asyncio.create_task(
            self._interaction.response.defer(ephemeral=True, thinking=thinking)
        )

    async def send(self, reply: Reply) -> None:
        """Deliver a reply. What it announces is already committed, so a public card tries every way."""
        self._timer.cancel()
        failure = await self._failure(self._deferring or self._respond(reply))
        if failure and _code(failure) != _ALREADY_ANSWERED:
            await self._unacknowledged(reply, failure)
        elif self._deferring:
            await self._after_deferring(reply)
        elif reply.update or reply.private:
            await self._follow(reply.private if reply.update else None, reply.public)
        elif failure and reply.public and await self._answered_privately():
            await self._announce(reply.public)

    def _respond(self, reply: Reply) -> Awaitable[object]:
        response = self._interaction.response
        if reply.form:
            return response.send_modal(_PopUp(reply.form))
        if reply.update:
            return response.edit_message(**message(reply.update, editing=True))
        if reply.public and not reply.private:
            return response.send_message(**message(reply.public))
        return response.send_message(ephemeral=True, **message(reply.private or _DONE))

    async def _unacknowledged(self, reply: Reply, failure: Exception) -> None:
        """Make up for a first response that came too late, or that Discord would not take."""
        rejected = getattr(failure, "status", None) in _REJECTIONS
        if rejected and not self._deferring:
            await self._failure(self._interaction.response.send_message(ephemeral=True, **_excuse(failure)))
        # What Discord has just found fault with would fare no better in the channel.
        at_fault = _code(failure) in (_AUTOMOD, _MALFORMED) and not (reply.update or reply.private)
        if reply.public and not at_fault and self._may_post():
            await self._failure(self._to_channel(reply.public))

    async def _answered_privately(self) -> bool:
        """Tell a second process's refusal from this one's own answer, which arrived and was then retried."""
        with suppress(*UNDELIVERED):
            return (await self._interaction.original_response()).flags.ephemeral
        return True

    async def _after_deferring(self, reply: Reply) -> None:
        private = notice("That took too long to open. Please try again.") if reply.form else reply.private
        edit = reply.update
        if self._interaction.message is None:
            edit, private = private or _DONE, None
        editing = self._interaction.edit_original_response
        if edit and (failure := await self._failure(editing(**message(edit, editing=True)))):
            # This also fills the placeholder, which would otherwise swallow a public follow-up.
            await self._apologise(failure)
        await self._follow(private, reply.public)

    async def _follow(self, private: Card | None, public: Card | None) -> None:
        if private:
            await self._failure(self._interaction.followup.send(ephemeral=True, **message(private)))
        if public:
            await self._announce(public)

    async def _announce(self, card: Card) -> None:
        """Post a card afresh, since Discord notifies nobody of an edit."""
        ways = [self._to_webhook, self._to_channel] if self._may_post() else [self._to_webhook]
        # A follow-up links to its command, whose options may be secret, so the channel is better.
        for way in ways if self._interaction.message else reversed(ways):
            failure = await self._failure(way(card))
            if failure is None:
                return
            if _code(failure) == _AUTOMOD:
                break
        await self._apologise(failure)

    def _may_post(self) -> bool:
        """Avoid asking for a 403, since Discord bans an address that collects them."""
        interaction = self._interaction
        if interaction.guild_id is None:
            return True
        allowed = interaction.app_permissions
        in_thread = isinstance(interaction.channel, discord.Thread)
        may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        # A server can add the commands without the bot.
        is_member = interaction.client.get_guild(interaction.guild_id) is not None
        return is_member and allowed.view_channel and may_send

    async def _to_webhook(self, card: Card) -> None:
        await self._interaction.followup.send(**message(self._signed(card)))

    async def _to_channel(self, card: Card) -> None:
        interaction = self._interaction
        may_attach = interaction.app_permissions.attach_files
        await post(interaction.client, interaction.channel_id or 0, self._signed(card), may_attach=may_attach)

    def _signed(self, card: Card) -> Card:
        """Say who asked, since Discord does so only on a first response."""
        if not card.nameless:
            return card
        asker = text(f"-# For {self._interaction.user.mention}")
        return card._replace(blocks=[*(card.blocks or [text(card.content)]), asker], content="")

    async def _apologise(self, failure: Exception | None) -> None:
        await self._failure(self._interaction.followup.send(ephemeral=True, **_excuse(failure)))

    async def _failure(self, request: Awaitable[object]) -> Exception | None:
        """Make a request, and give what went wrong, if anything did."""
        try:
            await request
        except UNDELIVERED as error:
            level = logging.ERROR if _code(error) == _MALFORMED else logging.WARNING
            log.log(level, "A reply to interaction %s failed: %s", self._interaction.id, error)
            return error
        return None


def _code(failure: Exception | None) -> int:
    return failure.code if isinstance(failure, discord.HTTPException) else 0


def _excuse(failure: Exception | None) -> dict[str, Any]:
    cause = _CAUSES.get(_code(failure), "Discord would not take my reply.")
    return message(
        notice(f"{cause} Whatever you changed is saved, and /init show has any fight as it stands.")
    )
