"""Gives Discord the commands and the dice. No match needs either, so a start hardly waits."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.platform import fresh_start
from bot.platform.emoji import STANDARD, upload, uploaded_dice
from bot.platform.failures import DISCORD_FAILURES
from bot.platform.registration import ForeignCommands, Registration
from bot.runtime.scheduler import Scheduler
from bot.runtime.tasks import BackgroundTasks
from data.errors import reason
from data.signals import Signal

log = logging.getLogger(__name__)

START_SECONDS = 3  # as a rule that is enough for the first boards to have their dice

Job = Callable[[], Awaitable[bool]]  # which returns whether it is done


class Publisher:
    """Tries until it is done. The library waits out a rate limit, however long that is.

    Of several processes, only the one that `leads` writes, and the others look for its work.
    """

    def __init__(
        self,
        client: discord.Client,
        scheduler: Scheduler,
        tasks: BackgroundTasks,
        dice: dict[str, str],
        *,
        leads: bool,
        replace: bool,
    ) -> None:
        self.on_refused: Signal[[ForeignCommands], None] = Signal()  # too late to stop the start
        self._client, self._scheduler, self._tasks = client, scheduler, tasks
        self._dice = dice
        self._leads, self._replace = leads, replace

    async def start(self, registration: Registration, afresh_code: str | None) -> None:
        """Raise `ForeignCommands`, or set the work going and give it a moment."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + START_SECONDS
        if not self._replace:
            with suppress(*DISCORD_FAILURES):  # the registration looks again
                async with asyncio.timeout_at(deadline):
                    await registration.refuse_others()
        first_tries = [
            self._begin("register the commands", partial(self._register, registration)),
            self._begin("upload the dice", self._upload),
        ]
        if afresh_code and self._leads:
            first_tries.append(self._begin("use up the code", partial(self._use_up, afresh_code)))
        _, waiting = await asyncio.wait(first_tries, timeout=deadline - clock())
        if waiting:
            log.info("Starting while Discord has yet to take the commands or the dice")

    def _begin(self, what: str, job: Job) -> asyncio.Task[None]:
        async def attempt() -> None:
            try:
                if await job():
                    return
            except DISCORD_FAILURES as error:
                log.warning("Could not %s yet (`shipbot doctor` helps): %s", what, reason(error))
            self._scheduler.retry(job, attempt)

        task = asyncio.create_task(self._scheduler.attempt(job, attempt))
        self._tasks.watch(task)
        return task

    async def _register(self, registration: Registration) -> bool:
        if not self._leads:
            return await registration.is_current()
        try:
            await registration.update(replace=self._replace)
        except ForeignCommands as error:
            self.on_refused(error)
        return True

    async def _use_up(self, code: str) -> bool:
        """A code that this start did not need must not hide a later loss."""
        await fresh_start.use_up(self._client, code)
        return True

    async def _upload(self) -> bool:
        """Standard characters stand in until every die is there."""
        dice = await uploaded_dice(self._client)
        missing = sorted(STANDARD.keys() - dice.keys())
        if missing and not self._leads:
            return False
        for name in missing:
            dice[name] = await upload(self._client, name, name)
        self._dice.update(dice)
        return True
