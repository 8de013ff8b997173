"""Takes up the live messages when the bot is ready, and lets them go at an unload."""

import discord
from discord.ext import commands

from bot.services import Services
from cogs.delivery.boards import Boards
from cogs.delivery.brackets import Brackets
from cogs.delivery.daily_posts import DailyPosts


class StartupCog(commands.Cog):
    def __init__(
        self,
        client: discord.Client,
        services: Services,
        boards: Boards,
        brackets: Brackets,
        posts: DailyPosts,
    ) -> None:
        self._client = client
        self._tasks = services.tasks
        self._followers: tuple[Brackets, Boards, DailyPosts] = brackets, boards, posts
        self._started = False

    async def cog_load(self) -> None:
        if self._client.is_ready():  # a reload
            await self.on_ready()

    async def cog_unload(self) -> None:
        for follower in self._followers:
            follower.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._started:
            self._started = True
            for follower in self._followers:
                self._tasks.start(follower.start())
