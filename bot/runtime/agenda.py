"""Wakes things that stay in the store between their wakes, such as each server's next day."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import partial

from bot.runtime.scheduler import LONGEST_SLEEP, Scheduler


class Agenda:
    """A time of day for each id, behind one timer, so that thousands cost next to nothing.

    `advance` does whatever is due for an id, and returns its next wake if it has one. For a
    recurring event, it works out which occurrence should exist now and inserts it if it is missing.
    Ids that are due together are advanced `at_once` at a time, so that presses get in between.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        advance: Callable[[int], Awaitable[int | None]],
        at_once: int = 1,
    ) -> None:
        self._scheduler = scheduler
        self._advance = advance
        self._at_once = at_once
        self._wakes: dict[int, int] = {}
        self._earliest = math.inf

    def wake(self, id: int, at: int = 0) -> None:
        """Have an id advanced at a time or at once, unless that will happen sooner anyway."""
        self._wakes[id] = min(at, self._wakes.get(id, at))
        if at < self._earliest:
            self._sleep_until(at)

    async def advance(self, id: int) -> None:
        """Advance an id now, and wait for that."""
        if (at := await self._advance(id)) is not None:
            self.wake(id, at)

    def _sleep_until(self, at: int) -> None:
        self._earliest = at
        seconds = (at - self._scheduler.now()) / 1000
        self._scheduler.after(self, min(seconds, LONGEST_SLEEP), self._advance_all)

    async def _advance_all(self) -> None:
        now = self._scheduler.now()
        due = iter([id for id, at in self._wakes.items() if at <= now])

        async def work() -> None:
            for id in due:
                del self._wakes[id]
                await self._scheduler.attempt((self, id), partial(self.advance, id))

        await asyncio.gather(*(work() for _ in range(self._at_once)))
        self._earliest = math.inf
        if self._wakes:
            self._sleep_until(min(self._wakes.values()))
