"""Every timer, the one retry policy, and the one answer to whether the bot was able to act."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from typing import Protocol

from bot.runtime.tasks import BackgroundTasks

RETRY_SECONDS = (10, 20, 40, 80, 160, 300)  # the pause after each failure in a row
LONGEST_SLEEP = 3600  # of a wait for a time of day: no timer follows the host's clock being set

Work = Callable[[], Awaitable[object]]


class Uptime(Protocol):
    def __call__(self, guild_id: int, /) -> float:
        """The seconds for which every press in a server could have reached the bot.

        It is negative while none can. A connection that has stalled counts as up until a probe.
        """

    async def probe(self, guild_id: int, /) -> None:
        """Find out whether a server's connection is alive, which can take a few seconds."""


class NotYet(Exception):
    """Raised by work that has to wait for Discord. That is no fault, and costs no request."""


@dataclass(eq=False, slots=True)
class _Job:
    work: Work
    timer: asyncio.TimerHandle | None = None
    running: bool = False
    again: bool = False  # its time came while it was running
    failures: int = 0


class Scheduler:
    """Keyed timers. Setting a key replaces its timer, and a key's work never overlaps itself.

    Work that raises is reported and tried again, so it must be safe to repeat.
    `now` is the time of day in epoch milliseconds.
    """

    def __init__(self, tasks: BackgroundTasks, now: Callable[[], int], uptime: Uptime) -> None:
        self.now = now
        self.uptime = uptime
        self._tasks = tasks
        self._jobs: dict[Hashable, _Job] = {}

    def after(self, key: Hashable, seconds: float, work: Work) -> None:
        """Start some work in the background after a while, or at once."""
        self._set(key, seconds, work).failures = 0

    def retry(self, key: Hashable, work: Work) -> None:
        """Start some work after a pause, which grows with each retry in a row."""
        if (job := self._jobs.get(key)) and job.timer and job.failures:
            return  # a try that came before its time must not make the pause longer
        pause = RETRY_SECONDS[min(self.failures(key), len(RETRY_SECONDS) - 1)]
        self._set(key, pause, work).failures += 1

    async def attempt(self, key: Hashable, work: Work) -> None:
        """Do some work now. If it raises, it is tried again later."""
        try:
            await work()
        except NotYet:
            self.after(key, RETRY_SECONDS[0], work)
        except Exception as error:
            self._tasks.report(error)
            self.retry(key, work)

    def failures(self, key: Hashable) -> int:
        job = self._jobs.get(key)
        return job.failures if job else 0

    def cancel(self, key: Hashable) -> None:
        """Drop a key's timer. Work that has started goes on."""
        if job := self._jobs.get(key):
            _stop(job)
            job.failures = 0
            if not job.running:
                del self._jobs[key]

    def close(self) -> None:
        for key in list(self._jobs):
            self.cancel(key)

    def _set(self, key: Hashable, seconds: float, work: Work) -> _Job:
        job = self._jobs.get(key) or self._jobs.setdefault(key, _Job(work))
        _stop(job)
        job.work = work
        if seconds > 0:
            job.timer = asyncio.get_running_loop().call_later(seconds, self._start, key, job)
        else:
            self._start(key, job)
        return job

    def _start(self, key: Hashable, job: _Job) -> None:
        job.timer, job.again = None, True
        if not job.running:
            job.running = True
            self._tasks.start(self._run(key, job))

    async def _run(self, key: Hashable, job: _Job) -> None:
        while job.again and not self._tasks.closing:
            job.again = False
            await self.attempt(key, job.work)
        job.running = False
        if not job.timer:
            del self._jobs[key]


def _stop(job: _Job) -> None:
    if job.timer:
        job.timer.cancel()
    job.timer, job.again = None, False
