"""CPU per press with 50 tables pressing at once, beside a bot that does nothing."""

import asyncio
import json
from pathlib import Path
from statistics import median

from bench.loopback import Loopback
from bench.payloads import Message
from bench.players import Duel, press, reply_to
from bench.process import Process
from bench.report import report

TABLES, PRESSES, RUNS = 50, 100, 9


async def measure(folder: Path) -> None:
    async with (
        Loopback([1 << 22]) as server,
        Loopback([1 << 22]) as idle_server,
        Process(server, folder) as bot,
    ):
        sample = await Duel.begin(server)
        for _ in range(12):
            await reply_to(await sample.move())
        (folder / "board.json").write_text(json.dumps(sample.board.components))
        before = server.requests.total()
        await reply_to(await sample.move())
        await asyncio.sleep(0.5)
        report("Discord requests per press in mid-match", server.requests.total() - before, "", 1)
        await sample.play_out()

        async with Process(idle_server, folder, "-m", "bench.idle_bot", "board.json") as idle:
            runs = [
                (await _idle(idle_server, idle, folder), *await _real(server, bot))
                for _ in range(RUNS + 1)
            ][1:]  # the first warms both up
    report("CPU per press: do-nothing bot", median(run[0] for run in runs) * 1000, "ms")
    for column, what in enumerate(("in mid-match", "over whole matches"), 1):
        report(f"CPU per press {what}", median(run[column] for run in runs) * 1000, "ms")
        report("  against the do-nothing bot", median(r[column] / r[0] for r in runs), "times", 2)


async def _idle(server: Loopback, bot: Process, folder: Path) -> float:
    components = json.loads((folder / "board.json").read_text())

    async def table() -> None:
        board = Message(server.new_id(), server.new_place(), components)
        for _ in range(PRESSES):
            await reply_to(await press(server, 1, board, "ship:roll"))

    start = bot.cpu_seconds
    await asyncio.gather(*(table() for _ in range(TABLES)))
    return (bot.cpu_seconds - start) / (TABLES * PRESSES)


async def _real(server: Loopback, bot: Process) -> tuple[float, float]:
    async def mid_match(duel: Duel) -> None:
        for _ in range(PRESSES):  # twenty rounds take more presses than this
            await reply_to(await duel.move())

    async def whole_matches() -> int:
        """Challenge, Accept, the result and its announcement are all charged to the presses."""
        place = server.new_place()
        return sum([1 + await (await Duel.begin(server, place)).play_out() for _ in range(3)])

    duels = [await Duel.begin(server, format="total", length=20) for _ in range(TABLES)]
    start = bot.cpu_seconds
    await asyncio.gather(*map(mid_match, duels))
    in_play = (bot.cpu_seconds - start) / (TABLES * PRESSES)
    await asyncio.gather(*(duel.play_out() for duel in duels))
    await asyncio.sleep(2.5)

    start = bot.cpu_seconds
    presses = sum(await asyncio.gather(*(whole_matches() for _ in range(TABLES))))
    await asyncio.sleep(2.5)  # for the paced announcements
    return in_play, (bot.cpu_seconds - start) / presses
