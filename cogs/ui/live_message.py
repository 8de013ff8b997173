"""A message that follows some state: a board, or a bracket."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import discord

from bot.client import ShipBot, now
from bot.failures import DISCORD_FAILURES, UNKNOWN_MESSAGE, error_code, is_final
from cogs.ui.courier import Courier, NoRoute
from cogs.ui.kit import View
from cogs.ui.reply import Interaction, Reply, note_failure
from data.errors import StoreError

RETRY_SECONDS = (10, 20, 40, 80, 160, 300)
# A stray is an edit whose answer never came. It may land this late, on top of a later one.
STRAY_SECONDS = 10
RETRIED_MS = 1000  # the library waits this long before it quietly repeats a request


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
        self._stray: asyncio.TimerHandle | None = None  # runs while one can land
        self._overtaken = False  # only then can it do harm
        self._winding_up = False
        self._steps_taken = 0

    async def answer(self, reply: Reply) -> None:
        """Show the latest state as the answer to a press on this message."""
        self.behind = True
        try:
            if self._drawing:  # that edit may hang, and this press has only 3 s
                await reply.defer()
            else:
                with self._editing():
                    await reply.update(*await self.draw(reply.interaction))
            self.courier.remember(reply)
        except DISCORD_FAILURES as error:
            note_failure(self.bot, error)
        await self.catch_up()

    async def redraw(self) -> None:
        self.behind = True
        await self.catch_up()

    async def catch_up(self) -> None:
        while self.behind and not self._drawing:
            await self.courier.wait_turn(self.message_id)
            if self._drawing or not self.behind:
                break
            try:
                with self._editing():
                    await self._edit_or_repost()
            except NoRoute:  # only the next press can bring it up to date
                break
            except (StoreError, *DISCORD_FAILURES) as error:
                if await self._give_up(error):
                    break
                return
        if not self._drawing:
            await self.settled()

    async def wind_up(self, *steps: Callable[[], Awaitable[None]]) -> None:
        """Take each of the last steps once. After a failure, go on from there later."""
        if self._winding_up:
            return
        self._winding_up = True
        try:
            for step in steps[self._steps_taken :]:
                await step()
                self._steps_taken += 1
        except (StoreError, *DISCORD_FAILURES) as error:
            note_failure(self.bot, error)
            self._try_later()
        finally:
            self._winding_up = False

    @contextmanager
    def _editing(self) -> Iterator[None]:
        self._drawing, self.behind = True, False
        started, unanswered = now(), False
        self._overtaken = self._stray is not None
        try:
            yield
            self._failures = 0
        except BaseException as error:
            self.behind = True
            unanswered = isinstance(error, DISCORD_FAILURES) and not is_final(error)
            raise
        finally:
            self._drawing = False
            if unanswered or now() - started >= RETRIED_MS:
                self._expect_stray()

    def _expect_stray(self) -> None:
        if self._stray:
            self._stray.cancel()
        self._stray = self.bot.chores.start_after(STRAY_SECONDS, self._cover_stray)

    async def _cover_stray(self) -> None:
        self._stray = None
        if self._overtaken and not self.behind:
            await self.redraw()

    async def _edit_or_repost(self) -> None:
        if message_id := self.message_id:
            try:
                await self.courier.edit(message_id, *await self.draw(None))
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
        self._try_later()
        return False

    def _try_later(self) -> None:
        if self._retry:
            self._retry.cancel()
        pause = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
        self._failures += 1
        self._retry = self.bot.chores.start_after(pause, self.catch_up)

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
