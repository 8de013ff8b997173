"""Decides when a server gets a daily post."""

from bot.daily import days
from bot.daily.bulletin import edition
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table
from bot.tables.tables import Tables
from data.queries.posts import new_post
from data.queries.voyages import DAILY_POST
from data.records import PostRow, Server, Shards
from data.store import Store

QUIET_DAYS = 3  # with no player, after which the post rests


def is_allowed(server: Server, channel_id: int) -> bool:
    return not server.channels or channel_id in server.channels


class DailyPosts:
    """Claims each server's post as its day begins. A day that passed in downtime gets none."""

    def __init__(self, store: Store, scheduler: Scheduler, tables: Tables, shards: Shards) -> None:
        self._store = store
        self._now = scheduler.now
        self._shards = shards
        self._agenda = Agenda(scheduler, self._advance)
        store.servers.on_changed.subscribe(self._wake)
        tables.on_changed.subscribe(self._table_changed)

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

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        if session.table.day is not None and session.table.ending is Ending.WON:
            self._wake(session.table.guild_id)  # its post may have been resting

    async def _advance(self, guild_id: int) -> int | None:
        server, now, posts = self._store.servers[guild_id], self._now(), self._store.posts
        if not (channel_id := server.daily_channel):
            return None
        day = days.today(server, now)
        today, yesterday = edition(day, now), edition(day - 1, now)
        post = new_post(DAILY_POST, channel_id, guild_id, channel_id, day)
        missing = not await posts.get(post.key)
        # A post of the first may have gone out before the month's champions were known.
        if today.month or (missing and yesterday.month):
            await self._store.voyages.outdate(guild_id, day if today.month else day - 1)
        if missing and is_allowed(server, channel_id) and not await self._rests(server, day):
            await posts.claim(post)
        ends = days.end_of(server, day)
        return min(ends, today.month_ends or ends)

    async def _rests(self, server: Server, day: int) -> bool:
        """Whether nobody has sailed for some days, counted from when the channel was chosen."""
        if day < (server.daily_since or 0) + QUIET_DAYS:
            return False
        return not await self._store.voyages.sailed_since(server.guild_id, day - QUIET_DAYS)
