"""Tells delivery when the bot is ready, and when it may have got a channel back."""

import discord
from discord.ext import commands

from cogs.delivery.context import DeliveryContext

HOUR_SECONDS = 3600


class DeliveryListener(commands.Cog):
    def __init__(self, context: DeliveryContext) -> None:
        self._context = context
        self._started = False

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._started:
            self._started = True
            self._context.on_ready()
            self._context.services.resume()
            await self._try_hourly()

    async def _try_hourly(self) -> None:
        """Access can also return with no event, as when the bot's timeout in a server ends."""
        for guild_id in list(self._context.waiting):
            self._context.access_changed(guild_id)
        self._context.services.scheduler.after(self, HOUR_SECONDS, self._try_hourly)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._context.access_changed(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, channel: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites != channel.overwrites:
            self._context.access_changed(channel.guild.id)  # its threads' permissions are its own

    @commands.Cog.listener()
    async def on_guild_role_update(self, before: discord.Role, role: discord.Role) -> None:
        if (before.permissions, before.position) != (role.permissions, role.position):
            self._context.access_changed(role.guild.id)

    @commands.Cog.listener()
    async def on_member_update(self, before: discord.Member, member: discord.Member) -> None:
        if before.roles != member.roles or before.timed_out_until != member.timed_out_until:
            self._context.access_changed(
                member.guild.id
            )  # with our intents, that is the bot itself

    @commands.Cog.listener()
    async def on_raw_thread_update(self, update: discord.RawThreadUpdateEvent) -> None:
        if not update.data["thread_metadata"]["archived"]:
            self._context.access_changed(update.guild_id, update.thread_id)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        self._context.access_changed(thread.guild.id, thread.id)
