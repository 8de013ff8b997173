"""Turns the game nights on, and knows when each is."""

from bench.soak.lives import DAY, day_of
from bench.soak.scene import Scene
from tests.support.payloads import Place
from tests.support.players import choose_setting

MONDAY = 4  # the first day that was one


class GameNights:
    """Each begins at midnight and lasts an hour. The first is at the soak's first midnight."""

    def __init__(self, scene: Scene, places: list[Place]) -> None:
        self.places = places
        self.first_day = day_of(scene.server.clock.now()) + 1
        self._scene = scene

    async def turn_on(self) -> None:
        for place in self.places:
            for action, value in (
                ("admin_night_day", (self.first_day - MONDAY) % 7),
                ("admin_night_time", 0),
                ("admin_night", place.channel_id),
            ):
                await choose_setting(self._scene.server, place, action, value)

    def falls_on(self, day: int) -> bool:
        return (day - self.first_day) % 7 == 0

    def pass_over_the_next(self) -> None:
        """One that opened at the last midnight would outlast the soak. The bot must be down."""
        clock = self._scene.server.clock
        if self.falls_on(day_of(clock.now()) + 1):
            clock.skip(DAY)
