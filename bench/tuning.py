"""What each shortcut for speed is worth: the bot with it and without it."""

import asyncio
from pathlib import Path
from statistics import median

from bench.load import GUILDS, RATE, open_tables, press_each, set_turn_clocks, steady_presses
from bench.report import percentile, report
from tests.support.loopback import Loopback
from tests.support.players import Duel
from tests.support.process import Process

FOR_CPU = ("JsonView", "update_unechoed", "caches", "Collector")
FOR_LOAD = (None, "Collector", "break_cycle")
SECONDS = 20


async def measure(folder: Path) -> None:
    for name in FOR_CPU:
        report(f"CPU per press without {name}", await _cpu(folder, name), "times")
    async with Loopback(GUILDS) as server:
        async with _process(server, folder, None):
            duels = await open_tables(server, length=20)
            await set_turn_clocks(server, 60)
        for shortcut in FOR_LOAD:
            async with _process(server, folder, shortcut) as bot:
                await press_each(duels, 1)  # so that every table has a token and a running clock
                await _load(bot, duels, f"without {shortcut}" if shortcut else "with them all")


def _process(server: Loopback, folder: Path, without: str | None) -> Process:
    folder.mkdir(exist_ok=True)
    return Process(server, folder, *(("-m", "bench.untuned", without) if without else ()))


async def _cpu(folder: Path, name: str) -> float:
    """The median ratio of two bots that play at the same time, so that drift hits both."""

    async def run(bot: Process, duels: list[Duel]) -> float:
        start = bot.cpu_seconds
        await press_each(duels, 25)
        return bot.cpu_seconds - start

    async with (
        Loopback([1 << 22]) as one,
        Loopback([1 << 22]) as other,
        _process(one, folder / f"with-{name}", None) as tuned,
        _process(other, folder / f"without-{name}", name) as plain,
    ):
        ratios = []
        for _ in range(6):
            ours, theirs = [
                [await Duel.begin(server, format="total", length=20) for _ in range(50)]
                for server in (one, other)
            ]
            with_it, without = await asyncio.gather(run(tuned, ours), run(plain, theirs))
            ratios.append(without / with_it)
    return median(ratios[1:])


async def _load(bot: Process, duels: list[Duel], how: str) -> None:
    cpu, memory = bot.cpu_seconds, bot.memory
    times = await steady_presses(duels, RATE, SECONDS)
    report(f"10,000 tables {how}: p99", percentile([t or 3 for t in times], 0.99) * 1000, "ms")
    report("  CPU per press", (bot.cpu_seconds - cpu) / len(times) * 1000, "ms")
    report("  growth of memory", (bot.memory - memory) / 1e6, "MB")
