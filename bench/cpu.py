"""CPU per press with 50 tables pressing at once, beside a bot that does nothing."""

import asyncio
from pathlib import Path
from statistics import median

from bench.report import report
from bench.yardstick import PRESSES, TABLES, yardstick
from tests.support.loopback import Loopback
from tests.support.players import Duel, reply_to
from tests.support.process import Process

RUNS, WHOLE_RUNS = 9, 3


async def measure(folder: Path) -> None:
    (other := folder / "yardstick").mkdir()
    async with (
        yardstick(other) as idle,
        Loopback([1 << 22]) as server,
        Process(server, folder) as bot,
    ):
        sample = await Duel.begin(server)
        before = server.requests.total()
        await reply_to(await sample.move())
        await asyncio.sleep(0.5)
        report("Discord requests per press in mid-match", server.requests.total() - before, "", 1)
        await sample.play_out()
        # The first run warms both up.
        in_play = [(await idle(), await _in_play(server, bot)) for _ in range(RUNS + 1)][1:]
        whole = [(await idle(), await _whole(server, bot)) for _ in range(WHOLE_RUNS)]
    report("CPU per press: do-nothing bot", median(idle for idle, _ in in_play) * 1000, "ms")
    for what, runs, most in (("in mid-match", in_play, 1.7), ("over whole matches", whole, None)):
        report(f"CPU per press {what}", median(real for _, real in runs) * 1000, "ms")
        ratio = median(real / idle for idle, real in runs)
        report("  against the do-nothing bot", ratio, "times", most)


async def _in_play(server: Loopback, bot: Process) -> float:
    async def mid_match(duel: Duel) -> None:
        for _ in range(PRESSES):  # twenty rounds take more presses than this
            await reply_to(await duel.move())

    duels = [await Duel.begin(server, format="total", length=20) for _ in range(TABLES)]
    start = bot.cpu_seconds
    await asyncio.gather(*map(mid_match, duels))
    in_play = (bot.cpu_seconds - start) / (TABLES * PRESSES)
    await asyncio.gather(*(duel.play_out() for duel in duels))
    return in_play


async def _whole(server: Loopback, bot: Process) -> float:
    async def whole_matches() -> int:
        """Challenge, Accept, the result and its announcement are all charged to the presses."""
        place = server.new_place()
        return sum([1 + await (await Duel.begin(server, place)).play_out() for _ in range(3)])

    start = bot.cpu_seconds
    presses = sum(await asyncio.gather(*(whole_matches() for _ in range(TABLES))))
    await asyncio.sleep(2.5)  # for the paced announcements
    return (bot.cpu_seconds - start) / presses
