"""The demo in a browser."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from simcord.preview import Preview

from bot.daily.days import zone_of
from bot.demo import internals
from bot.demo.card import Act
from bot.demo.guide import Status
from bot.demo.members import STUDY
from bot.demo.server import artwork
from bot.demo.visit import Visit, open_visit
from bot.platform.emoji import ARTWORK

LOOK_SECONDS = 0.1  # between looks for something to do
LONGEST_STEP = 1  # of the bot's clock in one look, so that waiting for the demo costs no time
FRAME_SECONDS = 0.4  # between drawings while days pass


class Page:
    """Has the simulated members move at a pace that can be followed, and shows what happens."""

    def __init__(self, visit: Visit, status: Status, port: int | None) -> None:
        self._visit, self._status = visit, status
        self.preview = preview = _preview(visit, port)
        # SimCord runs one action at a time, and a page whose action met another stays locked.
        self._acting = asyncio.Lock()
        self._now = asyncio.get_running_loop().time  # real time, unlike the bot's
        self._kept_up_at = self._now()
        self._drawn, self._drawn_at = self._sight(), self._now()
        self._scrolled_to = visit.messages()[0].id
        internals.renew_menus()
        internals.accept_late_actions(preview)
        controls: dict[str, Act] = {
            "ways": visit.card.post,
            "setup": visit.card.set_up,
            "day": partial(visit.clock.start, 1),
            "week": partial(visit.clock.start, 7),
        }
        internals.add_controls(preview, {k: partial(self._control, v) for k, v in controls.items()})
        internals.add_to_drawings(preview, lambda: self._status._asdict())
        internals.wrap_actions(preview, self._visitor_acts)

    async def keep_moving(self) -> None:
        while True:
            async with self._acting:
                moved = await self._step()
            await asyncio.sleep(0 if moved else LOOK_SECONDS)

    async def _step(self) -> bool:
        """Do the next thing whose pause is over. Return whether there was one."""
        if self._visit.clock.passing:
            await self._let_time_pass()
            return True
        await self._keep_up_with_real_time()
        await self._draw()
        if self._unseen():
            if self._shown_for(STUDY):
                await self._show(max(self._unseen(), default=None))
        elif (move := self._visit.others.next_move()) and self._shown_for(move.pause):
            await self._visit.others.make(move)
            await self._draw()
            return True
        return False

    async def _keep_up_with_real_time(self) -> None:
        before, self._kept_up_at = self._kept_up_at, self._now()
        await self._visit.env.advance_time(min(self._kept_up_at - before, LONGEST_STEP))

    async def _let_time_pass(self) -> None:
        clock = self._visit.clock
        await clock.step()
        if not clock.passing or self._shown_for(FRAME_SECONDS):
            latest = max(self._unseen(), default=None)
            self._scrolled_to = latest or self._scrolled_to
            await self._show(clock.stopped_at or latest)

    async def _control(self, act: Act) -> None:
        await act()
        await self._show(max(self._unseen(), default=None))

    @asynccontextmanager
    async def _visitor_acts(self) -> AsyncIterator[None]:
        async with self._acting:
            behind = self._unseen()
            yield
            if await self._visit.card.answer() or (behind and self._unseen() != behind):
                await self._show(max(self._unseen(), default=None))
            else:
                await self._draw()

    async def _draw(self) -> None:
        """Stop at the first new message, or a tournament's next board would hide the last roll."""
        if self._sight() != self._drawn:
            await self._show(min(self._unseen(), default=None))

    async def _show(self, message_id: int | None) -> None:
        self._status = await self._visit.guide.status()
        self.preview.timezone = zone_of(self._visit.clock.server)  # Anne lives where her server is
        if message_id:
            internals.scroll_to(self.preview, message_id)
            self._scrolled_to = max(self._scrolled_to, message_id)
        internals.redraw(self.preview)
        self._drawn, self._drawn_at = self._sight(), self._now()

    def _shown_for(self, seconds: float) -> bool:
        return self._now() >= self._drawn_at + seconds

    def _unseen(self) -> list[int]:
        return [each.id for each in self._visit.messages() if each.id > self._scrolled_to]

    def _sight(self) -> Hashable:
        """Changes whenever the page would."""
        seen = [(each.id, each.content, each.components) for each in self._visit.messages()]
        return self._visit.env.now().timestamp() // 60, repr(seen)


def _preview(visit: Visit, port: int | None) -> Preview:
    env, here = visit.env, Path(__file__)
    preview = env.preview(
        visit.channel, viewers=[visit.anne], layout="channel", assets=artwork(env), port=port
    )
    style, script = (here.with_suffix(each).read_text("utf-8") for each in (".css", ".js"))
    internals.extend_files(preview, {"/preview.css": style, "/app.js": script})
    internals.add_pictures(preview, {f"/dice/{each.name}": each for each in ARTWORK.glob("*.png")})
    return preview


@asynccontextmanager
async def open_page(visit: Visit, port: int | None = None) -> AsyncIterator[Preview]:
    page = Page(visit, await visit.guide.status(), port)
    async with page.preview as preview, asyncio.TaskGroup() as tasks:
        moving = tasks.create_task(page.keep_moving())
        yield preview
        moving.cancel()


async def serve(port: int | None, announce: Callable[[str], None]) -> None:
    async with open_visit() as visit, open_page(visit, port) as preview:
        announce(preview.url)
        await preview.wait_closed()
