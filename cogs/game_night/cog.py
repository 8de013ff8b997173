"""A game night's channel and role: what is in their way, the ping, and a channel's deletion."""

import discord
from discord.ext import commands

from bot.i18n import speaking
from bot.platform.permissions import permissions_in
from bot.rules import Reason, Refusal
from cogs.delivery.access import Needs, obstacle_in
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.delivery.reply import RoleId
from cogs.game_night.views import role_ping
from data.queries.all_hands import NIGHT_PING
from data.records import PostRow, Server

NEEDS = Needs(Reason.NIGHT_NEEDS_BOT, Reason.NIGHT_NOT_ALLOWED, Reason.NIGHT_CANNOT_POST)


class GameNightCog(commands.Cog):
    def __init__(self, posts: Posts) -> None:
        self._client = posts.context.client
        self._services = posts.context.services
        posts.register(NIGHT_PING, PostKind(self._draw_ping, slow=lambda row: bool(row.message_id)))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.on_guild_available(channel.guild)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        services = self._services
        channel_id = services.store.servers[guild.id].night_channel
        if channel_id and not guild.get_channel(channel_id):
            services.tasks.start(services.game_nights.change(guild.id, night_channel=None))

    def obstacle(self, server: Server, channel_id: int) -> Refusal | None:
        """Why a channel cannot have the game night."""
        return obstacle_in(self._client, server, channel_id, NEEDS)

    def role(self, server: Server) -> discord.Role | None:
        guild = self._client.get_guild(server.guild_id)
        return guild.get_role(server.night_role or 0) if guild else None

    async def choose_role(self, guild_id: int, role_id: int | None) -> None:
        if role_id == guild_id:
            raise Refusal(Reason.PINGS_EVERYONE)
        await self._services.store.servers.change(guild_id, night_role=role_id)

    def ping_obstacle(self, server: Server) -> Refusal | None:
        """Why the ping would notify nobody."""
        if not (server.night_channel and (role := self.role(server))) or role.mentionable:
            return None
        granted = permissions_in(self._client, server.guild_id, server.night_channel)
        return None if granted.mention_everyone else Refusal(Reason.CANNOT_PING, role=role.mention)

    async def _draw_ping(self, row: PostRow) -> Notice | None:
        """It is taken down when the night closes."""
        night, guild = (
            self._services.contests.get(row.subject),
            self._client.get_guild(row.guild_id),
        )
        role_id = self._services.store.servers[row.guild_id].night_role
        if not (night and role_id) or night.over or role_id == row.guild_id:  # that is @everyone
            return None
        if guild and not guild.unavailable and not guild.get_role(role_id):
            return None
        with speaking(night.row.language):
            ping = role_ping(night.row, role_id)
        return Notice(
            ping, pings=[RoleId(role_id)], stale=night.overdue or bool(night.row.roll_off)
        )
