import asyncio
from dataclasses import dataclass, field

from bot.play.table import Table


@dataclass(eq=False, slots=True)
class Session:
    """A table in memory. `table` only ever holds what has been committed."""

    table: Table
    reminder_id: int | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    doubtful: bool = False  # a write failed, and may still have gone through
    wound_at: int = 0
    deadline: int | None = None  # None while the clock is stopped
    timer: asyncio.TimerHandle | None = None
