"""Where the bot plays, and in which language."""

import asyncio
from typing import Annotated

import discord
from discord.ext import commands
from msgspec import Meta

from bot.i18n import LANGUAGES, N_
from bot.platform.failures import DISCORD_FAILURES, UNKNOWN_CHANNEL, error_code, with_timeout
from bot.services import Services
from cogs.admin.page import Page
from cogs.admin.views import channels as view
from cogs.admin.views.panel import MENU_SIZE
from cogs.core.cog import Number, one_of, pressed
from cogs.delivery.reply import Reply
from cogs.ui.components import View
from data.records import Server

Channels = Annotated[list[Number], Meta(max_length=MENU_SIZE)]
Language = Annotated[str, one_of(view.AUTOMATIC, *LANGUAGES)]


class ChannelsPage(Page):
    key, title = "channels", view.TITLE
    about = N_("Where I play, and what I speak there")

    def __init__(self, services: Services, client: discord.Client) -> None:
        super().__init__(services)
        self._client = client
        self._dropping = asyncio.Lock()

    async def summary(self, server: Server) -> list[str | None]:
        return view.summary(server)

    async def draw(self, server: Server, note: str | None) -> View:
        return view.channels_page(server, note)

    @pressed("admin_channels")
    async def channels(self, reply: Reply, *, chosen: Channels) -> None:
        await self.change(reply, channels=tuple(dict.fromkeys(chosen)))

    @pressed("admin_language")
    async def language(self, reply: Reply, *, chosen: Language) -> None:
        await self.change(reply, language=None if chosen == view.AUTOMATIC else chosen)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            await self.review(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.review(channel.guild.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        await self.review(deleted.guild_id)

    @commands.Cog.listener("on_channel_refused")  # for a deletion that went unheard
    async def review(self, guild_id: int) -> None:
        if self.store.servers[guild_id].channels:
            self.services.tasks.start(self.drop_deleted(guild_id))

    async def drop_deleted(self, guild_id: int) -> None:
        """Keep the allowed channels that still exist. With none left, all are allowed."""
        servers = self.store.servers
        gone = [id for id in servers[guild_id].channels if await self._is_deleted(guild_id, id)]
        if gone:
            async with self._dropping:
                left = tuple(id for id in servers[guild_id].channels if id not in gone)
                await servers.change(guild_id, channels=left)

    async def _is_deleted(self, guild_id: int, channel_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        if guild and guild.get_channel_or_thread(channel_id):
            return False
        try:  # the cache also lacks archived threads, so only Discord can say
            await with_timeout(self._client.fetch_channel(channel_id))
        except DISCORD_FAILURES as error:
            return error_code(error) == UNKNOWN_CHANNEL
        return False
