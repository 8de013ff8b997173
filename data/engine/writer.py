"""The one writer. Commits are the cost, so it commits whatever is waiting together."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data import schema
from data.engine.faults import is_faulty, sqlstate, translate

if TYPE_CHECKING:
    from data.engine.receipts import Receipts

log = logging.getLogger(__name__)

Work = Callable[[AsyncConnection], Awaitable[Any]]

GATHER_SECONDS = 0.02  # between commits, when writes overlap: a fuller batch is a cheaper press
ASK_SECONDS = 0.25  # between tries to learn whether an unanswered commit went through
CLOSE_SECONDS = 1  # for the last writes. One that takes longer is left as a kill would leave it.
TRIES = 4  # of a transaction that lost its connection or a deadlock
DEADLOCK, LOCK_TIMEOUT = "40P01", "55P03"
INSERT_EVENTS = schema.events.insert()


class Write(NamedTuple):
    work: Work | None
    events: Sequence[dict[str, Any]]
    done: asyncio.Future[Any]
    receipt: bool = True


class Writer:
    def __init__(self, engine: AsyncEngine, outages: tuple[type[Exception], ...]) -> None:
        self.receipts: Receipts | None = None  # where a commit's answer can be lost
        self._engine = engine
        self._outages = outages
        self._failures: tuple[type[Exception], ...] = (SQLAlchemyError, *outages)
        self._waiting: list[Write] = []
        self._chores: list[tuple[Work, asyncio.Future[Any]]] = []
        self._connection: AsyncConnection | None = None
        self._task: asyncio.Task[None] | None = None

    async def write(
        self, work: Work | None, events: Sequence[dict[str, Any]] = (), *, receipt: bool = True
    ) -> Any:
        """Return what `work` returns, once it and the events are durable.

        `work` may run several times, and is committed once at most. An error means that nothing
        was stored: if the commit goes unanswered, this waits until the database can say. With
        no `receipt` it fails instead, stored or not.
        """
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(Write(work, events, done, receipt))
        self._task = self._task or asyncio.create_task(self._drain())
        return await done

    async def between_commits(self, work: Work) -> Any:
        """Run some work on the connection, once and in no transaction. Writes wait meanwhile."""
        done = asyncio.get_running_loop().create_future()
        self._chores.append((work, done))
        self._task = self._task or asyncio.create_task(self._drain())
        return await done

    async def close(self) -> None:
        if task := self._task:
            await asyncio.wait([task], timeout=CLOSE_SECONDS)
            task.cancel()
            await asyncio.wait([task])
        await self._disconnect()
        await self._engine.dispose()

    async def _drain(self) -> None:
        batch: list[Write] = []
        try:
            while self._waiting or self._chores:
                batch, self._waiting = self._waiting, []
                if batch:
                    await self._settle(batch)
                if self._chores:
                    await self._do_chore(*self._chores[0])
                    del self._chores[0]
                elif len(batch) > 1 or self._waiting:
                    await _pause(GATHER_SECONDS)
        finally:
            for write in batch + self._waiting:
                write.done.cancel()
            for _, done in self._chores:
                done.cancel()
            self._task, self._waiting, self._chores = None, [], []

    async def _do_chore(self, work: Work, done: asyncio.Future[Any]) -> None:
        try:
            answer = await work(await self._connect())
        except Exception as error:
            await self._disconnect()
            self._fail([Write(work, (), done)], error)
        else:
            if not done.done():
                done.set_result(answer)

    async def _settle(self, batch: list[Write], tries: int = TRIES) -> None:
        try:
            answers = await self._commit(batch)
        except Exception as error:
            await self._disconnect()  # a failed commit can leave its transaction open
            dropped = isinstance(error, DBAPIError) and error.connection_invalidated
            if tries > 1 and (dropped or sqlstate(error) == DEADLOCK):
                await self._settle(batch, tries - 1)
            elif len(batch) > 1 and not self._is_outage(error):
                for write in batch:  # one bad write must not fail its neighbours
                    await self._settle([write])
            else:
                self._fail(batch, error)
        else:
            for write, answer in zip(batch, answers, strict=True):
                if not write.done.done():
                    write.done.set_result(answer)

    async def _commit(self, batch: list[Write]) -> list[Any]:
        connection, receipt = await self._connect(), None
        try:
            async with connection.begin():
                answers = [write.work and await write.work(connection) for write in batch]
                if events := [event for write in batch for event in write.events]:
                    await connection.execute(INSERT_EVENTS, events)
                if self.receipts and any(write.receipt for write in batch):
                    receipt = await self.receipts.sign(connection)
        except Exception as error:
            if not receipt:
                raise
            log.warning("A commit failed (%s). Asking if it was stored.", translate(error))
            if not await self._went_through(receipt):
                raise
        return answers

    async def _went_through(self, receipt: str) -> bool:
        """Ask until the database answers. The writes that come meanwhile fail untried."""
        assert self.receipts
        while True:
            await self._disconnect()
            try:
                return await self.receipts.is_stored(await self._connect(), receipt)
            except self._failures as error:
                untried, self._waiting = self._waiting, []
                self._fail(untried, error)
            await _pause(ASK_SECONDS)

    async def _connect(self) -> AsyncConnection:
        self._connection = self._connection or await self._engine.connect()
        return self._connection

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(*self._failures):
                await connection.close()

    def _is_outage(self, error: Exception) -> bool:
        """Whether each write would only wait and fail again by itself."""
        general = isinstance(error, (OperationalError, *self._outages)) and not is_faulty(error)
        return general or sqlstate(error) == LOCK_TIMEOUT

    def _fail(self, batch: list[Write], error: Exception) -> None:
        ours = not isinstance(error, self._failures)
        for write in batch:
            if not write.done.done():
                write.done.set_exception(error if ours else translate(error))


async def _pause(seconds: float) -> None:
    # Not a timer, which the virtual clock of the demo and the tests would hold.
    await asyncio.to_thread(time.sleep, seconds)
