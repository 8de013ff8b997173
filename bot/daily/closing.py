"""Closes each server's days, which makes their results final."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from bot.daily import days
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from bot.tables.referee import Referee
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Tables
from data.records import Shards
from data.signals import Signal
from data.store import Store

GRACE = 10 * 60_000  # after midnight, for a voyage in play


class DayClosing:
    """The clock finishes the voyages that outlast their day. That holds through downtime."""

    def __init__(
        self, store: Store, scheduler: Scheduler, tables: Tables, referee: Referee, shards: Shards
    ) -> None:
        self.on_voyage_ended: Signal[[int], None] = Signal()  # in that server, so a day may close
        self._store = store
        self._scheduler = scheduler
        self._tables = tables
        self._referee = referee
        self._shards = shards
        self._agenda = Agenda(scheduler, self._advance)
        self._holds: dict[asyncio.Event, int] = {}  # each one's release, and its server
        tables.on_changed.subscribe(self._table_changed)
        store.servers.on_changed.subscribe(self._agenda.wake)  # as its zone may have

    def resume(self) -> None:
        self._scheduler.after(self, 0, self._wake_all)

    @contextmanager
    def holding_today(self, guild_id: int) -> Iterator[int]:
        """Give a server's day, and keep it from closing while something is stored under it."""
        self._holds[released := asyncio.Event()] = guild_id
        try:
            yield days.today(self._store.servers[guild_id], self._scheduler.now())
        finally:
            del self._holds[released]
            released.set()

    async def is_closed(self, guild_id: int, day: int) -> bool:
        """Whether a day is past, and no voyage of it is in play."""
        if day >= days.today(self._store.servers[guild_id], self._scheduler.now()):
            return False
        for released in [each for each, id in self._holds.items() if id == guild_id]:
            await released.wait()
        return not await self._store.voyages.at_sea(guild_id, before=day + 1)

    async def _wake_all(self) -> None:
        for guild_id in filter(self._shards.own, await self._store.voyages.servers_at_sea()):
            self._agenda.wake(guild_id)

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        table = session.table
        if table.day is not None and before is None:
            server = self._store.servers[table.guild_id]
            self._agenda.wake(table.guild_id, days.end_of(server, table.day) + GRACE)
        elif table.day is not None and table.ending:
            self.on_voyage_ended(table.guild_id)

    async def _advance(self, guild_id: int) -> int | None:
        server, voyages = self._store.servers[guild_id], self._store.voyages
        oldest_open = days.today(server, self._scheduler.now() - GRACE)
        for id in await voyages.at_sea(guild_id, before=oldest_open):
            await self._tables.change(await self._tables.find(id), self._referee.finish)
        if await voyages.at_sea(guild_id, before=oldest_open + 2):
            return days.end_of(server, oldest_open) + GRACE
        return None
