"""Keeps the bot's own requests under Discord's global rate limit."""

import asyncio
import time

INTERVAL = 1 / 25  # half of Discord's global limit of 50 requests a second
BURST = 5  # may go at once, so that a quiet bot never waits
BACKLOG_SECONDS = 2
LATE_SECONDS = 0.5


class Pacer:
    """Spaces out requests made with the bot's token. Replies to interactions are exempt."""

    def __init__(self) -> None:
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
        turn = max(self._next, now - BURST * INTERVAL)
        self._next = turn + INTERVAL
        if turn > now:
            await asyncio.sleep(turn - now)
            if time.monotonic() - turn > LATE_SECONDS:  # after a stall, all would go at once
                await self.wait()
