"""A message that is edited to follow some state. Boards and brackets are built on it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import discord

from bot.platform.failures import (
    DISCORD_FAILURES,
    OUT_OF_REACH,
    UNKNOWN_MESSAGE,
    error_code,
    is_final,
)
from bot.runtime.tasks import RETRY_SECONDS
from bot.services import Services
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.sender import MessageSender, NoRoute
from cogs.ui.components import Drawing
from data.errors import StoreError

# An edit whose answer never came may still land this late, on top of a newer one.
LATE_EDIT_SECONDS = 10
RETRIED_SECONDS = 1  # the library waits this long before it quietly repeats a request


class LiveMessage(ABC):
    """Keeps one message up to date.

    One edit is in flight at a time and each draws the latest state, so none can overtake another.
    """

    rest_seconds: float = 0  # from the end of one edit in the background to the next

    def __init__(self, services: Services, sender: MessageSender) -> None:
        self.services = services
        self.sender = sender
        self.outdated = True
        self.reachable = True  # if not, only a press is worth an edit
        self._closed = False
        self._editing = False
        self._replies_due = 0
        self._refresh_due = False
        self._failures = 0
        self._retry: asyncio.TimerHandle | None = None
        self._resting = self._held_back = False
        self._late_edit: asyncio.TimerHandle | None = None  # runs while one can land
        self._overtaken = False  # only then can it do harm
        self._finishing = False
        self._steps_taken = 0

    def refresh(self) -> None:
        """Redraw in the background, unless a reply is about to show the new state anyway."""
        self.outdated = self._refresh_due = True
        self._refresh_soon()

    @contextmanager
    def replying(self) -> Iterator[None]:
        """Hold back `refresh` while an interaction is being answered, so a press is one request."""
        self._replies_due += 1
        try:
            yield
        finally:
            self._replies_due -= 1
            self._refresh_soon()

    async def answer(self, reply: Reply) -> None:
        """Show the latest state as the answer to a press on this message."""
        self.outdated = self.reachable = True
        try:
            if self._editing:  # that edit may hang, and this press has only 3 s
                await reply.defer()
            else:
                with self._edit(answering=True):
                    await reply.update(*await self.draw(reply.interaction))
            self.sender.remember(reply)
        except DISCORD_FAILURES as error:
            await reply.note_failure(error)
        await self.catch_up()

    async def redraw(self) -> None:
        """Edit the message now, though it may be up to date."""
        self.outdated = True
        await self.catch_up()

    async def catch_up(self) -> None:
        """Edit the message until it is up to date. After a failure, try again later."""
        self._refresh_due = False
        while self._needs_edit:
            if self._resting:  # the end of the rest brings us back
                self._held_back = True
                return
            await self.sender.wait_for_pacer(self.message_id)
            if self._resting or not self._needs_edit:
                continue
            try:
                with self._edit(answering=False):
                    await self._edit_or_repost()
            except NoRoute:  # only the next press can bring it up to date
                break
            except (StoreError, *DISCORD_FAILURES) as error:
                if await self._give_up(error):
                    break
                return
            except Exception:  # a bug, which whoever called logs
                self.on_stalled()
                self.try_later()
                raise
        if not (self._editing or self._closed):
            await self.after_edits()

    async def finish(self, *steps: Callable[[], Awaitable[None]]) -> None:
        """Take each of the last steps once. After a failure, go on from there later."""
        if self._finishing:
            return
        self._finishing = True
        try:
            for step in steps[self._steps_taken :]:
                await step()
                self._steps_taken += 1
        except (StoreError, *DISCORD_FAILURES) as error:
            self.services.metrics.note_failure(error)
            self.try_later()
        finally:
            self._finishing = False

    def close(self) -> None:
        """Leave the message alone from now on."""
        self._closed = True

    @property
    def _needs_edit(self) -> bool:
        return self.outdated and self.reachable and not (self._editing or self._closed)

    def _refresh_soon(self) -> None:
        if self._refresh_due and not self._replies_due:
            self.services.tasks.start(self._refresh())

    async def _refresh(self) -> None:
        if self._refresh_due and not self._replies_due:  # a reply may have begun meanwhile
            await self.catch_up()

    @contextmanager
    def _edit(self, *, answering: bool) -> Iterator[None]:
        self._editing, self.outdated = True, False
        started, unanswered = time.monotonic(), False
        self._overtaken = self._late_edit is not None
        try:
            if answering or self.sender.can_reach():
                self.before_showing()
            yield
            self._failures = 0
        except BaseException as error:
            self.outdated = True
            unanswered = isinstance(error, DISCORD_FAILURES) and not is_final(error)
            raise
        finally:
            self._editing = False
            if self.rest_seconds and not answering:
                self._resting = True
                self.services.tasks.start_after(self.rest_seconds, self._end_rest)
            if unanswered or time.monotonic() - started >= RETRIED_SECONDS:
                self._expect_late_edit()

    async def _end_rest(self) -> None:
        self._resting = False
        if self._held_back:
            self._held_back = False
            await self.catch_up()

    def _expect_late_edit(self) -> None:
        if self._late_edit:
            self._late_edit.cancel()
        self._late_edit = self.services.tasks.start_after(LATE_EDIT_SECONDS, self._cover_late_edit)

    async def _cover_late_edit(self) -> None:
        self._late_edit = None
        if self._overtaken and not self.outdated:
            await self.redraw()

    async def _edit_or_repost(self) -> None:
        if message_id := self.message_id:
            try:
                await self.sender.edit(message_id, *await self.draw(None))
                return
            except discord.HTTPException as error:
                if error_code(error) != UNKNOWN_MESSAGE:
                    raise
        self.outdated = False
        await self.repost()

    async def _give_up(self, error: Exception) -> bool:
        """Whether Discord refused a failed edit outright. If another try could help, it is set."""
        self.services.metrics.note_failure(error)
        refused = is_final(error)
        if error_code(error) in OUT_OF_REACH:
            try:
                await self.on_lost(error)
                return True
            except StoreError as failure:
                self.services.metrics.note_failure(failure)
                refused = False
        self.on_stalled()
        # Each try puts off the expiry of a stalled table, so a refused edit gets only a few.
        if not refused or self._failures < len(RETRY_SECONDS):
            self.try_later()
        return refused

    def try_later(self) -> None:
        """Catch up after a pause, which grows with each failure in a row."""
        if self._retry:
            self._retry.cancel()
        pause = RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
        self._failures += 1
        self._retry = self.services.tasks.start_after(pause, self.catch_up)

    @property
    @abstractmethod
    def message_id(self) -> int | None: ...

    @abstractmethod
    async def draw(self, interaction: Interaction | None) -> Drawing:
        """The screen for the latest state. This changes nothing."""

    @abstractmethod
    async def repost(self) -> None:
        """Post the message, which was deleted or never posted."""

    @abstractmethod
    async def on_lost(self, error: Exception) -> None:
        """Called when the channel is gone, closed or forbidden to the bot."""

    @abstractmethod
    async def after_edits(self) -> None:
        """Called when the message is as up to date as it can be made."""

    def before_showing(self) -> None:
        """Called just before the message is drawn to be sent."""
        return

    def on_stalled(self) -> None:
        """Called when the message is out of date, and could not be edited."""
        return
