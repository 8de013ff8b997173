"""Turns the daily posts on, and knows on which days each was due."""

from collections import defaultdict

from bench.soak.lives import date_of, day_of
from bench.soak.scene import Scene, comes_true
from bench.soak.subjects import Kind
from tests.support.payloads import Message, Place
from tests.support.players import choose_setting, words

QUIET_DAYS = 3  # with no voyage, after which a post rests
LONG_ENOUGH = 30  # seconds for a post to go out, though an outage or a slow bucket holds it up


class DailyPosts:
    def __init__(self, scene: Scene, places: list[Place]) -> None:
        self.places = places
        self.first_day = day_of(scene.server.clock.now())
        self.due: dict[Place, set[int]] = defaultdict(set)
        self._scene = scene

    @property
    def today(self) -> int:
        return day_of(self._scene.server.clock.now())

    async def turn_on(self) -> None:
        for place in self.places:
            await choose_setting(self._scene.server, place, "admin_daily", place.channel_id)

    async def spare(self) -> None:
        """Keep trouble from their channels, so that the bot has no excuse."""
        for place in self.places:
            self._scene.spared.add(place.channel_id)
            if self._scene.is_sure(place):
                await self._scene.server.channels.restore(place)

    async def fall_due(self) -> None:
        """Give the bot long enough for today's posts. From then on it owes them.

        It owes none that waits for a voyage of yesterday.
        """
        today, sure = self.today, filter(self._scene.is_sure, self.places)
        awake = [
            place
            for place in sure
            if not await self.rests(place, today)
            and not await self._scene.ledger.at_sea(place.guild_id or 0, today)
        ]
        await comes_true(lambda: all(self.of(place, today) for place in awake), LONG_ENOUGH)
        if self.today == today:  # or the day ended too soon
            for place in awake:
                self.due[place].add(today)
        self._scene.spared -= {place.channel_id for place in self.places}

    async def rests(self, place: Place, day: int) -> bool:
        sailed = await self._scene.ledger.days_sailed(place.guild_id or 0)
        lately = range(day - QUIET_DAYS, day + 1)
        return day >= self.first_day + QUIET_DAYS and sailed.isdisjoint(lately)

    def of(self, place: Place, day: int) -> list[Message]:
        """The posts that stand for a day."""
        date = date_of(day)
        title = f"Daily voyage · {date:%b} {date.day}\n"
        standing = self._scene.witness.standing(Kind.DAILY_POST, place.channel_id)
        return [post for post in standing if title in words(post)]
