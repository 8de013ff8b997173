"""The CPU that a do-nothing bot spends on a press, against which every time is judged."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median

from tests.support.loopback import Loopback
from tests.support.payloads import Message
from tests.support.players import Duel, press, reply_to
from tests.support.process import Process

TABLES, PRESSES = 50, 100


@asynccontextmanager
async def yardstick(folder: Path) -> AsyncIterator[Callable[[], Awaitable[float]]]:
    """Start the do-nothing bot on a real board. Each call measures its seconds per press."""
    async with Loopback([1 << 22]) as server, Process(server, folder):
        sample = await Duel.begin(server)
        for _ in range(12):
            await reply_to(await sample.move())
    (folder / "board.json").write_text(json.dumps(sample.board.components))

    async with (
        Loopback([1 << 22]) as server,
        Process(server, folder, "-m", "bench.idle_bot", "board.json") as bot,
    ):

        async def table() -> None:
            board = Message(server.new_id(), server.new_place(), sample.board.components)
            for _ in range(PRESSES):
                await reply_to(await press(server, 1, board, "ship:roll"))

        async def measure() -> float:
            start = bot.cpu_seconds
            await asyncio.gather(*(table() for _ in range(TABLES)))
            return (bot.cpu_seconds - start) / (TABLES * PRESSES)

        yield measure


async def press_seconds(folder: Path) -> float:
    async with yardstick(folder) as measure:
        return median([await measure() for _ in range(3)])
