"""Leaderboards and /stats with a million matches stored, while presses go on."""

import asyncio
import json
import random
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

from bench.load import steady_presses
from bench.report import percentile, report_time
from bot.daily.bulletin import bulletin
from bot.services import now
from data.periods import first_of_month, next_month
from data.queries.leaderboards import Ranking
from data.queries.results import add_up, lineup_of
from data.queries.seasons import SeasonScore
from data.records import DAY, Figures, Server, Shards
from data.store import Store
from tests.support.history import RIVALRIES
from tests.support.loopback import Loopback
from tests.support.players import Duel, command, press, reply_to, words
from tests.support.process import Process

BIG = 1 << 22
SERVERS = {
    BIG: (100_000, 5000),
    **{id << 22: (1000, 40) for id in range(2, 902)},
}  # matches, members
HISTORY = 730 * DAY


async def measure(folder: Path) -> None:
    today = next_month(now() // DAY + 1) - 1  # the last of a month, whose noon is yet to come
    async with Store(f"sqlite:///{folder / 'bot.db'}") as store:
        await store.database.open(Shards())
    with closing(sqlite3.connect(folder / "bot.db")) as database, database:
        for guild_id, sizes in SERVERS.items():
            _fill(database, guild_id, *sizes, today * DAY)
        database.execute(RIVALRIES)
        _fill_seasons(database, today)

    server = Loopback(list(SERVERS))
    server.clock.skip((today + 0.5) * DAY / 1000 - server.clock.now())
    async with server, Process(server, folder) as bot:
        duels = [await Duel.begin(server, format="total", length=20) for _ in range(50)]
        quiet = await steady_presses(duels, 100, 10)
        pressing = asyncio.create_task(steady_presses(duels, 100, 15))
        times = await _look_things_up(server, pressing)
        report_time(
            "Slowest kind of leaderboard page",
            max(times[k] for k in times if k not in ("stats", "file")),
            "ms",
            100,
        )
        season = max(times[k] for k in times if k.startswith("season"))
        report_time("A season's page", season, "ms", 100)
        report_time("/stats of the busiest member, picture included", times["stats"], "ms", 100)
        report_time("The whole Wins board as a file", times["file"], "ms", 1000)
        for what, seconds in (("alone", quiet), ("beside those", await pressing)):
            report_time(
                f"99th percentile of presses {what}",
                percentile([s or 3 for s in seconds], 0.99),
                "ms",
                200,
            )
        assert "Traceback" not in bot.log, bot.log
        report_time("The daily post's reads", await _daily_reads(bot, today), "ms", 200)


async def _daily_reads(bot: Process, today: int) -> float:
    """Made in this process, as no reply waits for them."""
    times = []
    async with Store(bot.database_url) as store:
        for _ in range(15):
            began = time.perf_counter()
            news = await bulletin(store, Server(BIG), today, today * DAY)
            times.append(time.perf_counter() - began)
    assert news.season
    assert news.season.total == news.yesterday.total == SERVERS[BIG][1]
    return median(times)


async def _look_things_up(server: Loopback, pressing: asyncio.Task[Any]) -> dict[str, float]:
    """One after another for as long as the presses last. The median of each kind."""
    place, readers = server.new_place(BIG), iter(range(BIG + 1, BIG + 5000))
    times: dict[str, list[float]] = {}
    kinds = [(board.value, period) for board in Ranking for period in ("month", "all")]
    while not pressing.done():
        for board, period in (*kinds, ("wins", "past")):
            call = await command(
                server, reader := next(readers), place, "leaderboard", board=board, period=period
            )
            message = await reply_to(call)
            times.setdefault(f"{board} {period}", []).append(call.answered.result())
        call = await press(server, reader, message, f"ship:standings:{reader}:wins:all:300")
        times.setdefault("deep page", []).append(await call.seconds() or 3)
        call = await press(server, reader, message, f"ship:standings:{reader}:season:month:300")
        times.setdefault("season, deep", []).append(await call.seconds() or 3)
        assert "Sailor" in words(await reply_to(call)), "the season has no scores"
        call = await press(server, reader, message, "ship:csv:wins:all")
        times.setdefault("file", []).append(await call.seconds() or 3)
        call = await command(
            server, reader := next(readers), place, "stats", member=BIG, versus=BIG + 1
        )
        luck = {"custom_id": f"ship:stats:{BIG}:{BIG + 1}", "component_type": 3, "values": ["dice"]}
        call = await server.interact(reader, place, luck, await reply_to(call))
        times.setdefault("stats", []).append(await call.seconds() or 3)
    return {kind: median(seconds) for kind, seconds in times.items()}


def _fill(database: sqlite3.Connection, guild_id: int, count: int, people: int, until: int) -> None:
    """Rows as finished duels leave them, without their events, which standings never read."""
    members = range(guild_id, guild_id + people)
    results = list(_results(guild_id, count, members, until))
    database.executemany(
        "INSERT INTO members VALUES (?, ?, ?, 0)", ((guild_id, m, f"Sailor {m}") for m in members)
    )
    database.executemany(
        "INSERT INTO matches (id, kind, guild_id, channel_id, level, language, seed, opened_at, "
        "ending, retired_at) VALUES (?, 'challenge', ?, 1, 'captain', 'en', ?, 1, 'won', 1)",
        ((result.match_id, guild_id, "00" * 32) for result in results[::2]),
    )
    database.executemany(
        "INSERT INTO seats VALUES (?, ?, ?, 1)",
        ((r.match_id, r.figures.won, r.user_id) for r in results),
    )
    database.executemany(
        "INSERT INTO results VALUES (?, ?, ?, ?, NULL, ?, 1, ?, ?, NULL, NULL, NULL)",
        (
            (
                r.match_id,
                r.user_id,
                guild_id,
                r.ended_at,
                r.lineup,
                r.figures.won,
                json.dumps(r.figures),
            )
            for r in results
        ),
    )
    database.executemany(
        f"INSERT INTO tallies VALUES ({', '.join('?' * (3 + len(Figures._fields)))})",
        (
            (guild_id, *key, *total[:-2], *map(json.dumps, total[-2:]))
            for key, total in add_up(results).items()
        ),
    )


def _fill_seasons(database: sqlite3.Connection, today: int) -> None:
    """Every member of the big server has sailed on each day of this month and of the last."""
    dice, members = random.Random(654), range(BIG, BIG + SERVERS[BIG][1])
    running = first_of_month(today)
    start = first_of_month(running - 1)
    for month, last in ((start, running - 1), (running, today)):
        database.execute(
            "INSERT INTO seasons (guild_id, month, closed, crowned) VALUES (?1, ?2, ?3, ?3)",
            (BIG, month, month < running),
        )
        results: dict[int, dict[str, int]] = {member: {} for member in members}
        for day in range(month, last + 1):
            sailed = [(member, day << 40 | member, dice.randrange(61)) for member in members]
            database.executemany(
                "INSERT INTO voyages (guild_id, day, streak, user_id, match_id, score) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                ((BIG, day, day - start + 1, *voyage) for voyage in sailed),
            )
            for member, match_id, score in sailed:
                results[member][str(match_id)] = score
        for member in members:
            season = SeasonScore(results[member])
            database.execute(
                "INSERT INTO season_scores (guild_id, month, user_id, score, results) "
                "VALUES (?, ?, ?, ?, ?)",
                (BIG, month, member, season.score, json.dumps(season.results)),
            )
    database.execute(
        "UPDATE season_scores SET champion = 1 WHERE month = ?1 "
        "AND score = (SELECT max(score) FROM season_scores WHERE month = ?1)",
        (start,),
    )


def _results(guild_id: int, count: int, members: range, until: int) -> Iterator[Any]:
    dice, start = random.Random(guild_id), until - HISTORY
    keenness = list(accumulate(1 / (rank + 1) ** 0.8 for rank in range(len(members))))
    for number in range(count):
        pair: set[int] = set()
        while len(pair) < 2:
            pair.update(dice.choices(members, cum_weights=keenness))
        for won, user_id in enumerate(dice.sample(sorted(pair), 2)):
            figures = Figures(1, won, 3, 2, 1, 3, dice.random() / 30, 0.3, won - dice.random())
            yield SimpleNamespace(
                match_id=guild_id + number,
                user_id=user_id,
                ended_at=start + HISTORY * number // count,
                level=None,
                counted=True,
                lineup=lineup_of(pair),
                figures=figures._replace(faces=(9,) * 6, scores=(3, 0, *(1,) * 11)),
            )
