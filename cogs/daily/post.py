"""The daily post's way into its channel."""

import discord
from discord.ext import commands

from bot.daily import days
from bot.daily.bulletin import bulletin
from bot.game_night.game_nights import Plan
from bot.i18n import speaking
from bot.rules import Reason, Refusal
from cogs.daily.views.post import daily_post_view
from cogs.delivery.access import Needs, obstacle_in
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from data.queries.voyages import DAILY_POST
from data.records import PostRow, Server

REST_SECONDS = 30
NEEDS = Needs(Reason.POST_NEEDS_BOT, Reason.NOT_ALLOWED_THERE, Reason.CANNOT_POST)


class DailyPostCog(commands.Cog):
    """Draws each day's post, and switches it off when its channel is deleted."""

    def __init__(self, posts: Posts) -> None:
        self._posts = posts
        self._client = posts.context.client
        self._services = posts.context.services
        # Whoever deletes a day's post twice means it.
        kind = PostKind(self._draw, comes_back=1, rest_seconds=REST_SECONDS, slow=lambda row: True)
        posts.register(DAILY_POST, kind)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.on_guild_available(channel.guild)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        channel_id = self._services.store.servers[guild.id].daily_channel
        if channel_id and not guild.get_channel(channel_id):
            self._services.tasks.start(self._services.daily_posts.move(guild.id, None))

    async def move(self, server: Server, channel_id: int | None) -> bool:
        """Choose a server's channel, or none, and return whether today's post is there now."""
        if channel_id and (refusal := self.obstacle(server, channel_id)):
            raise refusal
        row = await self._services.daily_posts.move(server.guild_id, channel_id)
        return bool(row and await self._posts[row].deliver())

    def obstacle(self, server: Server, channel_id: int) -> Refusal | None:
        """Why a channel cannot have the daily post."""
        return obstacle_in(self._client, server, channel_id, NEEDS)

    async def _draw(self, row: PostRow) -> Notice | None:
        store, now = self._services.store, self._services.now()
        server = store.servers[row.guild_id]
        today = days.today(server, now)
        is_todays = row.number == today
        if row.number > today or (is_todays and row.channel_id != server.daily_channel):
            return None  # an admin has moved it, or has set a zone in which its day is yet to come
        news = await bulletin(store, server, row.number, now)
        plan = await self._services.game_nights.plan(row.guild_id) if is_todays else Plan()
        with speaking(self._posts.context.language_of(row.guild_id)):
            view = daily_post_view(news, plan)
        return Notice(view, stale=not (is_todays and server.allows(row.channel_id)))
