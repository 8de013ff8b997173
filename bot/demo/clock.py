"""Lets days pass while the members play, and stops for whatever the visitor should not miss."""

import simcord

from bot.all_hands.contest import Contest
from bot.daily import days
from bot.daily.closing import GRACE
from bot.demo.members import SimulatedMembers
from bot.services import Services
from data import periods
from data.queries.matches import SLOW_PING
from data.queries.seasons import CROWNING
from data.records import DAY, Server


class Clock:
    def __init__(
        self, env: simcord.Env, services: Services, others: SimulatedMembers, visitor_id: int
    ) -> None:
        self._guild_id = env.guild.id
        self._services, self._others, self._visitor_id = services, others, visitor_id
        self._from = self._month = 0
        self.days = 0  # that were last asked for
        self.passing = False
        self.stopped_at: int | None = None  # the message that it last stopped for
        self.crowned = False  # and whether that is a crowning
        self._known: set[int] = set()  # messages that were there when it started

    @property
    def server(self) -> Server:
        return self._services.store.servers[self._guild_id]

    @property
    def today(self) -> int:
        return days.today(self.server, self._services.now())

    @property
    def days_passed(self) -> float:
        return (self._services.now() - self._from) / DAY

    async def start(self, length: int) -> None:
        if self.passing:
            return
        self._from, self._month = self._services.now(), periods.first_of_month(self.today)
        self._known = {*await self._pings(), self._night_card() or 0}
        self.days, self.passing, self.stopped_at, self.crowned = length, True, None, False

    async def step(self) -> None:
        """Go on to the next midnight, game night or whole day since the start."""
        await self._others.sail(self.today)
        now, day = self._services.now(), int(self.days_passed)
        night = (await self._services.game_nights.plan(self._guild_id)).next
        closes = days.next_voyage(self.server, now - GRACE) + GRACE  # with a voyage left in play
        ends = [closes, self._from + (day + 1) * DAY, *([night.starts_at] if night else [])]
        await self._others.wait_until(min(end for end in ends if end > now))
        crowning = await self._crowning()
        # A ping stands for a day, so the day on which it comes is seen out.
        pings = await self._pings() if int(self.days_passed) > day else []
        calls = (crowning, self._night_card(), *pings)
        self.stopped_at = next((id for id in calls if id and id not in self._known), None)
        self.crowned = bool(crowning)
        self.passing = not self.stopped_at and self.days_passed < self.days

    def night(self) -> Contest | None:
        """The game night, while it is open."""
        return next((c for c in self._services.contests if c.row.week and not c.over), None)

    def _night_card(self) -> int | None:
        night = self.night()
        return night.row.message_id if night else None

    async def _crowning(self) -> int | None:
        post = await self._services.store.posts.get((CROWNING, self._guild_id, self._month))
        return post.message_id if post else None

    async def _pings(self) -> list[int]:
        """Those that call the visitor to a slow match."""
        pings = []
        for table in await self._others.slow_matches():
            match = table.live_match()
            if table.players[match.mover].id == self._visitor_id:
                post = await self._services.store.posts.get((SLOW_PING, table.id, len(match.turns)))
                if post and post.message_id:
                    pings.append(post.message_id)
        return pings
