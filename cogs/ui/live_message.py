"""A message that follows some state: a board, or a bracket."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import discord

from bot.client import ShipBot
from bot.failures import DISCORD_FAILURES, UNKNOWN_MESSAGE, error_code, is_final
from cogs.ui.courier import Courier, NoRoute
from cogs.ui.kit import View
from cogs.ui.pacer import Pacer
from cogs.ui.reply import Interaction, Reply, note_failure
from data.errors import StoreError

# An edit whose answer never came may still land, on top of a later one: a stray.
STRAY_SECONDS = 10
RETRY_SECONDS = (STRAY_SECONDS, 20, 40, 80, 160, 300)


class Drawing(NamedTuple):
    view: View
    files: Sequence[discord.File] = ()


class LiveMessage(ABC):
    """One edit is in flight at a time and each draws the latest state, so none can overtake."""

    def __init__(self, bot: ShipBot, courier: Courier) -> None:
        self.bot = bot
        self.courier = courier
        self.behind = True
        self._drawing = False
        self._failures = 0
        self._retry: asyncio.TimerHandle | None = None

    async def answer(self, reply: Reply) -> None:
        """Show the latest state as the answer to a press on this message."""
        self.behind = True
        try:
            if self._drawing:  # that edit may hang, and this press has only 3 s
                await reply.defer()
            else:
                self._drawing = True
                try:
                    await reply.update(*await self._draw_latest(reply.interaction))
                    self._failures = 0
                except BaseException:
                    self.behind = True
                    raise
                finally:
                    self._drawing = False
            self.courier.remember(reply)
        except DISCORD_FAILURES as error:
            note_failure(self.bot, error)
            if not is_final(error):
                self._redraw_after(STRAY_SECONDS)
        await self.catch_up()

    async def redraw(self) -> None:
        self.behind = True
        await self.catch_up()

    async def catch_up(self) -> None:
        while self.behind and not self._drawing:
            await self.courier.wait_turn(self.message_id)
            if self._drawing or not self.behind:
                break
            self._drawing = True
            try:
                await self._edit_or_repost()
                self._failures = 0
            except NoRoute:  # only the next press can bring it up to date
                self.behind = True
                break
            except (StoreError, *DISCORD_FAILURES) as error:
                self.behind = True
                if await self._give_up(error):
                    break
                return
            finally:
                self._drawing = False
        if not self._drawing:
            await self.settled()

    async def _draw_latest(self, interaction: Interaction | None = None) -> Drawing:
        self.behind = False
        return await self.draw(interaction)

    async def _edit_or_repost(self) -> None:
        if message_id := self.message_id:
            try:
                await self.courier.edit(message_id, *await self._draw_latest())
                return
            except discord.HTTPException as error:
                if error_code(error) != UNKNOWN_MESSAGE:
                    raise
        self.behind = False
        await self.repost()

    async def _give_up(self, error: Exception) -> bool:
        note_failure(self.bot, error)
        try:
            if is_final(error):
                await self.lost(error)
                return True
        except StoreError as failure:
            note_failure(self.bot, failure)
        self.stalled()
        self.try_later()
        return False

    def try_later(self) -> None:
        self._redraw_after(RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)])
        self._failures += 1

    def _redraw_after(self, seconds: float) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = asyncio.get_running_loop().call_later(seconds, self._try_again)

    def _try_again(self) -> None:
        self._retry = None
        self.bot.chores.start(self.redraw())  # even if a press has drawn it since

    @property
    @abstractmethod
    def message_id(self) -> int | None: ...

    @abstractmethod
    async def draw(self, interaction: Interaction | None) -> Drawing: ...

    @abstractmethod
    async def repost(self) -> None:
        """The message was deleted, or never posted."""

    @abstractmethod
    async def lost(self, error: Exception) -> None:
        """Discord refuses for good to show the message."""

    def stalled(self) -> None:
        """The message is out of date, and another try is due."""
        return

    @abstractmethod
    async def settled(self) -> None:
        """The message is as up to date as it can be made."""


def outlast_strays(bot: ShipBot, pacer: Pacer, restored: Sequence[LiveMessage]) -> None:
    """Draw once more whatever gets drawn while the last process's edits can still land."""

    async def draw_again() -> None:
        for message in [each for each in restored if not each.behind]:
            await pacer.wait()
            if bot.chores.closing:
                return
            bot.chores.start(message.redraw())

    asyncio.get_running_loop().call_later(STRAY_SECONDS, lambda: bot.chores.start(draw_again()))
