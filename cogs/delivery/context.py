"""What all of delivery shares: the Discord client, the services, and one pacer."""

from dataclasses import dataclass, field

import discord

from bot.platform.failures import with_timeout
from bot.services import Services
from cogs.delivery.pacer import Pacer


@dataclass(frozen=True)
class DeliveryContext:
    client: discord.Client
    services: Services
    pacer: Pacer = field(default_factory=Pacer)

    @property
    def busy(self) -> bool:
        """Whether requests or timers are running so late that pings should be dropped."""
        return self.pacer.backlog or self.services.tables.clock.overloaded

    async def new_thread(self, channel: discord.TextChannel, name: str) -> discord.Thread:
        await self.pacer.wait()
        kinds = discord.ChannelType
        public = kinds.news_thread if channel.is_news() else kinds.public_thread
        return await with_timeout(
            channel.create_thread(name=name, type=public, auto_archive_duration=60)
        )
