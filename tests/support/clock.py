"""The loopback server's time of day, and the ids that it makes from it."""

import itertools
import time

from discord.utils import DISCORD_EPOCH

SERIALS = 1 << 22  # what a snowflake has room for below its time


class Clock:
    def __init__(self) -> None:
        self.ahead = 0.0  # of the real time, in seconds
        self._started = time.time() - time.monotonic()
        self._serials = itertools.count(1)

    def now(self) -> float:
        """In epoch seconds. It never goes back, so neither do ids."""
        return self._started + time.monotonic() + self.ahead

    def skip(self, seconds: float) -> None:
        """Move forward. A `Process` follows at its next start, so skip while the bot is down."""
        self.ahead += seconds

    def new_id(self) -> int:
        return (int(self.now() * 1000) - DISCORD_EPOCH) * SERIALS + next(self._serials) % SERIALS
