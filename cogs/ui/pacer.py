import asyncio

PER_SECOND = 25  # half of Discord's global limit
BACKLOG_SECONDS = 2


class Pacer:
    """Spaces out requests made with the bot's token. Replies to interactions are exempt."""

    def __init__(self) -> None:
        self.catching_up = False  # on the boards that were open before a restart
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._next = 0.0

    @property
    def backlog(self) -> bool:
        return self.catching_up or self._waiting > PER_SECOND * BACKLOG_SECONDS

    async def room(self) -> None:
        """Return once whatever has just been started has had its turn."""
        await asyncio.sleep(0)
        async with self._turn:
            pass

    async def wait(self) -> None:
        loop = asyncio.get_running_loop()
        self._waiting += 1
        try:
            async with self._turn:
                if (early := self._next - loop.time()) > 0:
                    await asyncio.sleep(min(early, 1 / PER_SECOND))
                # A few may go at once, so that a quiet bot never waits.
                self._next = max(self._next, loop.time() - 5 / PER_SECOND) + 1 / PER_SECOND
        finally:
            self._waiting -= 1
