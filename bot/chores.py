import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from bot.metrics import Metrics
from data.errors import StoreError

log = logging.getLogger(__name__)


class Chores:
    """The work in flight, so that no failure goes unlogged and a shutdown can wait for it."""

    def __init__(self, metrics: Metrics) -> None:
        self.closing = False
        self._metrics = metrics
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        if self.closing:
            work.close()
            return
        task = asyncio.create_task(work)
        self.watch(task)
        task.add_done_callback(self._report)

    def start_after(
        self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, lambda: self.start(work()))

    def watch(self, task: asyncio.Task[Any] | None) -> None:
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def finish(self, seconds: float) -> None:
        """Whatever is cut short here is taken up again at the next start."""
        self.closing = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()

    def _report(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if isinstance(error, StoreError):
            self._metrics.errors.labels("database").inc()
            log.warning("The database failed: %s", error)
        elif error:
            self._metrics.errors.labels("bug").inc()
            log.error("Background work failed", exc_info=error)
