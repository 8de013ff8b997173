"""The clock on each table: how long its mover, or its lobby, is waited for."""

import time
from collections.abc import Callable

from bot.runtime.countdown import Countdown
from bot.tables.session import TableSession
from bot.tables.time_limits import TimeLimits, Wait
from data.queries.servers import Servers
from data.signals import Signal

HALFWAY = 0.5
# A reminder that is this late shows that the process is overloaded, and so pings rest a while.
LATE_SECONDS, REST_SECONDS = 0.1, 10


class TurnClock:
    """Sets the tables' countdowns, and calls `on_set` after each.

    It sets none with no limits, and none for a table that waits long, whose deadline is stored.
    """

    def __init__(
        self,
        time_limits: TimeLimits | None,
        servers: Servers,
        now: Callable[[], int],
        on_set: Callable[[TableSession], None],
    ) -> None:
        self.time_limits = time_limits
        self.on_halfway: Signal[[TableSession], None] = Signal()
        self._servers = servers
        self._now = now
        self._on_set = on_set
        self._overloaded_until = 0.0

    @property
    def overloaded(self) -> bool:
        """Whether a reminder has lately been late."""
        return time.monotonic() < self._overloaded_until

    def restart(self, session: TableSession) -> None:
        """Give the table the whole of its time."""
        self._set(session, session.table.wait)

    def pause(self, session: TableSession) -> None:
        """Stop the clock while the board cannot be seen. Left so for long, the table expires."""
        self._set(session, Wait.IDLE, paused=True)

    def resume(self, session: TableSession) -> None:
        """Restart the clock if it is paused."""
        if session.paused:
            self.restart(session)

    def next_wake(self, session: TableSession) -> float | None:
        countdown = session.countdown
        return countdown.until(HALFWAY if session.reminder_due else 1) if countdown else None

    def remind_if_due(self, session: TableSession) -> None:
        countdown = session.countdown
        if not (countdown and session.reminder_due) or countdown.until(HALFWAY):
            return
        session.reminder_due = False
        if countdown.elapsed - countdown.seconds * HALFWAY > LATE_SECONDS:
            self._overloaded_until = time.monotonic() + REST_SECONDS
        if not self.overloaded:
            self.on_halfway(session)

    def _set(self, session: TableSession, wait: Wait, *, paused: bool = False) -> None:
        table, limits = session.table, self.time_limits
        session.countdown, session.paused = None, paused
        session.reminder_due = bool(table.match and not paused)
        if limits and table.mode.own_clock and not (table.ending or table.waits_long):
            chosen = self._servers[table.guild_id].turn_seconds if wait is Wait.TURN else None
            session.countdown = Countdown.start(chosen or limits[wait], self._now())
        self._on_set(session)
