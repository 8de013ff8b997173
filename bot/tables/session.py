"""A table in memory."""

import time
from dataclasses import dataclass, field

from bot.runtime.countdown import Countdown
from bot.runtime.runner import Session
from bot.tables.table import Table


@dataclass(eq=False, slots=True)
class TableSession(Session[Table]):
    """A table, with what is known of it only in memory."""

    unconfirmed: bool = False  # a write failed, perhaps because another process got there first
    countdown: Countdown | None = None
    paused: bool = False  # the countdown is then the one to the table's expiry
    reminder_due: bool = False  # halfway through the countdown
    changed_at: float = field(default_factory=lambda: time.monotonic())  # its seats or terms
    rematch_of: int | None = None  # a table's id
    rests_at: float = 0  # when it may leave memory, if it waits long. By time.monotonic.

    @property
    def table(self) -> Table:
        return self.state

    @property
    def deadline(self) -> int | None:
        """The time of day at which its clock runs out, unless that is paused."""
        return self.countdown.deadline if self.countdown and not self.paused else self.table.due_at
