"""When the garbage collector runs. `make bench PARTS="tuning memory"` measures what this saves.

A full collection walks every table, and play leaves it nothing to find. Queries and screens do
leave it a few megabytes in an hour, which matter only to a small bot, for which it is quick.

Young objects go by the clock too. Python counts those made less those freed, and a move frees
as many as it makes, so at any count they would pile up and take a long pause to walk.
"""

import asyncio
import gc
import math
import sys

YOUNG_SECONDS, SMALL_SECONDS, LARGE_SECONDS = 1, 5, 3600
SMALL_BLOCKS = 150_000  # of memory beyond the code's own: about a thousand tables
BURST = 20_000  # new objects that do not wait for the clock: more than 50 presses in flight hold
NEVER = 1 << 30


class Collector:
    """Make it once the code is loaded, and before any table is: it never walks what is there."""

    def __init__(self) -> None:
        gc.collect()
        gc.freeze()
        self._small = sys.getallocatedblocks() + SMALL_BLOCKS
        self._last_full = -math.inf

    def take_over(self) -> None:
        """Let full collections come only from here."""
        gc.set_threshold(BURST, 0, NEVER)
        self._collect()

    def _collect(self) -> None:
        loop = asyncio.get_running_loop()
        wait = SMALL_SECONDS if sys.getallocatedblocks() < self._small else LARGE_SECONDS
        if loop.time() - self._last_full < wait:
            gc.collect(1)
        else:
            gc.collect()
            self._last_full = loop.time()
        loop.call_later(YOUNG_SECONDS, self._collect)
