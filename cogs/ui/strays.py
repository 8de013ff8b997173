"""A stray is an edit whose answer never came. It may still land, on top of a later one."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from bot.chores import Chores
from cogs.ui.pacer import INTERVAL, Pacer

STRAY_SECONDS = 10  # how late one is taken to land, at most


class Strays:
    """Those of one message. They do harm only if a later edit has overtaken them."""

    def __init__(self, on_landed: Callable[[bool], None]) -> None:
        self.overtaken = False
        self._on_landed = on_landed
        self._timer: asyncio.TimerHandle | None = None

    def expect(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(
            STRAY_SECONDS, lambda: self._on_landed(self.overtaken)
        )


class Redrawable(Protocol):
    behind: bool

    async def redraw(self) -> None: ...


def outlast_last_process(chores: Chores, pacer: Pacer, restored: Sequence[Redrawable]) -> None:
    """Draw once more whatever gets drawn while the strays of a killed process can land."""

    async def draw_again() -> None:
        for message in [each for each in restored if not each.behind]:
            await asyncio.sleep(INTERVAL)  # the pacer holds back no edit made with a token
            await pacer.room()
            if chores.closing:
                return
            chores.start(message.redraw())

    if restored:
        chores.start_after(STRAY_SECONDS, draw_again)
