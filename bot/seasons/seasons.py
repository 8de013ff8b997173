"""Closes each server's season when its month has closed, and crowns its champion."""

from bot.all_hands.contest import Contest
from bot.all_hands.contests import Contests
from bot.daily import days
from bot.daily.closing import DayClosing
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from data import periods
from data.records import ContestRow, Shards
from data.signals import Signal
from data.store import Store

FIRST = "first season"  # a note that an upgrade leaves: the first month with no title on Wins


class Seasons:
    """A title is awarded however late that is, and waits for the month's last game night."""

    def __init__(
        self,
        store: Store,
        scheduler: Scheduler,
        contests: Contests,
        closing: DayClosing,
        shards: Shards,
    ) -> None:
        self.on_closed: Signal[[int], None] = Signal()  # a season of that server
        self.first = ""  # the scope of a month. Earlier ones have their champions on Wins.
        self._store = store
        self._scheduler = scheduler
        self._closing = closing
        self._shards = shards
        self._agenda = Agenda(scheduler, self._advance)
        store.servers.on_changed.subscribe(self._agenda.wake)  # as its zone may have
        closing.on_voyage_ended.subscribe(self._agenda.wake)
        contests.on_changed.subscribe(self._contest_changed)

    async def restore(self) -> None:
        """After an upgrade, take in the voyages of each server's running month."""
        store, now = self._store, self._scheduler.now()
        if await store.note(FIRST) == "":
            for server in store.servers:
                month = periods.first_of_month(days.today(server, now))
                await store.seasons.take_in_voyages(server.guild_id, month)
            await store.set_note(FIRST, periods.month(now))
        self.first = await store.note(FIRST) or ""

    def resume(self) -> None:
        self._scheduler.after(self, 0, self._wake_all)

    async def _wake_all(self) -> None:
        for guild_id, month in await self._store.seasons.all_running(self._shards):
            self._agenda.wake(guild_id, self._end_of(guild_id, month))

    def _contest_changed(self, contest: Contest, before: ContestRow | None) -> None:
        if contest.row.week and contest.over:
            self._agenda.wake(contest.row.guild_id)

    def _end_of(self, guild_id: int, month: int) -> int:
        server, last = self._store.servers[guild_id], periods.next_month(month) - 1
        return days.end_of(server, last) if last >= days.today(server, self._scheduler.now()) else 0

    async def _advance(self, guild_id: int) -> int | None:
        for month in await self._store.seasons.running(guild_id):
            if ends := self._end_of(guild_id, month):
                return ends
            last = periods.next_month(month) - 1
            if not await self._closing.is_closed(guild_id, last):
                return None  # the end of its last voyage or game night brings us back
            if await self._store.game_nights.any_open(guild_id, last):
                return None
            server = self._store.servers[guild_id]
            channel_id = server.daily_channel
            allowed = channel_id and server.allows(channel_id)
            await self._store.seasons.close(guild_id, month, channel_id if allowed else None)
            self.on_closed(guild_id)
        return None
