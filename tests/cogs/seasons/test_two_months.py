"""March and April in Berlin, whose clocks go forward on 29 March, with kills and downtime."""

import random
import re
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from discord.utils import snowflake_time
from simcord.backend.errors import BackendError
from simcord.http import router

from bot.daily import days
from tests.support.all_hands import announcements, take
from tests.support.game_night import crownings, hold_nights, nights, post_daily
from tests.support.world import cargo

BERLIN = ZoneInfo("Europe/Berlin")
DATES = [date(2026, 3, 1) + timedelta(n) for n in range(62)]  # to 1 May
TUESDAYS = [day for day in DATES if day.weekday() == 1]
MINUTE, HOUR = 60, 3600


def at(day, clock):
    """In epoch seconds."""
    day = date(2026, *day) if isinstance(day, tuple) else day
    return int(datetime.combine(day, time.fromisoformat(clock), BERLIN).timestamp())


DOWNTIMES = [
    (at((3, 5), "22:00"), at((3, 6), "03:00")),  # a midnight
    (at((3, 16), "18:00"), at((3, 18), "09:00")),  # a whole day, with its game night
    (at((3, 28), "23:59"), at((3, 29), "03:30")),  # the change of the clocks
    (at((4, 14), "23:00"), at((4, 14), "23:50")),  # less than half of a game night
    (at((4, 21), "23:00"), at((4, 22), "00:05")),  # more than half
    (at((4, 30), "23:59"), at((5, 1), "08:00")),  # a month's end
]
LOST_DAY, LOST_NIGHTS = date(2026, 3, 17), [date(2026, 3, 17), date(2026, 4, 21)]
# What goes out at these times lands, and the bot is killed before it knows.
AMBUSHES = [
    at((3, 3), "00:00"),
    at((3, 10), "23:30"),
    at((3, 25), "00:30"),
    at((3, 30), "00:00"),
    at((3, 31), "23:30"),
    at((4, 1), "00:30"),
    at((4, 7), "23:30"),
    at((4, 20), "00:00"),
]
LEFT_AT_SEA = [date(2026, *day) for day in ((3, 12), (3, 28), (4, 9), (4, 30))]


class Server:
    """Plays the two months, and keeps its own count of what was scored."""

    def __init__(self, world, monkeypatch):
        self.world, self.dice = world, random.Random(654)
        self.results = defaultdict(lambda: defaultdict(list))  # by month and name
        self.voyages = defaultdict(dict)  # by date and name
        self.unanswered, self.losing = [], False
        dispatch = router.dispatch

        def lose_answers(backend, method, path, **request):
            answer = dispatch(backend, method, path, **request)
            if self.losing and method == "POST" and path.endswith("/messages"):
                self.unanswered.append(int(answer["id"]))
                raise BackendError(504, 0, "Gateway Timeout")
            return answer

        monkeypatch.setattr(router, "dispatch", lose_answers)

    def plan(self):
        world, chance = self.world, self.dice.random
        for day in DATES[:-1]:
            for member, share in ((world.anne, day.day % 2), (world.ben, 0.2), (world.cleo, 0.1)):
                if chance() < share:
                    yield at(day, "12:00"), partial(self.sail, member, day)
            if chance() < 0.1:
                yield at(day, "15:00"), partial(world.restart, down=self.dice.randrange(HOUR))
        for day in LEFT_AT_SEA:
            yield at(day, "23:57"), partial(self.leave_at_sea, world.emre, day)
        for day in set(TUESDAYS) - set(LOST_NIGHTS):
            yield at(day, "23:55"), partial(self.play_night, day)
        for moment in AMBUSHES:
            yield moment - 5, self.ambush
        for start, end in DOWNTIMES:
            yield start, partial(self.go_down, end)

    async def play(self):
        for moment, step in sorted(self.plan(), key=lambda planned: planned[0]):
            if not any(start < moment < end for start, end in DOWNTIMES):
                await self.wait_until(moment)
                await step()

    async def wait_until(self, moment):
        await self.world.wait(max(0, moment - self.world.now / 1000))

    def five_turns(self, member, day):
        scores = [self.dice.randint(2, 12) for _ in range(5)]
        self.results[day.month][member.name].append(sum(scores))
        return scores

    async def sail(self, member, day):
        scores = self.five_turns(member, day)
        self.voyages[day][member.name] = sum(scores)
        await self.world.sail(member, *scores)

    async def leave_at_sea(self, member, day):
        first, *by_the_clock = scores = self.five_turns(member, day)
        self.voyages[day][member.name] = sum(scores)
        await self.world.turns(await self.world.slash(member, "daily"), first)
        self.world.dice.load(*map(cargo, by_the_clock))

    async def play_night(self, day):
        for member in (self.world.anne, self.world.ben):
            await take(self.world, member, nights(self.world)[-1], *self.five_turns(member, day))

    async def ambush(self):
        self.losing, before = True, len(self.unanswered)
        await self.world.wait(8)
        self.losing = False
        assert self.unanswered[before:]
        await self.world.restart(down=10 * MINUTE)

    async def go_down(self, until):
        """It is killed once more as it catches up, if the month has ended meanwhile."""
        self.losing = until > at(DATES[-1], "00:00")
        await self.world.restart(down=until - self.world.now / 1000)
        if self.losing:
            await self.world.wait(3)
            self.losing = False
            await self.world.restart(down=10 * MINUTE)

    def standings(self, month):
        totals = {name: sum(sorted(own)[-15:]) for name, own in self.results[month].items()}
        return sorted(totals.items(), key=lambda row: -row[1])


def dated(day):
    return f"{day:%b} {day.day}"


def titles(posts):
    return [post.plain.partition("\n")[0].rpartition(" · ")[2] for post in posts]


def rows(screen):
    return [(name, int(n)) for name, n in re.findall(r"(?m)^\S+ (\w+) · (\d+)", screen.plain)]


def posted_at(post):
    return snowflake_time(post.id).timestamp()


@pytest.mark.both_databases
async def test_all_stands_once_and_the_standings_add_up(world, monkeypatch):
    await world.restart(down=at(DATES[0], "10:00") - world.now / 1000)
    await world.inside(days.move(world.store, world.guild.id, BERLIN.key, world.now))
    await post_daily(world)
    await hold_nights(world, night_weekday=1, night_time=23 * 60 + 30)
    server = Server(world, monkeypatch)
    await server.play()
    await world.wait(HOUR)

    daily = [post for post in world.posts() if "Daily voyage ·" in post]
    posted_on = [day for day in DATES if day != LOST_DAY]
    assert titles(daily) == list(map(dated, posted_on))
    for day, post in zip(posted_on, daily, strict=True):
        assert datetime.fromtimestamp(posted_at(post), BERLIN).date() == day
        yesterday = day - timedelta(1)
        if scores := server.voyages[yesterday]:
            assert f"{dated(yesterday)} with {max(scores.values())}." in post

    held_on = [day for day in TUESDAYS if day not in LOST_NIGHTS]
    assert titles(nights(world)) == list(map(dated, held_on))
    for day, card in zip(held_on, nights(world), strict=True):
        opened = at(day, "23:50" if day == date(2026, 4, 14) else "23:30")
        assert 0 <= posted_at(card) - opened < MINUTE
        assert "2 have played" in card
    assert len(announcements(world)) == len(held_on)

    assert titles(crownings(world)) == ["March 2026", "April 2026"]
    assert posted_at(crownings(world)[0]) >= at((4, 1), "00:30")
    for month, crowning in zip((3, 4), crownings(world), strict=True):
        assert len(server.results[month]["Anne"]) > 15
        (champion, score), *_ = standings = server.standings(month)
        assert f"{champion} is the champion, with {score}!" in crowning
        assert rows(await world.press(world.anne, crowning, "Season")) == standings

    kinds = daily, nights(world), announcements(world), crownings(world)
    assert sum(map(len, kinds)) == len(world.posts())
    assert all(any(post.id in server.unanswered for post in kind) for kind in kinds)
