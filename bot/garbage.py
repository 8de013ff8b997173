"""Keeps Python's garbage collector from holding up presses."""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG = 7000  # new objects between collections: fewer cost more CPU, and more pause longer
NEVER = 1 << 30
FULL_SECONDS = 3600  # a full collection walks every table, and play leaves it nothing to find


def keep_pauses_short() -> None:
    """Call this once the bot is set up. What exists by then lives for good."""
    _collect_everything()
    gc.freeze()
    # The middle generation goes every other time, so that it never piles up.
    gc.set_threshold(YOUNG, 0, NEVER)


@contextmanager
def short_lived() -> Iterator[None]:
    """Free the cycles made inside on leaving, before they can grow old. One thread at a time."""
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        gc.enable()


def _collect_everything() -> None:
    gc.collect()
    asyncio.get_running_loop().call_later(FULL_SECONDS, _collect_everything)
