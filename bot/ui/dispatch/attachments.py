"""Taking a member's upload, and offering them a download."""

from collections.abc import Callable, Mapping
from functools import partial

import discord

from bot.engine.model.refusals import Refusal
from bot.services.characters.creatures import import_with_creatures
from bot.services.characters.files.importing import ImportReport
from bot.services.characters.files.transfer import MAX_BYTES, is_small
from bot.ui.components import Card, Reply, download, text
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.delivery import UNDELIVERED


async def read_upload(
    context: InteractionContext,
    file: discord.Attachment,
    read: Callable[[bytes], ImportReport],
    *,
    of_npcs: bool = False,
) -> ImportReport:
    """Download and parse an upload in a worker. A report that needs confirming is kept for the click."""

    async def fetch_and_read() -> ImportReport:
        if file.size > MAX_BYTES:
            raise Refusal("The file is over the limit of 1 MiB. Split it, or save it as plain CSV.")
        data = await fetch(file)
        report = await worker.call(partial(read, data), small=is_small(data))
        return await import_with_creatures(context.app, context.caller, report, of_npcs=of_npcs)

    worker = context.app.workers.files
    try:
        with worker.reserve(context.caller.user):
            return await context.app.bestiary.pending_imports.read(context.caller, fetch_and_read())
    except Refusal as refusal:
        raise Refusal(f"Nothing was imported. {refusal}") from None


async def fetch(file: discord.Attachment) -> bytes:
    """Download an upload whose size has been checked."""
    try:
        return await file.read()
    except UNDELIVERED:
        raise Refusal("I could not fetch the file from Discord. Attach it again.") from None


def offer(lead: str, files: Mapping[str, bytes]) -> Reply:
    """Answer privately with files, under a line of markdown."""
    return Reply(private=Card([text(lead), *map(download, files)], files=files))
