"""Work that goes on in the background."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from bot.metrics import Metrics
from data.errors import StoreError

log = logging.getLogger(__name__)

RETRY_SECONDS = (10, 20, 40, 80, 160, 300)  # the pause after each failure in a row


class BackgroundTasks:
    """Tracks running tasks, so that no failure goes unlogged and a shutdown can wait for it."""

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
        """Have a shutdown wait for a task that was started elsewhere."""
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def finish(self, seconds: float) -> None:
        """Wait this long for the tasks, and cancel the rest. The next start takes those up."""
        self.closing = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()

    def _report(self, task: asyncio.Task[None]) -> None:
        error = None if task.cancelled() else task.exception()
        if isinstance(error, StoreError):
            self._metrics.note_failure(error)
        elif error:
            self._metrics.errors.labels("bug").inc()
            log.error("Background work failed", exc_info=error)
