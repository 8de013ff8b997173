"""A table in memory, with its lock and its timer."""

import asyncio
import time
from dataclasses import dataclass, field

from bot.tables.table import Table


@dataclass(eq=False, slots=True)
class Session:
    """Holds the latest state of one table. `table` only ever holds what has been committed."""

    table: Table
    reminder_id: int | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    unconfirmed: bool = False  # a write failed, perhaps because another process got there first
    started_at: int = 0  # when the clock was last restarted
    deadline: int | None = None  # None while the clock is paused
    timer: asyncio.TimerHandle | None = None
    running_since: float = 0  # `started_at` by time.monotonic, which no host can set
    changed_at: float = field(default_factory=lambda: time.monotonic())  # its seats or terms
    rematch_of: int | None = None  # a table's id. It is not stored, nor is the next.
    moved_to: int | None = None  # a thread's id
