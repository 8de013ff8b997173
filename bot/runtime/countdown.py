"""A length of time that is running out, whatever is done to the host's clock."""

import time
from typing import NamedTuple, Self

EARLY = 0.002  # seconds by which a timer may fire before its time


class Countdown(NamedTuple):
    seconds: float
    since: float  # by time.monotonic
    deadline: int  # the time of day to show

    @classmethod
    def start(cls, seconds: float, now: int) -> Self:
        return cls(seconds, time.monotonic(), now + round(seconds * 1000))

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.since

    def until(self, share: float = 1) -> float:
        """The seconds until this share of it has gone, or 0 if it has."""
        left = self.seconds * share - self.elapsed
        return left if left > EARLY else 0
