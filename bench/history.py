"""What a download, a void, a forgetting, a Reset and a result cost, with two sizes of history."""

import asyncio
import gzip
import itertools
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from aiohttp import web

from bench.memory import _peak
from bench.report import report
from bot.services import now
from bot.tables.result_notes import GOOD_TURN
from data.records import DAY, Shards
from data.store import Store
from tests.support.history import ROUNDS, fill
from tests.support.loopback import Loopback
from tests.support.payloads import Message
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.process import Process
from tests.support.wire import Handler

SIZES = (2000, 20_000)
GUILD, ELSEWHERE = 1 << 22, 2 << 22
ANNE, BEN = PAIR = 1 << 60, 2 << 60
A_DAY = 10  # matches
MOST_MB, LIMIT_MB = 25, (10 << 20) / 1e6
RESULTS = 15
PRESSES = 75  # too few for 20 rounds, as an end costs more and only a long job would meet one


@dataclass
class Harbour:
    """A bot in one of whose servers Anne and Ben have played all the matches of `ids`."""

    server: Loopback
    bot: Process
    ids: list[int]
    files: list[bytes] = field(default_factory=list)

    async def result_seconds(self, host: int, guest: int) -> float:
        """The reply to the last press of a match whose total is checked for a personal best."""
        while True:
            board = await self._open(host, "ship", opponent=guest, format="total", length=ROUNDS)
            await reply_to(await press(self.server, guest, board, buttons(board)["accept"]))
            duel = Duel(self.server, board, PAIR)
            while not duel.over:
                seconds = await _move(duel)
            total = re.search(r"wins (\d+)–", words(board))
            if total and int(total[1]) >= GOOD_TURN * ROUNDS:
                return seconds

    async def download(self) -> None:
        async def keep(request: web.Request, handler: Handler) -> web.StreamResponse:
            if request.content_type.startswith("multipart"):
                part = (await request.read()).partition(b'filename="my-data')[2]
                self.files.append(part.partition(b"\r\n\r\n")[2].rpartition(b"\r\n--")[0])
            return await handler(request)

        self.server.fault = keep
        call = await press(self.server, ANNE, await self._open(ANNE, "privacy"), "ship:download")
        await _until(lambda: call.messages)
        count = re.search(r"File 1 of (\d+)", words(call.messages[0]))
        await _until(lambda: len(call.messages) == (int(count[1]) if count else 1))
        self.server.fault = None

    def left_out(self) -> int:
        texts = (each if each.startswith(b"{") else gzip.decompress(each) for each in self.files)
        found = {int(id) for each in texts for id in re.findall(rb'1, "id": "(\d+)', each)}
        return len(set(self.ids) - found)

    async def void(self) -> None:
        await self._confirm(BEN, "shipadmin", f"admin_void_yes:{self.ids[0]}", "is void")

    async def forget(self) -> None:
        await self._confirm(ANNE, "privacy", "forget_yes", "are forgotten")

    async def reset(self) -> None:
        await self._confirm(BEN, "shipadmin", "admin_reset_yes", "are reset")

    @asynccontextmanager
    async def others(self) -> AsyncIterator[list[float]]:
        """The waits of two tables in another server. One presses on while the other opens anew."""
        waits: list[float] = []
        over = False

        def begin() -> Awaitable[Duel]:
            return Duel.begin(
                self.server, self.server.new_place(ELSEWHERE), format="total", length=20
            )

        async def play(duel: Duel) -> None:
            for number in itertools.count(1):
                waits.append(await _move(duel))
                await asyncio.sleep(0.02)
                if over:
                    return
                if number % PRESSES == 0:
                    duel = await begin()

        playing = asyncio.gather(*map(play, [await begin(), await begin()]))
        try:
            yield waits
        finally:
            over = True
            await playing

    async def _confirm(self, user: int, name: str, action: str, done: str) -> None:
        message = await self._open(user, name)
        await press(self.server, user, message, f"ship:{action}")
        await _until(lambda: done in words(message))

    async def _open(self, user: int, name: str, **options: Any) -> Message:
        place = self.server.new_place(GUILD)
        return await reply_to(await command(self.server, user, place, name, **options))


async def measure(folder: Path) -> None:
    async with _harbour(folder, SIZES[0]) as small, _harbour(folder, SIZES[1]) as large:
        await _compare_results(small, large)
        rest = [each.bot.memory / 1e6 for each in (small, large)]
        await _compare_waits("a download", Harbour.download, small, large)
        for each, at_rest in zip((small, large), rest, strict=True):
            what = f"The download of {len(each.ids):,}"
            report(f"{what}: peak above rest", _peak(each.bot) - at_rest, "MB", MOST_MB)
            report(f"{what}: largest file", max(map(len, each.files)) / 1e6, "MB", LIMIT_MB)
            report(f"{what}: matches left out", each.left_out(), "", 0)
        await _compare_waits("a void", Harbour.void, small, large)
        await _compare_waits("a forgetting", Harbour.forget, small, large)
        await _compare_waits("a Reset", Harbour.reset, small, large)


@asynccontextmanager
async def _harbour(parent: Path, size: int) -> AsyncIterator[Harbour]:
    folder, step, until = parent / str(size), DAY // A_DAY, now()
    async with Store(f"sqlite:///{folder / 'bot.db'}") as store:
        await store.database.open(Shards())
        ids = await fill(store, GUILD, PAIR, range(until - size * step, until, step))
    async with Loopback([GUILD, ELSEWHERE]) as server, Process(server, folder) as bot:
        yield Harbour(server, bot, ids)
        assert "Traceback" not in bot.log, bot.log


async def _compare_results(small: Harbour, large: Harbour) -> None:
    """The two bots play in turn, and so do the hosts, who have a limit on commands."""
    pairs = itertools.islice(itertools.cycle([PAIR, PAIR[::-1]]), RESULTS)
    times = [[await each.result_seconds(*pair) for each in (small, large)] for pair in pairs]
    what = "A result with the check for a personal best"
    for size, seconds in zip(SIZES, zip(*times, strict=True), strict=True):
        report(f"{what}, {size:,} matches", median(seconds) * 1000, "ms")
    report(f"  {what}: growth", median(b / a for a, b in times), "times", 1.5)


async def _compare_waits(
    name: str, job: Callable[[Harbour], Awaitable[None]], small: Harbour, large: Harbour
) -> None:
    """A job that lasts ten times as long meets worse hiccups of the machine itself.

    So tables play on at the smaller bot until the larger has finished, and both meet the same.
    """
    async with small.others() as at_small:
        await job(small)
        during = max(at_small)
        async with large.others() as at_large:
            began = time.perf_counter()
            await job(large)
            seconds = time.perf_counter() - began
    what = f"Others' longest wait during {name}"
    report(f"{what}, {SIZES[0]:,} matches", during * 1000, "ms")
    report("  The same until the larger one has ended too", max(at_small) * 1000, "ms")
    report(f"{what}, {SIZES[1]:,} matches", max(at_large) * 1000, "ms")
    report("  That job's own time", seconds, "s")
    report(f"  {what}: growth", max(at_large) / max(at_small), "times", 2)


async def _move(duel: Duel) -> float:
    """The seconds until the new board is shown."""
    call = await duel.move()
    await reply_to(call)
    return time.perf_counter() - call.sent


async def _until(holds: Callable[[], object]) -> None:
    async with asyncio.timeout(300):
        while not holds():
            await asyncio.sleep(0.02)
