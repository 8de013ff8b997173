"""The loop that keeps a message true. Every message that outlasts its reply is built on it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from bot.platform.failures import (
    DISCORD_FAILURES,
    OUT_OF_REACH,
    RETRIED_SECONDS,
    error_code,
    is_final,
)
from bot.runtime.scheduler import RETRY_SECONDS
from cogs.delivery.context import DeliveryContext
from cogs.delivery.sender import MessageSender, NoRoute
from data.errors import StoreError

# An edit whose answer never came may still land this late, on top of a newer one.
LATE_EDIT_SECONDS = 10


class LiveMessage(ABC):
    """Keeps one message up to date.

    One edit is in flight at a time and each draws the latest state, so none can overtake another.
    """

    rest_seconds: float = 0  # from the end of one edit in the background to the next

    def __init__(self, context: DeliveryContext, sender: MessageSender) -> None:
        self.context = context
        self.services = context.services
        self.sender = sender
        self.outdated = True
        self.reachable = True  # if not, only a press or the return of access is worth an edit
        self.at_risk = False  # a late edit may yet land on top of the latest one
        self._scheduler = context.services.scheduler
        self._editing = False
        self._requested_at = 0.0
        self._replies_due = 0
        self._refresh_due = False
        self._resting = self._held_back = False
        self._late_edit_possible = False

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
                    await self.update()
            except NoRoute:  # only the next press can bring it up to date
                break
            except (StoreError, *DISCORD_FAILURES) as error:
                if await self._give_up(error):
                    break
                return
            except Exception as bug:
                self.services.tasks.report(bug)
                self.on_stalled()
                self.try_later()
                return
        if not self._editing:
            await self.after_edits()

    def try_later(self) -> None:
        self._scheduler.retry((self, "retry"), self.catch_up)

    def rest(self, seconds: float) -> None:
        """Make no edit in the background for a while."""
        self._resting = True
        self._scheduler.after((self, "rest"), seconds, self._end_rest)

    def expect_late_edit(self) -> None:
        """Draw again, a little later, whatever is drawn while an older edit could land on it."""
        self._late_edit_possible = True
        self._scheduler.after((self, "late edit"), LATE_EDIT_SECONDS, self._cover_late_edit)

    @property
    def failures(self) -> int:
        """How many edits in a row have failed."""
        return self._scheduler.failures((self, "retry"))

    @property
    def _needs_edit(self) -> bool:
        return self.outdated and self.reachable and not self._editing

    def _refresh_soon(self) -> None:
        if self._refresh_due and not self._replies_due:
            self.services.tasks.start(self._refresh())

    async def _refresh(self) -> None:
        if self._refresh_due and not self._replies_due:  # a reply may have begun meanwhile
            await self.catch_up()

    @contextmanager
    def _edit(self, *, answering: bool) -> Iterator[None]:
        self._editing, self.outdated = True, False
        unanswered = False
        self._begin_request()
        try:
            if answering or self.sender.can_reach():
                self.before_showing()
            yield
            self._scheduler.cancel((self, "retry"))
        except BaseException as error:
            self.outdated = True
            unanswered = isinstance(error, DISCORD_FAILURES) and not is_final(error)
            raise
        finally:
            self._editing = False
            if self.rest_seconds and not answering:
                self.rest(self.rest_seconds)
            if unanswered or time.monotonic() - self._requested_at >= RETRIED_SECONDS:
                self.expect_late_edit()

    def _begin_request(self) -> None:
        self._requested_at, self.at_risk = time.monotonic(), self._late_edit_possible

    async def _end_rest(self) -> None:
        self._resting = False
        if self._held_back:
            self._held_back = False
            await self.catch_up()

    async def _cover_late_edit(self) -> None:
        self._late_edit_possible = False
        if self.at_risk and not self.outdated:
            self.context.slow_lane.add(self, self.redraw)  # a start leaves thousands at once

    async def _give_up(self, error: Exception) -> bool:
        """Whether Discord refused a failed edit outright. If another try could help, it is set."""
        self.services.metrics.note_failure(error)
        refused = is_final(error)
        if error_code(error) in OUT_OF_REACH:
            self.context.waiting.add(self.sender.guild_id or 0)
            try:
                await self.on_lost(error)
                return True
            except StoreError as failure:
                self.services.metrics.note_failure(failure)
                refused = False
        self.on_stalled()
        # Each try puts off the expiry of a stalled table, so a refused edit gets only a few.
        if not refused or self.failures < len(RETRY_SECONDS):
            self.try_later()
        return refused

    @property
    @abstractmethod
    def message_id(self) -> int | None: ...

    @abstractmethod
    async def update(self) -> None:
        """Make one try at bringing the message in line with the latest state."""

    async def on_lost(self, error: Exception) -> None:
        """Called when the channel is gone, closed or forbidden to the bot."""
        return

    async def after_edits(self) -> None:
        """Called when the message is as up to date as it can be made."""
        return

    def before_showing(self) -> None:
        """Called just before the message is drawn to be sent."""
        return

    def on_stalled(self) -> None:
        """Called when the message is out of date, and could not be edited."""
        return
