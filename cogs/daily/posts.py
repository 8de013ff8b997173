"""Has every server's daily post follow its voyages and its clock, through one timer and queue."""

import asyncio
from weakref import WeakValueDictionary

import discord

from bot.daily import days
from bot.daily.bulletin import Edition, edition
from bot.tables.session import Session
from bot.tables.table import Ending, Table
from cogs.daily.post import DailyPost
from cogs.delivery.access import obstacle_to_daily_post
from cogs.delivery.context import DeliveryContext
from cogs.delivery.sender import MessageSender
from data.records import Server

HOUR = 3_600_000
SPACING = 0.125  # seconds between posts, which leaves most of the pacer to the live boards


class DailyPosts:
    """The daily posts of this process's servers. One is in memory only while it has work to do."""

    def __init__(self, context: DeliveryContext) -> None:
        self._context = context
        self._services = services = context.services
        self._servers = services.store.servers
        self._posts: WeakValueDictionary[int, DailyPost] = WeakValueDictionary()
        # By server, in order. A post that is already in memory is held there while it waits.
        self._queue: dict[int, DailyPost | None] = {}
        self._editions: dict[int, Edition] = {}  # the latest that each was queued for
        self._named: dict[int, tuple[int, ...]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._working = self._closed = False
        self._subscriptions = [
            services.tables.on_changed.subscribe(self._changed),
            services.forgetting.on_forgotten.subscribe(self._forgotten),
        ]

    async def start(self) -> None:
        """Queue the posts whose day has turned, and come back when the next one does."""
        if self._closed:
            return
        now = self._services.now()
        wake = now - now % HOUR + HOUR  # for UTC's month, and in case the host's clock is set
        for server in filter(self._is_ours, self._servers):
            wake = min(wake, days.next_voyage(server, now))
            if self._editions.get(server.guild_id) != (latest := edition(server, now)):
                self._editions[server.guild_id] = latest
                self.refresh(server.guild_id)
        if self._timer:
            self._timer.cancel()
        if self._editions:
            self._timer = self._services.tasks.start_after((wake - now) / 1000, self.start)

    def close(self) -> None:
        """Stop following the servers."""
        self._closed = True
        for unsubscribe in self._subscriptions:
            unsubscribe()
        for post in list(self._posts.values()):
            post.close()

    def refresh(self, guild_id: int) -> None:
        """Bring a server's post up to date in the background, if it has one."""
        if self._is_ours(self._servers[guild_id]):
            post = self._posts.get(guild_id)
            if post:
                post.outdated = True
            self._queue[guild_id] = post
            self._work_soon()

    def review(self, channel: discord.abc.GuildChannel) -> None:
        """Look again at a channel that was deleted or changed, if it has a daily post."""
        if self._servers[channel.guild.id].daily_channel == channel.id:
            self.refresh(channel.guild.id)

    async def move(self, guild_id: int, channel_id: int | None) -> bool:
        """Choose a server's channel, or none, and return whether today's post is there now."""
        old = self._servers[guild_id]
        if channel_id and (
            refusal := obstacle_to_daily_post(self._context.client, old, channel_id)
        ):
            raise refusal
        day = days.today(old, self._services.now())
        if channel_id != old.daily_channel:
            await self._servers.move_daily_post(guild_id, channel_id, day)
            self._posts.pop(guild_id, None)
            if old.daily_channel and old.post_id and old.post_day == day:
                sender = MessageSender(self._context, old.daily_channel, guild_id)
                self._services.tasks.start(sender.remove(old.post_id))
        elif channel_id:
            await self._servers.change(guild_id, daily_since=day, reposted=False)
        if not (post := self._post(guild_id)):
            return False
        self._editions[guild_id] = edition(post.server, self._services.now())
        post.outdated = True
        await post.take_turn()
        await self.start()
        return post.message_id is not None

    def _is_ours(self, server: Server) -> bool:
        return bool(server.daily_channel) and self._services.settings.shards.own(server.guild_id)

    def _post(self, guild_id: int) -> DailyPost | None:
        server, post = self._servers[guild_id], self._posts.get(guild_id)
        if not server.daily_channel:
            return None
        if post is None or post.channel_id != server.daily_channel:
            post = DailyPost(self._context, server, self._enqueue, self._named)
            self._posts[guild_id] = post
        return post

    def _enqueue(self, post: DailyPost) -> None:
        self._queue[post.guild_id] = post
        self._work_soon()

    def _work_soon(self) -> None:
        if not self._working:
            self._working = True
            self._services.tasks.start(self._work())

    async def _work(self) -> None:
        tasks = self._services.tasks
        try:
            while self._queue:
                await self._context.pacer.room()  # so that it adds to no backlog
                if self._closed or tasks.closing:
                    return
                guild_id = next(iter(self._queue))
                if post := self._post(guild_id):
                    tasks.start(post.take_turn())
                del self._queue[guild_id]
                await asyncio.sleep(SPACING)
        finally:
            self._working = False

    def _changed(self, session: Session, before: Table | None) -> None:
        table = session.table
        sailed = table.day is not None and table.ending is Ending.WON
        # Any void match may change the month's champions.
        if before and before.ending != table.ending and (sailed or table.ending is Ending.VOID):
            self.refresh(table.guild_id)

    def _forgotten(self, user_id: int) -> None:
        for guild_id in [id for id, named in self._named.items() if user_id in named]:
            del self._named[guild_id]
            self.refresh(guild_id)
