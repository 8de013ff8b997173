"""What 50,000 slow matches cost while they wait: memory, the time of a start, and requests."""

import asyncio
import time
from pathlib import Path
from statistics import median

from sqlalchemy import Connection, select

from bench.load import GUILDS, at_rest, side_by_side
from bench.report import report
from bench.stored import filling
from cogs.delivery.live_message import LATE_EDIT_SECONDS
from data.records import Shards
from data.schema import events, matches, members, seats, servers
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.players import Duel, buttons, command, reply_to
from tests.support.process import Process

MATCHES, PLAYED, STARTS = 50_000, 20, 7
MOVES = 8  # that each has behind it


async def measure(folder: Path) -> None:
    async with Loopback(GUILDS) as server, Loopback(GUILDS) as other:
        empty, full = folder / "empty", folder / "full"
        duels = await _play(server, full)
        await _play(other, empty)
        for each, count in ((empty, 0), (full, MATCHES)):
            async with filling(each) as database:
                _repeat(database, count)
        server.requests.clear()

        starts = [(await _start(other, empty), await _start(server, full)) for _ in range(STARTS)]
        for count, seconds in zip((0, MATCHES), zip(*starts, strict=True), strict=True):
            report(f"Start with {count:,} waiting, to the first reply", median(seconds), "s")
        report("  more", median(b / a - 1 for a, b in starts) * 100, "%", 10)

        async with Process(other, empty) as without, Process(server, full) as bot:
            await asyncio.gather(
                at_rest(without), at_rest(bot), asyncio.sleep(LATE_EDIT_SECONDS + 5)
            )
            report("Memory at rest with none", without.memory / 1e6, "MB")
            report(f"  more with {MATCHES:,}", (bot.memory - without.memory) / 1e6, "MB", 10)
            sent = sum(n for route, n in server.requests.items() if route.endswith("channels"))
            report(f"Requests to channels in {STARTS + 1} starts", sent, "", 0)

            waits, unmoved = [], 0
            for duel in duels:
                before, call = buttons(duel.board), await duel.move()
                waits.append(await call.seconds() or 3)
                unmoved += buttons(duel.board) == before
            report(f"Presses on {PLAYED} of them that made no move", unmoved, "", 0)
            report("  median reply", median(waits) * 1000, "ms")
            report("  slowest", max(waits) * 1000, "ms")
            assert "Traceback" not in bot.log, bot.log


async def _play(server: Loopback, folder: Path) -> list[Duel]:
    duels: list[Duel] = []

    async def play(number: int) -> None:
        place = server.new_place(GUILDS[number])
        duels.append(duel := await Duel.begin(server, place, pace="day", format="total"))
        for _ in range(MOVES):
            await reply_to(await duel.move())

    folder.mkdir()
    async with Process(server, folder) as bot:
        await side_by_side(PLAYED, play)
        async with Store(bot.database_url) as store, asyncio.timeout(60):
            while await store.posts.due(Shards()):  # their pings
                await asyncio.sleep(0.1)
    return duels


def _repeat(database: Connection, count: int) -> None:
    """Leave so many resting matches: those that were played, and copies between other members."""
    database.execute(matches.update().values(resting=True))
    played, seated, moves = (
        database.execute(select(table)).mappings().all() for table in (matches, seats, events)
    )
    for table in (servers,) if count else (servers, events, seats, matches):
        database.execute(table.delete())
    database.execute(servers.insert(), [{"guild_id": id} for id in GUILDS])
    for sample in played if count else ():
        first = played.index(sample) * count // PLAYED
        guilds = {id: GUILDS[id % len(GUILDS)] for id in range(first + 1, first + count // PLAYED)}
        copies = [
            {**sample, "id": id, "guild_id": guild, "due_at": sample["due_at"] - id * 1000}
            for id, guild in guilds.items()
        ]
        database.execute(matches.insert(), copies)
        players = [
            {**seat, "match_id": id, "user_id": 2 * id + seat["seat"]}
            for seat in seated
            if seat["match_id"] == sample["id"]
            for id in guilds
        ]
        database.execute(seats.insert(), players)
        names = [
            {"guild_id": guilds[each["match_id"]], "user_id": each["user_id"], "name": "Sailor"}
            for each in players
        ]
        database.execute(members.insert(), names)
        own = [move for move in moves if move["match_id"] == sample["id"]]
        database.execute(events.insert(), [{**m, "match_id": id} for id in guilds for m in own])


async def _start(server: Loopback, folder: Path) -> float:
    began = time.perf_counter()
    async with Process(server, folder):
        await reply_to(await command(server, 1, server.new_place(), "matches"))
        return time.perf_counter() - began
