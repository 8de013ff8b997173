"""Deletes the marks of forgotten members' voyages as each server's day ends."""

from bot.daily import days
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from data.records import Shards
from data.store import Store


class DailyMarks:
    """A contest's marks need none of this, as they go in the commit that closes it."""

    def __init__(self, store: Store, scheduler: Scheduler, shards: Shards) -> None:
        self._store = store
        self._now = scheduler.now
        self._shards = shards
        self._agenda = Agenda(scheduler, self._clear)

    def resume(self) -> None:
        """Look at the marks now, and again when the first of their days ends."""
        self._agenda.wake(0)

    async def _clear(self, _id: int) -> int | None:
        ends = []
        for guild_id, day in await self._store.tries.days():
            server = self._store.servers[guild_id]
            if not self._shards.own(guild_id):
                continue
            if day < days.today(server, self._now()):
                await self._store.tries.clear(guild_id, day)
            else:
                ends.append(days.end_of(server, day))
        return min(ends, default=None)
