"""The demo in a browser."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from pathlib import Path

from simcord.preview import Preview

from bot.demo import internals
from bot.demo.members import STUDY
from bot.demo.server import artwork
from bot.demo.visit import Visit, open_visit
from bot.platform.emoji import ARTWORK

LOOK_SECONDS = 0.1  # between looks for something to do


class Page:
    """Has the simulated members move at a pace that can be followed, and shows what happens."""

    def __init__(self, visit: Visit, port: int | None) -> None:
        self._visit = visit
        self.preview = preview = _preview(visit, port)
        # SimCord runs one action at a time, and a page whose action met another stays locked.
        self._acting = asyncio.Lock()
        self._now = asyncio.get_running_loop().time  # real time, unlike the bot's
        self._drawn, self._drawn_at = self._sight(), self._now()
        self._scrolled_to = visit.card.message_id
        internals.renew_menus()
        internals.accept_late_actions(preview)
        internals.wrap_actions(preview, self._visitor_acts)

    async def keep_moving(self) -> None:
        while True:
            async with self._acting:
                moved = await self._step()
            await asyncio.sleep(0 if moved else LOOK_SECONDS)

    async def _step(self) -> bool:
        """Do the next thing whose pause is over. Return whether a member moved."""
        await self._visit.env.settle()  # one of the bot's timers may have fired
        self._draw()
        if self._unseen():
            if self._shown_for(STUDY):
                self._show(max(self._unseen(), default=None))
        elif (move := self._visit.others.next_move()) and self._shown_for(move.pause):
            await self._visit.others.make(move)
            self._draw()
            return True
        return False

    @asynccontextmanager
    async def _visitor_acts(self) -> AsyncIterator[None]:
        async with self._acting:
            behind = self._unseen()
            yield
            if await self._visit.card.answer() or (behind and self._unseen() != behind):
                self._show(max(self._unseen(), default=None))
            else:
                self._draw()

    def _draw(self) -> None:
        """Stop at the first new message, or a tournament's next board would hide the last roll."""
        if self._sight() != self._drawn:
            self._show(min(self._unseen(), default=None))

    def _show(self, message_id: int | None) -> None:
        if message_id:
            internals.scroll_to(self.preview, message_id)
            self._scrolled_to = message_id
        internals.redraw(self.preview)
        self._drawn, self._drawn_at = self._sight(), self._now()

    def _shown_for(self, seconds: float) -> bool:
        return self._now() >= self._drawn_at + seconds

    def _unseen(self) -> list[int]:
        return [each.id for each in self._visit.messages() if each.id > self._scrolled_to]

    def _sight(self) -> Hashable:
        """Changes whenever the page would."""
        seen = [(each.id, each.content, each.components) for each in self._visit.messages()]
        return self._visit.env.now(), repr(seen)


def _preview(visit: Visit, port: int | None) -> Preview:
    env, here = visit.env, Path(__file__)
    preview = env.preview(
        visit.channel, viewers=[visit.anne], layout="channel", assets=artwork(env), port=port
    )
    style, script = (here.with_suffix(each).read_text("utf-8") for each in (".css", ".js"))
    script = script.replace("$card_id", str(visit.card.message_id))
    internals.extend_files(preview, {"/preview.css": style, "/app.js": script})
    internals.add_pictures(preview, {f"/dice/{each.name}": each for each in ARTWORK.glob("*.png")})
    return preview


@asynccontextmanager
async def open_page(visit: Visit, port: int | None = None) -> AsyncIterator[Preview]:
    page = Page(visit, port)
    async with page.preview as preview, asyncio.TaskGroup() as tasks:
        moving = tasks.create_task(page.keep_moving())
        yield preview
        moving.cancel()


async def serve(port: int | None, announce: Callable[[str], None]) -> None:
    async with open_visit() as visit, open_page(visit, port) as preview:
        announce(preview.url)
        await preview.wait_closed()
