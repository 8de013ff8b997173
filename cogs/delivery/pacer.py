"""Keeps the bot's own requests under Discord's global rate limit."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from bot.runtime.tasks import BackgroundTasks

INTERVAL = 1 / 25  # half of Discord's global limit of 50 requests a second
BURST = 5  # may go at once, so that a quiet bot never waits
BACKLOG_SECONDS = 2
LATE_SECONDS = 0.5

Job = Callable[[], Coroutine[Any, Any, None]]


class Pacer:
    """Spaces out requests made with the bot's token. Replies to interactions are exempt."""

    def __init__(self, *, enabled: bool = True) -> None:
        self._interval = INTERVAL * enabled
        self._next = 0.0

    @property
    def backlog(self) -> bool:
        """Whether so much is queued that anything which can be dropped should be."""
        return self._next - time.monotonic() > BACKLOG_SECONDS

    async def room(self) -> None:
        """Wait until the next request could go, without taking its place."""
        await asyncio.sleep(max(0, self._next - time.monotonic()))

    async def wait(self) -> None:
        """Take the next place in the queue, and wait for it."""
        now = time.monotonic()
        turn = max(self._next, now - BURST * self._interval)
        self._next = turn + self._interval
        if turn > now:
            await asyncio.sleep(turn - now)
            if time.monotonic() - turn > LATE_SECONDS:  # after a stall, all would go at once
                await self.wait()


class Lane:
    """Starts jobs in order, each once the pacer has room, so that thousands make no backlog."""

    def __init__(self, tasks: BackgroundTasks, pacer: Pacer, spacing: float) -> None:
        self._tasks = tasks
        self._pacer = pacer
        self._spacing = spacing
        self._first: dict[Hashable, Job] = {}
        self._rest: dict[Hashable, Job] = {}
        self.working = False

    def add(self, key: Hashable, job: Job, *, first: bool = False) -> None:
        """Queue a job. One that is already waiting under its key keeps its place."""
        (self._first if first else self._rest)[key] = job
        if not self.working:
            self.working = True
            self._tasks.start(self._work())

    async def _work(self) -> None:
        while (self._first or self._rest) and not self._tasks.closing:
            await self._pacer.room()
            jobs = self._first or self._rest
            self._tasks.start(jobs.pop(next(iter(jobs)))())
            await asyncio.sleep(self._spacing)
        self.working = False
