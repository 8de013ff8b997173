"""Work that goes on in the background."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from bot.metrics import Metrics

log = logging.getLogger(__name__)


class BackgroundTasks:
    """Tracks running tasks, so that no failure goes unlogged and a shutdown can wait for it."""

    def __init__(self, metrics: Metrics, outages: tuple[type[Exception], ...]) -> None:
        """`outages` are the failures of the database and of Discord. Any other is a bug."""
        self._outages = outages
        self.closing = False
        self._metrics = metrics
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        if self.closing:
            work.close()
            return
        task = asyncio.create_task(work)
        self.watch(task)
        task.add_done_callback(self._finished)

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

    def report(self, error: BaseException) -> None:
        if isinstance(error, self._outages):
            self._metrics.note_failure(error)
        else:
            self._metrics.errors["bug"] += 1
            log.error("Background work failed", exc_info=error)

    def _finished(self, task: asyncio.Task[object]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.report(error)
