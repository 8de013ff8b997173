"""Turns the game nights on, and knows when each is."""

import asyncio

from bench.soak.daily_posts import LONG_ENOUGH
from bench.soak.lives import DAY, day_of
from bench.soak.scene import Scene
from tests.support.payloads import Place
from tests.support.players import choose_setting

MONDAY = 4  # the first day that was one
EARLY = 25 * 60  # seconds into a night, at which more than half of it is left


class GameNights:
    """Each begins at midnight and lasts an hour. The first is at the soak's first midnight."""

    def __init__(self, scene: Scene, places: list[Place]) -> None:
        self.places = places
        self.first_day = day_of(scene.server.clock.now()) + 1
        self.due: set[int] = set()  # days
        self._scene = scene

    async def turn_on(self) -> None:
        for place in self.places:
            for action, value in (
                ("admin_night_day", (self.first_day - MONDAY) % 7),
                ("admin_night_time", 0),
                ("admin_night", place.channel_id),
            ):
                await choose_setting(self._scene.server, place, action, value)

    async def fall_due(self) -> None:
        """Early in a game night, give the bot long enough to open it. From then on it owes it."""
        now, ledger = self._scene.server.clock.now(), self._scene.ledger
        if not self.falls_on(today := day_of(now)) or now % DAY > EARLY:
            return
        self.due.add(today)
        for _ in range(LONG_ENOUGH):
            if sum(round.day == today for round in await ledger.rounds()) == len(self.places):
                return
            await asyncio.sleep(1)

    def falls_on(self, day: int) -> bool:
        return (day - self.first_day) % 7 == 0

    def pass_over_the_next(self) -> None:
        """One that opened at the last midnight would outlast the soak. The bot must be down."""
        clock = self._scene.server.clock
        if self.falls_on(day_of(clock.now()) + 1):
            clock.skip(DAY)
