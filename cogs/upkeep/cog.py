"""Ends tables whose channel or server has gone, and erases the data that is due to go."""

import logging
from functools import partial

import discord
from discord.ext import commands

from bot.platform import internals
from bot.runtime.agenda import Agenda
from bot.services import Services
from bot.tables.table import Ending
from cogs.tables.boards import Boards
from data.queries.servers import KEEP_DAYS
from data.records import DAY, NO_SERVER

log = logging.getLogger(__name__)

HOUR = 3_600_000
REBUILD_HOURS = 23  # so that a rebuild that is put off a little still comes within a day


class UpkeepCog(commands.Cog):
    def __init__(self, client: discord.Client, services: Services, boards: Boards) -> None:
        self.client = client
        self.services = services
        self.store = services.store
        self.boards = boards
        hourly = Agenda(services.scheduler, self._sweep_hourly)
        boards.context.on_ready.subscribe(lambda: hourly.wake(0))
        boards.context.on_ready.subscribe(self._look_after_files)
        self._scrubber = self.store.database.scrubber
        self._scrubber.on_put_off.subscribe(
            lambda: services.scheduler.retry(self._scrubber, self._scrubber.scrub)
        )

    def _look_after_files(self) -> None:
        """Not as the cog loads, which it also does for `shipbot doctor`."""
        scheduler = self.services.scheduler
        Agenda(scheduler, self._expire_copies).wake(0)
        scheduler.after(self, 0, self._rebuild_daily)  # in case the start had to put it off

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        # Its threads go with it, and their boards find that out at their next redraw.
        await self._lose(channel.guild.id, channel.id, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self._lose(deleted.guild_id, deleted.thread_id, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        state = update.data["thread_metadata"]
        where = update.guild_id, update.thread_id
        if state.get("locked"):
            await self._lose(*where, Ending.THREAD_CLOSED, not state["archived"])
        elif state["archived"]:
            archive = partial(self.boards.archive, *where)
            await self.services.scheduler.attempt(archive, archive)

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private():
            internals.uncache_thread(thread)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.services.tasks.start(self.store.servers.mark_removed(guild.id, self.services.now()))
        await self._lose(guild.id, None, Ending.NO_ACCESS)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.services.tasks.start(self.services.commands_only.discard(guild.id))
        self.services.tasks.start(self.store.servers.mark_removed(guild.id, None))

    async def _expire_copies(self, _id: int) -> int | None:
        return self.store.database.backend.expire_copies(self.services.now())

    async def _rebuild_daily(self) -> None:
        self.services.scheduler.after(self, REBUILD_HOURS * HOUR / 1000, self._rebuild_daily)
        await self._scrubber.scrub(any_size=True)

    async def _sweep_hourly(self, _id: int) -> int:
        await self._sweep()
        return self.services.now() + HOUR

    async def _sweep(self) -> None:
        """Note removals and returns that happened while the bot was off, and erase old data."""
        await self.services.scheduler.uptime.probe(NO_SERVER)
        servers, commands_only = self.store.servers, self.services.commands_only
        for guild_id in filter(self._hears, commands_only):
            unused = commands_only.is_unused(guild_id, self.services.now())
            if unused or self.client.get_guild(guild_id):
                await commands_only.discard(guild_id)
        for guild_id, removed_at in (await servers.removals()).items():
            if not self._hears(guild_id):
                continue
            if self.client.get_guild(guild_id) or guild_id in commands_only:
                if removed_at is not None:
                    await servers.mark_removed(guild_id, None)
            elif removed_at is None:
                await servers.mark_removed(guild_id, self.services.now())
            elif self.services.now() - removed_at >= KEEP_DAYS * DAY:
                await servers.erase(guild_id)
                log.info("Erased the data of server %d, which removed the bot", guild_id)

    def _hears(self, guild_id: int) -> bool:
        """Whether this process would know it if the bot were in that server."""
        services = self.services
        return services.settings.shards.own(guild_id) and services.scheduler.uptime(guild_id) >= 0

    async def _lose(
        self, guild_id: int, channel_id: int | None, ending: Ending, editable: bool = False
    ) -> None:
        lose = partial(self.boards.lose, guild_id, channel_id, ending, editable=editable)
        await self.services.scheduler.attempt(lose, lose)
