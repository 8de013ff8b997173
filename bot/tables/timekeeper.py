"""Decides whether a table whose clock has run out is really timed out."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.runtime.tasks import BackgroundTasks
from bot.tables.referee import Referee
from bot.tables.session import Session
from bot.tables.table import Ending, Table
from bot.tables.tables import Tables
from data.errors import StoreError
from data.signals import Signal

# (guild id, since when by time.monotonic) -> whether a press there could always have reached us
IsConnected = Callable[[int, float | None], bool]


class Timekeeper:
    """Has the referee time out a table, unless its players may have been unable to press."""

    def __init__(
        self, tables: Tables, referee: Referee, tasks: BackgroundTasks, is_connected: IsConnected
    ) -> None:
        # Awaited before a turn is lost, and when a clock has started afresh instead.
        # A subscriber saves the turn by pausing or restarting it.
        self.before_timeout: Signal[[Session], Awaitable[None]] = Signal()
        self._tables = tables
        self._referee = referee
        self._is_connected = is_connected
        tables.clock.on_run_out.subscribe(
            lambda session: tasks.start(self._time_out(session, session.timer))
        )

    async def _time_out(self, session: Session, timer: asyncio.TimerHandle | None) -> None:
        """Play the mover's turn, or expire the table. Does nothing if `timer` has been replaced."""
        clock, paused = self._tables.clock, session.deadline is None

        def time_out(table: Table) -> Table:
            if session.timer is not timer:
                return table
            return table.call_off(Ending.EXPIRED) if paused else self._referee.time_out(table)

        if not paused and session.timer is timer:
            if interrupted := self._was_interrupted(session):
                clock.restart(session)
            if interrupted or session.table.match:
                for check in self.before_timeout(session):
                    await check
        try:
            await self._tables.change(session, time_out)
        except StoreError:
            (clock.pause if session.deadline is None else clock.restart)(session)
            raise

    def _was_interrupted(self, session: Session) -> bool:
        # A voyage waits a day, and hardly any day passes without a reconnection.
        since = session.running_since if session.table.mode.timed else None
        return not self._is_connected(session.table.guild_id, since)
