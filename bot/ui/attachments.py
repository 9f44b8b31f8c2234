"""Taking a member's upload, and offering them a download."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import discord

from bot.engine.refusals import Refusal
from bot.services.files.transfer import MAX_BYTES
from bot.ui.card import Card, Reply, download, text
from bot.ui.delivery import UNDELIVERED


@asynccontextmanager
async def importing(file: discord.Attachment) -> AsyncIterator[bytes]:
    """Fetch an upload that is within the limit. Any refusal inside says that nothing was imported."""
    try:
        yield await _fetch(file)
    except Refusal as refusal:
        raise Refusal(f"Nothing was imported. {refusal}") from None


async def _fetch(file: discord.Attachment) -> bytes:
    if file.size > MAX_BYTES:
        raise Refusal("The file is over the limit of 1 MiB. Split it, or save it as plain CSV.")
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("I could not fetch the file from Discord. Attach it again.") from None


def offer(lead: str, files: Mapping[str, bytes]) -> Reply:
    """Answer privately with files, under a line of markdown."""
    return Reply(private=Card([text(lead), *map(download, files)], files=files))
