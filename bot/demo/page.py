"""The demo in a browser."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import simcord
from simcord.preview import Preview

from bot.demo.members import SimulatedMembers
from bot.demo.server import artwork
from bot.demo.visit import visit
from bot.platform import internals

LOOK_SECONDS = 0.25  # between looks at the clock


class Page:
    """Has the simulated members answer the visitor and the bot's timers, and shows the outcome."""

    def __init__(self, env: simcord.Env, preview: Preview, others: SimulatedMembers) -> None:
        self._env, self._preview, self._others = env, preview, others
        # SimCord runs one action at a time, and a page whose action met another stays locked.
        self._acting = asyncio.Lock()
        self._drawn_at = env.now()
        internals.wrap_actions(preview, self._visitor_acts)

    async def follow_timers(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            async with self._acting:
                if self._env.now() != self._drawn_at:  # only a timer moves SimCord's clock
                    await self._env.settle()
                    await self._others.catch_up()
                    await self._redraw()

    @asynccontextmanager
    async def _visitor_acts(self) -> AsyncIterator[None]:
        async with self._acting:
            yield
            if await self._others.catch_up() or self._env.now() != self._drawn_at:
                await self._redraw()

    async def _redraw(self) -> None:
        """Only after a change, because the page refuses a press made on an older drawing."""
        await self._preview.refresh()
        self._drawn_at = self._env.now()


async def serve(port: int | None, announce: Callable[[str], None]) -> None:
    async with visit() as (env, channel, anne, others):
        preview = env.preview(
            channel, viewers=[anne], layout="channel", assets=artwork(env), port=port
        )
        page = Page(env, preview, others)
        async with preview, asyncio.TaskGroup() as tasks:
            following = tasks.create_task(page.follow_timers())
            announce(preview.url)
            await preview.wait_closed()
            following.cancel()
