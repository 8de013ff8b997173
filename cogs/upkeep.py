"""What happens to tables and data when channels and servers come and go."""

import logging
from collections.abc import Callable

import discord
from discord.ext import commands, tasks

from bot.client import now
from bot.play.table import Ending, Table
from cogs.area import Area
from cogs.ui.live_message import RETRY_SECONDS
from cogs.ui.reply import note_failure
from data.errors import StoreError
from data.records import DAY

log = logging.getLogger(__name__)

KEEP_DAYS = 30  # after the bot is removed from a server


class Upkeep(Area):
    _restored = False

    async def cog_unload(self) -> None:
        self.hourly.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._restored:
            self._restored = True
            self.hourly.start()
            await self.boards.catch_up()

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        # Its threads go with it, and their boards find that out at their next redraw.
        await self._close_channel(channel.id, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._close_channel(deleted.thread_id, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        state = update.data["thread_metadata"]
        if state["archived"] or state.get("locked"):
            await self._close_channel(update.thread_id, Ending.THREAD_CLOSED, not state["archived"])

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.bot.chores.start(self.store.servers.mark_removed(guild.id, now()))
        await self._close(lambda table: table.guild_id == guild.id, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.bot.chores.start(self.store.servers.mark_removed(guild.id, None))

    @tasks.loop(hours=1)
    async def hourly(self) -> None:
        self.bot.chores.start(self._sweep())

    async def _sweep(self) -> None:
        """Notes removals and returns that happened while the bot was off, and erases old data."""
        servers = self.store.servers
        for guild_id, removed_at in (await servers.removals()).items():
            if not (self.bot.settings.shards.own(guild_id) and self.bot.hears(guild_id)):
                continue
            if self.bot.get_guild(guild_id):
                if removed_at is not None:
                    await servers.mark_removed(guild_id, None)
            elif removed_at is None:
                await servers.mark_removed(guild_id, now())
            elif now() - removed_at >= KEEP_DAYS * DAY:
                await servers.erase(guild_id)
                log.info("Erased the data of server %d, which removed the bot", guild_id)

    async def _close_channel(
        self, channel_id: int, ending: Ending, reachable: bool = False
    ) -> None:
        await self._close(lambda table: table.channel_id == channel_id, ending, reachable)

    async def _close(
        self, which: Callable[[Table], bool], ending: Ending, reachable: bool = False
    ) -> None:
        try:
            await self.boards.call_off(which, ending, reachable=reachable)
        except StoreError as error:
            note_failure(self.bot, error)
            self.bot.chores.start_after(
                RETRY_SECONDS[0], lambda: self._close(which, ending, reachable)
            )
