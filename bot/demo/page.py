"""The demo in a browser."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from simcord.preview import Preview

from bot.demo.server import artwork
from bot.demo.visit import Visit, open_visit
from bot.platform import internals

LOOK_SECONDS = 0.25  # between looks at the clock


class Page:
    """Has the simulated members answer the visitor and the bot's timers, and shows the outcome."""

    def __init__(self, visit: Visit, preview: Preview) -> None:
        self._visit, self._preview = visit, preview
        # SimCord runs one action at a time, and a page whose action met another stays locked.
        self._acting = asyncio.Lock()
        self._drawn_at, self._newest = visit.env.now(), visit.newest_id()
        internals.wrap_actions(preview, self._visitor_acts)

    async def follow_timers(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            async with self._acting:
                if self._timer_fired:
                    await self._visit.env.settle()
                    await self._catch_up()

    @property
    def _timer_fired(self) -> bool:
        return self._visit.env.now() != self._drawn_at  # nothing else moves SimCord's clock

    @asynccontextmanager
    async def _visitor_acts(self) -> AsyncIterator[None]:
        async with self._acting:
            yield
            await self._catch_up()

    async def _catch_up(self) -> None:
        """Redraw only after a change, as the page refuses a press made on an older drawing."""
        acted = await self._visit.others.catch_up()
        newest = self._visit.newest_id()
        if posted := newest > self._newest:
            internals.scroll_to(self._preview, newest)
        if acted or posted or self._timer_fired:
            await self._preview.refresh()
            self._drawn_at, self._newest = self._visit.env.now(), newest


async def serve(port: int | None, announce: Callable[[str], None]) -> None:
    async with open_visit() as visit:
        env, channel, anne, _ = visit
        preview = env.preview(
            channel, viewers=[anne], layout="channel", assets=artwork(env), port=port
        )
        page = Page(visit, preview)
        async with preview, asyncio.TaskGroup() as tasks:
            following = tasks.create_task(page.follow_timers())
            announce(preview.url)
            await preview.wait_closed()
            following.cancel()
