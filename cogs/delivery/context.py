"""What all of delivery shares: the Discord client, the services, and the pace of requests."""

import asyncio
import time
from weakref import WeakValueDictionary

import discord

from bot.i18n import ENGLISH
from bot.platform.failures import with_timeout
from bot.platform.locale import community_language
from bot.services import Services
from cogs.delivery.pacer import Lane, Pacer
from data.signals import Signal

SLOW_SECONDS = 0.125  # between jobs in the slow lane, which leaves most of the pacer to live play


class DeliveryContext:
    def __init__(self, client: discord.Client, services: Services) -> None:
        self.client = client
        self.services = services
        self.pacer = Pacer(enabled=services.tables.clock.time_limits is not None)
        self.backlog_lane = Lane(services.tasks, self.pacer, 0)  # for what a start finds undone
        self.night_lane = Lane(services.tasks, self.pacer, 0)  # for the cards of game nights
        self.slow_lane = Lane(services.tasks, self.pacer, SLOW_SECONDS)
        self.on_ready: Signal[[], None] = Signal()
        # The servers in which a message waits for access, and the news that it may be back there:
        # in one channel, or with None in any.
        self.waiting: set[int] = set()
        self.refused: dict[int, int] = {}  # channels that only a request found shut, by id
        self.access_changed_at = 0.0  # anywhere, by time.monotonic
        self.on_access: Signal[[int, int | None], None] = Signal()
        self._queues: WeakValueDictionary[tuple[int, bool], asyncio.Lock] = WeakValueDictionary()

    def queue_for(self, channel_id: int, *, editing: bool) -> asyncio.Lock:
        """Where a channel's posts wait, as they would time out in the library's own queue."""
        return self._queues.setdefault((channel_id, editing), asyncio.Lock())

    def access_changed(self, guild_id: int, channel_id: int | None = None) -> None:
        self.access_changed_at = time.monotonic()
        if guild_id not in self.waiting:
            return
        if channel_id is None:  # whatever is still shut out will say so again
            self.waiting.remove(guild_id)
        for id in [id for id, server in self.refused.items() if server == guild_id]:
            if channel_id in (None, id):
                del self.refused[id]
        self.on_access(guild_id, channel_id)

    @property
    def busy(self) -> bool:
        """Whether requests or timers are running so late that pings should be dropped."""
        return self.pacer.backlog or self.services.tables.clock.overloaded

    def language_of(self, guild_id: int, otherwise: str = ENGLISH) -> str:
        """The language of a public message that answers no interaction."""
        chosen = self.services.store.servers[guild_id].language
        return chosen or community_language(self.client.get_guild(guild_id)) or otherwise

    async def new_thread(self, channel: discord.TextChannel, name: str) -> discord.Thread:
        await self.pacer.wait()
        kinds = discord.ChannelType
        public = kinds.news_thread if channel.is_news() else kinds.public_thread
        return await with_timeout(
            channel.create_thread(name=name, type=public, auto_archive_duration=60)
        )
