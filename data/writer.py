"""The one writer. Commits are the cost, so it commits whatever is waiting together."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data import schema
from data.errors import StoreError

Work = Callable[[AsyncConnection], Awaitable[Any]]

GATHER_SECONDS = 0.02  # between commits, when writes overlap: a fuller batch is a cheaper press
INSERT_EVENTS = schema.events.insert()


class Write(NamedTuple):
    work: Work | None
    events: Sequence[dict[str, Any]]
    done: asyncio.Future[Any]


class Writer:
    def __init__(self, engine: AsyncEngine, outages: tuple[type[Exception], ...]) -> None:
        self._engine = engine
        self._outages = outages
        self._waiting: list[Write] = []
        self._connection: AsyncConnection | None = None
        self._task: asyncio.Task[None] | None = None

    async def write(self, work: Work | None, events: Sequence[dict[str, Any]] = ()) -> Any:
        """Return what `work` returns, once it and the events are durable. It may run twice."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(Write(work, events, done))
        if self._task is None:
            self._task = asyncio.create_task(self._drain())
        return await done

    async def close(self) -> None:
        if self._task:
            await asyncio.wait([self._task])
        await self._disconnect()
        await self._engine.dispose()

    async def _drain(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                await self._settle(batch)
                if len(batch) > 1 or self._waiting:
                    # Not a timer, which the virtual clock of the demo and the tests would hold.
                    await asyncio.to_thread(time.sleep, GATHER_SECONDS)
        finally:
            self._task = None

    async def _settle(self, batch: list[Write], *, reconnect: bool = True) -> None:
        try:
            answers = await self._commit(batch)
        except Exception as error:
            await self._disconnect()  # a failed commit can leave its transaction open
            if reconnect and isinstance(error, DBAPIError) and error.connection_invalidated:
                await self._settle(batch, reconnect=False)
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
        connection = self._connection = self._connection or await self._engine.connect()
        async with connection.begin():
            answers = [write.work and await write.work(connection) for write in batch]
            if events := [event for write in batch for event in write.events]:
                await connection.execute(INSERT_EVENTS, events)
        return answers

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(SQLAlchemyError, *self._outages):
                await connection.close()

    def _is_outage(self, error: Exception) -> bool:
        """Whether each write would only wait and fail again by itself."""
        state = getattr(getattr(error, "orig", None), "sqlstate", None)
        return isinstance(error, (OperationalError, *self._outages)) or state == "55P03"

    def _fail(self, batch: list[Write], error: Exception) -> None:
        ours = not isinstance(error, (SQLAlchemyError, *self._outages))
        for write in batch:
            if not write.done.done():
                write.done.set_exception(error if ours else as_store_error(error))


def as_store_error(error: Exception) -> StoreError:
    return StoreError(str(getattr(error, "orig", error)) or type(error).__name__)
