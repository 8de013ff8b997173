"""The clock of the tables that wait for days, which spend most of that time in the store."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.rules import Refusal
from bot.runtime.agenda import Agenda
from bot.runtime.countdown import EARLY
from bot.runtime.scheduler import Scheduler
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.time_limits import TimeLimits
from data.queries.waiting import WaitingMatches
from data.records import Shards
from data.signals import Signal

AT_ONCE = 5  # tables brought back in a second, so that those of a long downtime take turns


class LongWaits:
    """Gives each turn a stored deadline, and lets an idle table rest until that or a press."""

    def __init__(
        self,
        stored: WaitingMatches,
        scheduler: Scheduler,
        limits: TimeLimits,
        shards: Shards,
        bring_back: Callable[[int], Awaitable[TableSession]],
    ) -> None:
        self.may_rest: Signal[[TableSession], bool] = Signal()  # unless a subscriber says no
        self._stored = stored
        self._now = scheduler.now
        self._limits = limits
        self._shards = shards
        self._bring_back = bring_back
        self._agenda = Agenda(scheduler, self._wake_due)

    def resume(self) -> None:
        self._agenda.wake(0)

    def timed(self, before: Table | None, after: Table) -> Table:
        """The table with the deadline that a change leaves it."""
        if not after.waits_long:
            return after._replace(due_at=None) if after.due_at else after
        return (
            after if before and after.due_at and after.turn == before.turn else self.afresh(after)
        )

    def afresh(self, table: Table) -> Table:
        return table._replace(due_at=self._now() + round(self._limits[table.wait] * 1000))

    def keep(self, session: TableSession) -> None:
        """Keep a table in memory for longer than whoever has just found it will hold it."""
        session.rests_at = time.monotonic() + self._limits.rest

    def is_due(self, table: Table) -> bool:
        return (table.due_at or 0) <= self._now()

    def next_wake(self, session: TableSession) -> float:
        until_due = ((session.table.due_at or 0) - self._now()) / 1000
        return min(until_due, session.rests_at - time.monotonic())

    async def rest(self, session: TableSession) -> bool:
        """Mark an idle table as resting, and return whether it may now leave memory."""
        table, rests_at = session.table, session.rests_at
        if rests_at - time.monotonic() > EARLY:
            return False
        if not all(self.may_rest(session)):
            self.keep(session)
            return False
        try:
            await self._stored.set_resting(table.id, True)
        finally:
            if pressed := session.rests_at != rests_at:
                await self._stored.set_resting(table.id, False)
        self._agenda.wake(0, table.due_at or 0)
        return not pressed

    async def _wake_due(self, _id: int) -> int | None:
        soonest, now = await self._stored.soonest(self._shards, AT_ONCE + 1), self._now()
        due = [id for id, due_at in soonest[:AT_ONCE] if due_at <= now]
        for id in due:
            with suppress(Refusal):  # it cannot be read, and has been set aside
                await self._bring_back(id)
        later = [due_at for _id, due_at in soonest[len(due) :]]
        return max(later[0], now + 1000 * bool(due)) if later else None
