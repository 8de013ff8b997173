"""The timer on each table, which signals when half and when all of its time has gone."""

import asyncio
import time
from collections.abc import Callable

from bot.tables.session import Session
from bot.tables.table import Table
from bot.tables.time_limits import TimeLimits, Wait
from data.queries.servers import Servers
from data.signals import Signal

# A timer that fires this late shows that the process is overloaded, and so pings rest a while.
LATE_SECONDS, REST_SECONDS = 0.1, 10


class Clock:
    """Starts and stops the tables' timers. With no `timeouts`, it starts none.

    `now` only dates the deadline that players are shown.
    """

    def __init__(
        self, time_limits: TimeLimits | None, servers: Servers, now: Callable[[], int]
    ) -> None:
        self.time_limits = time_limits
        self.on_halfway: Signal[[Session], None] = Signal()
        self.on_run_out: Signal[[Session], None] = Signal()
        self._servers = servers
        self._now = now
        self._overloaded_until = 0.0

    @property
    def overloaded(self) -> bool:
        """Whether a timer has lately fired late."""
        return time.monotonic() < self._overloaded_until

    def restart(self, session: Session) -> None:
        """Give the table the whole of its time."""
        self.cancel(session)
        table = session.table
        if not self.time_limits or table.ending or not table.mode.own_clock:
            return
        seconds = self._seconds(table, self.time_limits)
        session.started_at, session.running_since = self._now(), time.monotonic()
        session.deadline = session.started_at + int(seconds * 1000)
        if table.match and table.mode.timed:
            _set(session, seconds / 2, self._halfway, seconds / 2)
        else:
            _set(session, seconds, self.on_run_out)

    def pause(self, session: Session) -> None:
        """Stop the clock while the board cannot be seen. Left so for long, the table expires."""
        self.cancel(session)
        if self.time_limits and not session.table.ending and session.table.mode.own_clock:
            _set(session, self.time_limits.idle, self.on_run_out)

    def resume(self, session: Session) -> None:
        """Restart the clock if it is paused."""
        if session.deadline is None:
            self.restart(session)

    def cancel(self, session: Session) -> None:
        if session.timer:
            session.timer.cancel()
        session.timer = session.deadline = None

    def _seconds(self, table: Table, time_limits: TimeLimits) -> float:
        wait = table.mode.turn_wait if table.match else table.mode.lobby_wait
        chosen = self._servers[table.guild_id].turn_seconds if wait is Wait.TURN else None
        return chosen or time_limits[wait]

    def _halfway(self, session: Session, rest: float) -> None:
        _set(session, rest, self.on_run_out)
        now = time.monotonic()
        if now - session.running_since - rest > LATE_SECONDS:
            self._overloaded_until = now + REST_SECONDS
        if not self.overloaded:
            self.on_halfway(session)


def _set(session: Session, seconds: float, alarm: Callable[..., object], *args: object) -> None:
    session.timer = asyncio.get_running_loop().call_later(seconds, alarm, session, *args)
