"""Claims a welcome each time a server adds the bot, and draws it."""

import discord
from discord.ext import commands

from bot.i18n import speaking
from bot.platform.permissions import open_channels, posts_in
from bot.runtime.agenda import Agenda
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.welcome.views import welcome_view
from data.queries.welcomes import WELCOME
from data.records import PostRow


class WelcomeCog(commands.Cog):
    def __init__(self, posts: Posts) -> None:
        self._context = posts.context
        self._client = posts.context.client
        self._services = services = posts.context.services
        self._agenda = Agenda(services.scheduler, self._claim)
        posts.register(WELCOME, PostKind(self._draw))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for guild in self._client.guilds:
            await self.on_guild_available(guild)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A server that added the bot while it was down arrives like any other."""
        if _joined_at(guild) > self._services.store.welcomes.since:
            self._agenda.wake(guild.id)

    async def _claim(self, guild_id: int) -> None:
        store, guild = self._services.store, self._client.get_guild(guild_id)
        if guild and not guild.unavailable:
            system = guild.system_channel
            channels = [system] if system and posts_in(system) else []
            ids = (channel.id for channel in (*channels, *open_channels(guild)))
            channel_id = next(filter(store.servers[guild_id].allows, ids), None)
            await store.welcomes.claim(guild_id, _joined_at(guild), channel_id)

    async def _draw(self, row: PostRow) -> Notice:
        guild = self._client.get_guild(row.guild_id)
        with speaking(self._context.language_of(row.guild_id)):
            view = welcome_view(self._services.dice)
        return Notice(view, stale=bool(guild and _joined_at(guild) > row.number))


def _joined_at(guild: discord.Guild) -> int:
    joined = guild.me and guild.me.joined_at
    return int(joined.timestamp() * 1000) if joined else 0
