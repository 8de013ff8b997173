"""Takes up the live messages when the bot is ready, and lets them go at an unload."""

from typing import Protocol

import discord
from discord.ext import commands

from bot.services import Services


class Follower(Protocol):
    """Keeps some live messages up to date."""

    async def start(self) -> None: ...

    def close(self) -> None: ...


class StartupCog(commands.Cog):
    def __init__(self, client: discord.Client, services: Services, *followers: Follower) -> None:
        self._client = client
        self._tasks = services.tasks
        self._followers = followers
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
