"""10,000 servers whose day and season end, and whose game night begins, at one midnight."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

from sqlalchemy import Connection, func, select

from bench.load import at_rest, busiest_second, steady_presses
from bench.report import percentile, report
from bench.stored import filling
from bot.all_hands.contests import CARD_MINUTES
from bot.daily.days import date_of
from bot.game_night.game_nights import MINUTES
from data import periods, schema
from data.queries.posts import new_post
from data.queries.voyages import DAILY_POST
from data.records import DAY
from tests.support.loopback import Call, Loopback
from tests.support.payloads import Message, Place
from tests.support.players import Duel, buttons, press, reply_to, words
from tests.support.process import Process

SERVERS = 10_000
EARLY = 200  # more servers, whose nights end as those begin
ELSEWHERE = 1 << 22
LENGTH = MINUTES[0] * 60  # of every night
LEAD, WINDOW, AFTER_RESTART = 10, 60, 20  # seconds
RATE = 30  # presses a second at tables elsewhere
PLAYED = 10  # one in so many of the nights in the window
SAILORS = 3  # in each server
MOVES = ("hands_turn", "keep", "quick", "roll")
KINDS = {  # of message, by some of its words
    "Game night ·": "cards",
    "game night has begun": "role pings",
    "wins game night": "winners of earlier nights",
    "A new season has begun": "crownings",
    "Daily voyage ·": "daily posts",
}


class Watch:
    """Notes when each kind of message first stands in each channel, and plays on some cards."""

    def __init__(self, server: Loopback) -> None:
        self.seen: dict[str, dict[int, float]] = defaultdict(dict)  # by the server's clock
        self.twice = 0
        self.one_in = 0  # of the new cards, on which a member plays
        self.calls: list[Call] = []
        self._server = server
        self._known: set[int] = set()
        self._others: dict[int, float] = {}  # the latest message of no such kind, by channel
        self._playing: list[asyncio.Task[None]] = []
        self._results: list[tuple[int, float]] = []
        server.on_shown = self._note

    def play_matches(self, count: int) -> None:
        """One short duel a second, whose winner's message has to pass the pacer."""
        for number in range(count):
            self._start(self._play_match(number))

    async def finish(self) -> None:
        self.one_in = 0
        await asyncio.wait_for(asyncio.gather(*self._playing), 120)

    def waits_for_winners(self) -> list[float]:
        """One that has yet to come counts with its wait so far."""
        now = self._server.clock.now()
        return [self._others.get(channel, now) - ended for channel, ended in self._results]

    def _note(self, message: Message) -> None:
        if message.private or message.id in self._known:
            return
        self._known.add(message.id)
        said, channel, now = words(message), message.place.channel_id, self._server.clock.now()
        if kind := next((kind for part, kind in KINDS.items() if part in said), None):
            self.twice += channel in self.seen[kind]
            self.seen[kind][channel] = now
            if kind == "cards" and self.one_in and len(self.seen[kind]) % self.one_in == 0:
                self._start(self._take_turn(message))
        elif "🏆" in said:
            self._others[channel] = now

    def _start(self, play: Coroutine[Any, Any, None]) -> None:
        self._playing.append(asyncio.create_task(play))

    async def _take_turn(self, card: Message) -> None:
        member, message = self._server.new_id(), card
        with suppress(TimeoutError):  # it is counted as unanswered
            while "review" not in buttons(message):
                await asyncio.sleep(0.2)
                if move := next(filter(None, map(buttons(message).get, MOVES)), None):
                    self.calls.append(call := await press(self._server, member, message, move))
                    message = await reply_to(call)

    async def _play_match(self, delay: float) -> None:
        await asyncio.sleep(delay)
        duel = await Duel.begin(self._server, format="single")
        await duel.play_out()
        self._results.append((duel.board.place.channel_id, self._server.clock.now()))


async def measure(folder: Path) -> None:
    guilds = [id << 22 for id in range(2, 2 + EARLY + SERVERS)]
    async with Loopback([ELSEWHERE, *guilds]) as server:
        places = [server.new_place(guild) for guild in guilds]
        for place in places:
            await server.channels.enter(place)
            server.gateway.roles[place.guild_id or 0] = [_role(place)]
        first = periods.next_month(int(server.clock.now() * 1000) // DAY + 1)
        midnight = first * DAY / 1000
        _skip_to(server, midnight - 3600)
        for name in ("plain", "set up"):
            async with filling(folder / name) as database:
                _fill(database, places, first, set_up=name == "set up")
        plain, set_up = [await _memory(server, folder / name) for name in ("plain", "set up")]
        report(f"Memory at rest with {len(places):,} plain servers", plain / 1e6, "MB")
        report("  more for each that is set up", (set_up - plain) / len(places) / 1000, "KB", 1)

        watch, folder = Watch(server), folder / "set up"
        await _earlier_nights(server, folder, watch, midnight)
        await _midnight(server, folder, watch, midnight)
        await _restart(server, folder, watch, midnight)
        await _downtime(server, folder, watch, midnight)
        report("Messages that stand twice", watch.twice, "", 0)
        report("Most rate-limited requests in any second", busiest_second(server), "", 50)
        report("Requests refused for a rate limit", server.limits.refused.total(), "", 0)


async def _memory(server: Loopback, folder: Path) -> int:
    async with Process(server, folder) as bot:
        await at_rest(bot)
        return bot.memory


async def _earlier_nights(server: Loopback, folder: Path, watch: Watch, midnight: float) -> None:
    _skip_to(server, midnight - LENGTH)
    watch.one_in = 1
    async with Process(server, folder), asyncio.timeout(120):
        while len(watch.seen["role pings"]) < EARLY:
            await asyncio.sleep(0.1)
        await watch.finish()
    report("Earlier nights, which open as the bot starts and are all played", EARLY, "")
    _report_presses([await call.seconds() for call in watch.calls])
    watch.calls.clear()


async def _midnight(server: Loopback, folder: Path, watch: Watch, midnight: float) -> None:
    _skip_to(server, midnight - LEAD)
    async with Process(server, folder) as bot:
        duels = [await Duel.begin(server, format="total", length=20) for _ in range(50)]
        await asyncio.sleep(midnight - server.clock.now())
        cpu, began = bot.cpu_seconds, time.perf_counter()
        watch.one_in = PLAYED
        watch.play_matches(WINDOW - 5)
        times = await steady_presses(duels, RATE, WINDOW)
        seconds, waits = time.perf_counter() - began, watch.waits_for_winners()
        rates = {
            kind: sum(at >= midnight for at in watch.seen[kind].values()) / seconds
            for kind in KINDS.values()
        }
        share = (bot.cpu_seconds - cpu) / seconds
        await watch.finish()
        times += [await call.seconds() for call in watch.calls]
        assert "Traceback" not in bot.log, bot.log

    for kind, rate in rates.items():
        report(f"The first {WINDOW} s after midnight: {kind}", rate, "a second")
    report("  Kinds of which none went out", list(rates.values()).count(0), "", 0)
    last_card = SERVERS / max(rates["cards"], 0.01) / 60
    report(f"  The last of {SERVERS:,} cards at that rate", last_card, "min", CARD_MINUTES / 2)
    pinged = watch.seen["role pings"]
    lags = [pinged[id] - at for id, at in watch.seen["cards"].items() if id in pinged]
    report("  Longest from a card to its ping", max(lags), "s", 5)
    report("  Median from a duel's end to its winner's message", median(waits), "s", 1)
    report("  Longest", max(waits), "s", 3)
    _report_presses(times)
    report("  Share of one core", share * 100, "%")


async def _restart(server: Loopback, folder: Path, watch: Watch, midnight: float) -> None:
    """The bot is back just in time, so the whole queue outlasts half of a night's length."""
    half = midnight + LENGTH / 2
    _skip_to(server, half - 3 * LEAD)
    async with Process(server, folder) as bot:
        await asyncio.sleep(half + AFTER_RESTART - server.clock.now())
        assert "Traceback" not in bot.log, bot.log
    late = sum(at > half for at in watch.seen["cards"].values()) / AFTER_RESTART
    report("After a restart, and past half a night's time: cards", late, "a second")
    last_card = SERVERS / max(late, 0.01) / 60
    report(f"  The last of {SERVERS:,} cards at that rate", last_card, "min", CARD_MINUTES / 2)
    async with filling(folder) as database:
        nights = schema.all_hands.c
        count = select(func.count()).where(nights.starts_at == midnight * 1000)
        opened, given_up = (
            database.scalar(query) or 0
            for query in (count, count.where(nights.ended_at.is_not(None)))
        )
    report("  Nights not yet opened", SERVERS - opened, "")
    report("  Nights given up with no card", given_up, "", 0)


async def _downtime(server: Loopback, folder: Path, watch: Watch, midnight: float) -> None:
    """The bot is back too late, and finds every night overdue at once."""
    _skip_to(server, midnight + CARD_MINUTES * 60 + LENGTH)
    cards = len(watch.seen["cards"])
    began = time.perf_counter()
    async with Process(server, folder) as bot:
        report(
            "Start with them all unfinished, to the connection", time.perf_counter() - began, "s"
        )
        duels = [await Duel.begin(server, format="total", length=20) for _ in range(20)]
        times = await steady_presses(duels, RATE, AFTER_RESTART / 2)
        assert "Traceback" not in bot.log, bot.log
    report(
        "After a downtime that outlasts them all: new cards",
        len(watch.seen["cards"]) - cards,
        "",
        0,
    )
    _report_presses(times)


def _report_presses(times: Sequence[float | None]) -> None:
    report(f"  Unanswered of {len(times):,} presses", times.count(None), "", 0)
    report("  99th percentile", percentile([each or 3 for each in times], 0.99) * 1000, "ms")


def _skip_to(server: Loopback, moment: float) -> None:
    assert moment > server.clock.now(), "the part before took too long"
    server.clock.skip(moment - server.clock.now())


def _role(place: Place) -> int:
    return place.channel_id + 1


def _fill(database: Connection, places: Sequence[Place], first: int, *, set_up: bool) -> None:
    """The servers as they stand late on the day before the first of a month."""
    if not set_up:
        database.execute(schema.servers.insert(), [{"guild_id": p.guild_id} for p in places])
        return
    day, month = first - 1, periods.first_of_month(first - 1)
    rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
    for number, place in enumerate(places):
        guild_id, channel_id = place.guild_id or 0, place.channel_id
        night, minute = divmod(first * 24 * 60 - MINUTES[0] * (number < EARLY), 24 * 60)
        rows[schema.servers].append(
            {
                "guild_id": guild_id,
                "language": "en",
                "time_zone": "Africa/Abidjan",  # which keeps to UTC all year
                "daily_channel": channel_id,
                "daily_since": month,
                "night_channel": channel_id,
                "night_weekday": date_of(night).weekday(),
                "night_time": minute,
                "night_minutes": MINUTES[0],
                "night_role": _role(place),
                "night_since": day * DAY,
            }
        )
        post = new_post(DAILY_POST, channel_id, guild_id, channel_id, day)
        rows[schema.posts].append(post._replace(message_id=1, due=0)._asdict())
        rows[schema.seasons].append({"guild_id": guild_id, "month": month})
        for user_id in range(guild_id + 1, guild_id + 1 + SAILORS):
            member, score = {"guild_id": guild_id, "user_id": user_id}, 20 + user_id % 7
            rows[schema.members].append(member | {"name": f"Sailor {user_id}"})
            voyage = {"day": day, "match_id": user_id, "score": score, "streak": 1}
            rows[schema.voyages].append(member | voyage)
            season = {"month": month, "score": score, "results": {user_id: score}}
            rows[schema.season_scores].append(member | season)
    for table, values in rows.items():
        database.execute(table.insert(), values)
