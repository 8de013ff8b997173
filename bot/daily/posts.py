"""Decides when a server gets a daily post."""

from bot.daily import days
from bot.daily.closing import DayClosing
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from data.queries.posts import new_post
from data.queries.voyages import DAILY_POST
from data.records import PostRow, Server, Shards
from data.store import Store

QUIET_DAYS = 3  # with no player, after which the post rests


class DailyPosts:
    """Claims each server's post once yesterday has closed. A day lost to downtime gets none."""

    def __init__(
        self, store: Store, scheduler: Scheduler, closing: DayClosing, shards: Shards
    ) -> None:
        self._store = store
        self._now = scheduler.now
        self._closing = closing
        self._shards = shards
        self._agenda = Agenda(scheduler, self._advance)
        store.servers.on_changed.subscribe(self._wake)
        closing.on_voyage_ended.subscribe(self._wake)  # its post may have waited, or been resting

    def resume(self) -> None:
        for server in self._store.servers:
            self._wake(server.guild_id)

    async def move(self, guild_id: int, channel_id: int | None) -> PostRow | None:
        """Choose a server's channel, or none, and return today's post there."""
        posts, day = self._store.posts, days.today(self._store.servers[guild_id], self._now())
        key = DAILY_POST, channel_id or 0, day
        if (row := await posts.get(key)) and row.deletions:  # the admin wants it after all
            await posts.note(row, deletions=0)
        await self._store.servers.change(guild_id, daily_channel=channel_id, daily_since=day)
        await self._agenda.advance(guild_id)
        return await posts.get(key)

    def _wake(self, guild_id: int) -> None:
        if self._store.servers[guild_id].daily_channel and self._shards.own(guild_id):
            self._agenda.wake(guild_id)

    async def _advance(self, guild_id: int) -> int | None:
        server, posts = self._store.servers[guild_id], self._store.posts
        if not (channel_id := server.daily_channel):
            return None
        day = days.today(server, self._now())
        post = new_post(DAILY_POST, channel_id, guild_id, channel_id, day)
        wanted = server.allows(channel_id) and not await posts.get(post.key)
        if (
            wanted
            and await self._closing.is_closed(guild_id, day - 1)
            and not await self._rests(server, day)
        ):
            await posts.claim(post)
        return days.end_of(server, day)

    async def _rests(self, server: Server, day: int) -> bool:
        """Whether nobody has sailed for some days, counted from when the channel was chosen."""
        if day < (server.daily_since or 0) + QUIET_DAYS:
            return False
        return not await self._store.voyages.sailed_since(server.guild_id, day - QUIET_DAYS)
