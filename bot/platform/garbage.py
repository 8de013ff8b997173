"""When the garbage collector runs. `make bench PARTS="tuning memory"` measures what this saves.

A full collection walks every table, and play leaves it nothing to find. Queries and screens do
leave it a few megabytes in an hour, which matter only to a small bot, for which it is quick.
"""

import asyncio
import gc
import sys

YOUNG = 20_000  # new objects between collections: above what 50 presses in flight hold
NEVER = 1 << 30
SMALL_BLOCKS = 150_000  # of memory beyond the code's own: about a thousand tables
SMALL_SECONDS, LARGE_SECONDS = 10, 3600


class Collector:
    """Make it once the code is loaded, and before any table is: it never walks what is there."""

    def __init__(self) -> None:
        gc.collect()
        gc.freeze()
        self._small = sys.getallocatedblocks() + SMALL_BLOCKS
        self._due = 0.0

    def take_over(self) -> None:
        """Let full collections come only from here."""
        # The middle generation goes every other time, so that it never piles up.
        gc.set_threshold(YOUNG, 0, NEVER)
        self._collect()

    def _collect(self) -> None:
        loop = asyncio.get_running_loop()
        if loop.time() >= self._due or sys.getallocatedblocks() < self._small:
            gc.collect()
            self._due = loop.time() + LARGE_SECONDS
        loop.call_later(SMALL_SECONDS, self._collect)
