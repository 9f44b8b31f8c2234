"""Notices which servers have removed the bot, so that their data is purged in time."""

import logging
from typing import cast

import discord
from discord.ext import tasks

from bot.services import removals
from bot.storage.database import StorageUnavailable
from bot.ui.call import now
from bot.ui.gate import Cog

log = logging.getLogger(__name__)


class Removals(Cog):
    """Follows removals as they happen, and sweeps for those that happened while the bot was down."""

    @Cog.listener()
    async def on_ready(self) -> None:
        """Start sweeping, now that the list of servers is whole."""
        if not self.sweep.is_running():
            self.sweep.start()

    async def cog_unload(self) -> None:
        """Stop sweeping."""
        self.sweep.cancel()

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Start the wait. An outage is another event, and leaves the server in the list."""
        await removals.note_removal(self.gate.app, guild.id, now())

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Call off the purge."""
        await removals.note_return(self.gate.app, guild.id)

    @tasks.loop(hours=6)
    async def sweep(self) -> None:
        """Compare the stored servers with those that the bot is in."""
        try:
            await removals.sweep(self.gate.app, self.is_member, now())
        except StorageUnavailable as error:
            log.warning("Could not sweep for removed servers: %s", error)

    def is_member(self, guild: int) -> bool | None:
        """Tell whether the bot is in a server, or give None unless its shard is ours and connected."""
        client = cast("discord.AutoShardedClient", self.gate.client)
        shard = client.get_shard((guild >> 22) % (client.shard_count or 1))
        if shard is None or shard.is_closed() or not client.is_ready():
            return None
        return client.get_guild(guild) is not None
