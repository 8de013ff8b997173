"""10,000 open tables: memory, reply times under a steady load, and a restart."""

import asyncio
import itertools
import time
from bisect import bisect
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from bench.report import percentile, report, report_time
from tests.support.loopback import Loopback
from tests.support.payloads import Message, Place
from tests.support.players import Duel, reply_to
from tests.support.process import Process

TABLES, RATE, SECONDS = 10_000, 300, 60
GUILDS = [id << 22 for id in range(1, 1001)]


async def side_by_side(count: int, work: Callable[[int], Awaitable[object]]) -> None:
    numbers = iter(range(count))

    async def worker() -> None:
        for number in numbers:
            await work(number)

    await asyncio.gather(*(worker() for _ in range(50)))


async def steady_presses(duels: Sequence[Duel], rate: int, seconds: float) -> list[float | None]:
    """Presses go out on schedule, whether or not earlier ones were answered."""
    start, calls = time.perf_counter(), []
    live = (duel for duel in itertools.cycle(duels) if not duel.over)
    for number, duel in zip(range(int(rate * seconds)), live, strict=False):
        await asyncio.sleep(max(0, start + number / rate - time.perf_counter()))
        calls.append(await duel.move())
    await asyncio.wait([call.answered for call in calls[-rate:]], timeout=3)
    return [call.answered.result() if call.answered.done() else None for call in calls]


async def set_turn_clocks(server: Loopback, seconds: int) -> None:
    """Have each server's admin choose a turn clock. It applies from each table's next move."""

    async def choose(number: int) -> None:
        place = server.new_place(GUILDS[number])
        data = {"custom_id": "ship:admin_clock", "component_type": 3, "values": [str(seconds)]}
        await reply_to(await server.interact(1, place, data, Message(server.new_id(), place)))

    await side_by_side(len(GUILDS), choose)


async def open_tables(server: Loopback, **options: object) -> list[Duel]:
    duels: list[Duel] = []

    async def open_table(number: int) -> None:
        place = server.new_place(GUILDS[number % len(GUILDS)])
        duels.append(await Duel.begin(server, place, format="total", **options))

    await set_turn_clocks(server, 300)  # or on a slow machine the first would time out meanwhile
    await side_by_side(TABLES, open_table)
    return duels


async def press_each(duels: Sequence[Duel], times: int) -> None:
    async def move(number: int) -> None:
        if not (duel := duels[number % len(duels)]).over:
            await reply_to(await duel.move())

    await side_by_side(times * len(duels), move)


async def at_rest(bot: Process) -> None:
    """Return once a start has done all its work, and the bot is idle."""
    async with asyncio.timeout(300):
        while True:
            ready, cpu = "Ready as" in bot.log, bot.cpu_seconds
            await asyncio.sleep(1)
            if ready and bot.cpu_seconds - cpu < 0.02:
                return


def busiest_second(server: Loopback) -> int:
    """The most requests that Discord's global limit has counted in any second."""
    sent = server.own_token_times
    return max(bisect(sent, at + 1) - index for index, at in enumerate(sent))


async def measure(folder: Path) -> None:
    async with Loopback(GUILDS) as server, Process(server, folder) as bot:
        await side_by_side(100, lambda _: _whole_match(server))
        empty = bot.memory
        duels = await open_tables(server)
        await press_each(duels, 5)
        await set_turn_clocks(server, 60)
        await press_each(duels, 1)  # about two turns in, and on the usual clock
        report("Memory with no open table", empty / 1e6, "MB")
        report("Memory per open table", (bot.memory - empty) / TABLES / 1000, "KB", 20)

        cpu, times = bot.cpu_seconds, await steady_presses(duels, RATE, SECONDS)
        answered = [seconds * 1000 for seconds in times if seconds is not None]
        report(f"{TABLES:,} tables, {RATE} presses a second: unanswered", times.count(None), "", 0)
        report("  median reply", percentile(answered, 0.5), "ms")
        report_time("  99th percentile", percentile(answered, 0.99) / 1000, "ms", 200)
        report("  slowest", max(answered), "ms")
        report("  share of one core", (bot.cpu_seconds - cpu) / SECONDS * 100, "%")

        await bot.kill()
        start = time.perf_counter()
        await bot.start()
        await reply_to(await next(duel for duel in duels if not duel.over).move())
        report_time(
            f"Start with {TABLES:,} tables, to the first reply",
            time.perf_counter() - start,
            "s",
            20_000,
        )
        await asyncio.sleep(15)
        report(
            "Most rate-limited requests in any second, the start too",
            busiest_second(server),
            "",
            50,
        )

        pressing = asyncio.create_task(steady_presses(duels, RATE, 3))
        await asyncio.sleep(2)
        start = time.perf_counter()
        bot.running.terminate()
        code = await bot.exit_code()
        report("SIGTERM under that load, to the exit", time.perf_counter() - start, "s", 5)
        report("  exit code", abs(code), "", 0)
        await pressing


async def measure_leaks(folder: Path) -> None:
    async with Loopback(GUILDS) as server, Process(server, folder) as bot:
        memory, places = [], [server.new_place(guild) for guild in GUILDS]
        for count in (1000, 9000):
            await side_by_side(count, lambda n: _whole_match(server, places[n % len(places)]))
            await asyncio.sleep(3)
            memory.append(bot.memory / 1e6)
        report("Memory after 1,000 finished matches", memory[0], "MB")
        report("Memory after 10,000", memory[1], "MB")
        report("  growth", (memory[1] / memory[0] - 1) * 100, "%", 5)


async def _whole_match(server: Loopback, place: Place | None = None) -> None:
    await (await Duel.begin(server, place, format="single")).play_out()
