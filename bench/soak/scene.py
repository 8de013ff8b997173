"""What every part of the soak shares."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from bench.soak.ledger import Ledger
from bench.soak.witness import Witness
from tests.support.loopback import Loopback
from tests.support.payloads import Place

WIND_DOWN_SECONDS = 4
BUSY = 20  # requests in two seconds
LONGEST_BACKLOG = 300  # seconds

T = TypeVar("T")


@dataclass
class Scene:
    server: Loopback
    witness: Witness
    ledger: Ledger
    dice: random.Random
    counts: Counter[str] = field(default_factory=Counter)
    ending: bool = False  # members finish what they are playing, and nothing more goes wrong
    spared: set[int] = field(default_factory=set)  # channels in which nothing goes wrong for now
    troubled: set[int] = field(default_factory=set)  # channels that were ever lost or archived
    muted: set[int] = field(default_factory=set)  # channels in which the bot may never post

    async def pause(self, shortest: float, longest: float) -> None:
        await asyncio.sleep(self.dice.uniform(shortest, longest))

    async def linger(self, shortest: float, longest: float) -> None:
        """A pause that the soak's ending cuts short."""
        await comes_true(lambda: self.ending, self.dice.uniform(shortest, longest))

    async def wind_down(self) -> None:
        """At the ending, wait for the last commands to be carried out and for access to return."""
        await asyncio.sleep(WIND_DOWN_SECONDS)

    async def left_after(self, seconds: float, left: Callable[[], Awaitable[set[T]]]) -> set[T]:
        """Wait a while for nothing to be left, and return what still is.

        The bot's lives were too short for its work, so the while starts once it has caught up.
        """
        started = caught_up = time.monotonic()
        requests = self.server.own_token_times
        while (some := await left()) and time.monotonic() < caught_up + seconds:
            before = len(requests)
            await asyncio.sleep(2)
            if len(requests) - before > BUSY and time.monotonic() < started + LONGEST_BACKLOG:
                caught_up = time.monotonic()
        return some

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def is_sure(self, place: Place) -> bool:
        """Whether the bot can post here and find what it posted. Elsewhere a post may be lost."""
        gateway = self.server.gateway
        may_post = gateway.admits(place) and place.channel_id not in self.muted
        return may_post and gateway.permissions(place).read_message_history


async def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    for _ in range(round(seconds * 10)):
        if condition():
            return True
        await asyncio.sleep(0.1)
    return False
