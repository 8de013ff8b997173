"""Several processes on one PostgreSQL, kept apart by advisory locks."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from data.engine.backend import BUSY_SECONDS, Backend
from data.engine.connector import OUTAGES, Connector
from data.errors import Unusable
from data.records import Shards

log = logging.getLogger(__name__)

# The first halves of our advisory lock keys.
ALONE, CLAIMING, SHARD, SHARD_COUNT = range(654_001, 654_005)
RECLAIM_SECONDS = 1  # between tries
FORGET = "shipbot_forget"
# So that the server frees the locks of a machine that vanished, within half a minute.
KEEPALIVE = "SET tcp_keepalives_idle=15; SET tcp_keepalives_interval=5; SET tcp_keepalives_count=3"
END_NAMESAKES = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
    "WHERE application_name = $1 AND pid <> pg_backend_pid()"
)


class Postgres(Backend):
    outages = OUTAGES

    def __init__(self, url: str) -> None:
        self._connector = Connector(url)
        self._connect = self._connector.connect
        self.name = self._connector.name
        self._token = secrets.token_hex(8)  # tells this process's sessions from another bot's
        self._holder: Any = None  # the connection that holds this process's claim
        self._shards: Shards | None = None
        self._watch: asyncio.Task[None] | None = None

    def engine(self, *, writer: bool) -> AsyncEngine:
        async def connect() -> Any:
            connection = await self._connect(command_timeout=60)
            with _ended_on_failure(connection):
                await connection.execute(f"SET lock_timeout = {BUSY_SECONDS * 1000:.0f}")
                if writer:
                    await self._take_over(connection, "writer")
                    self._doubt_holder()
            return connection

        return create_async_engine(
            "postgresql+asyncpg://",
            async_creator=connect,
            pool_size=1 if writer else 3,
            max_overflow=0,
            pool_pre_ping=not writer,  # the writer retries instead, to spare a round trip
            hide_parameters=True,
        )

    async def inspect(self, *, to_write: bool, thorough: bool) -> bool:
        await self._connector.inspect(rights=to_write and thorough)
        return True

    async def claim(self, shards: Shards) -> None:
        self._shards = shards
        await self._hold(shards)

    async def release(self) -> None:
        self._shards = None
        if self._watch:
            self._watch.cancel()
            await asyncio.wait([self._watch])  # a connection runs one statement at a time
        if self._holder:
            try:
                await self._holder.close(timeout=1)
            except self.outages:
                self._holder.terminate()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        connection = await self._connect()
        try:
            await connection.execute("SELECT pg_advisory_lock($1, 0)", ALONE)
            yield
        finally:
            connection.terminate()

    async def spread_forget(self, connection: AsyncConnection, user_id: int) -> None:
        await connection.execute(select(func.pg_notify(FORGET, f"{self._token} {user_id}")))

    async def _take_over(self, connection: Any, job: str) -> None:
        """Give a job to a connection, and end any earlier session of ours that had it.

        After a reset, the server may not know that the old one is dead, and keeps its locks.
        """
        name = f"shipbot {job} {self._token}"
        await connection.execute(f"{KEEPALIVE}; SET application_name = '{name}'")
        async with asyncio.timeout(5):
            while await connection.fetch(END_NAMESAKES, name):
                await connection.execute("SELECT pg_sleep(0.05)")

    async def _hold(self, shards: Shards) -> None:
        connection = await self._connect(command_timeout=10)
        with _ended_on_failure(connection):
            await self._take_over(connection, "claim")
            async with connection.transaction():
                await connection.execute("SELECT pg_advisory_xact_lock($1, 0)", CLAIMING)
                await _lock_shards(connection, shards)
            await connection.add_listener(FORGET, self._hear_forget)
        self._holder = connection
        connection.add_termination_listener(self._dropped)

    def _doubt_holder(self) -> None:
        """What cut off the writer may have cut off the holder, which is idle and cannot tell."""
        if self._shards and self._holder and (not self._watch or self._watch.done()):
            self._watch = asyncio.create_task(self._probe(self._holder))

    async def _probe(self, holder: Any) -> None:
        try:
            await holder.execute("SELECT 1")
        except self.outages:
            holder.terminate()

    def _dropped(self, connection: Any) -> None:
        if self._watch:
            self._watch.cancel()
        if self._shards:
            self._watch = asyncio.create_task(self._claim_again(self._shards))

    async def _claim_again(self, shards: Shards) -> None:
        """Locks go with their connection, as when the server restarts."""
        while True:
            await asyncio.sleep(RECLAIM_SECONDS)
            try:
                await self._hold(shards)
                log.info("Connected to %s again", self.name)
                self.on_reconnected()
            except self.outages:
                continue
            except Unusable:
                self._shards = None
                self.on_claim_lost()
            return

    def _hear_forget(self, connection: Any, sender: int, channel: str, payload: str) -> None:
        token, user_id = payload.split()
        if token != self._token:
            self.on_forget(int(user_id))


@contextmanager
def _ended_on_failure(connection: Any) -> Iterator[None]:
    try:
        yield
    except BaseException:
        connection.terminate()
        raise


async def _lock_shards(connection: Any, shards: Shards) -> None:
    count = shards.count or 0
    other = await connection.fetchval(
        "SELECT objid::int FROM pg_locks JOIN pg_database ON pg_database.oid = database "
        "WHERE datname = current_database() AND locktype = 'advisory' "
        "AND classid::int = $1 AND objid::int <> $2",
        SHARD_COUNT,
        count,
    )
    if other is not None:
        theirs = f"SHARD_COUNT={other}" if other else "every shard"
        raise Unusable(
            f"Another bot is running on this database with {theirs}. "
            "All processes must have the same SHARD_COUNT: stop them all to change it."
        )
    for shard in shards.ids or range(count or 1):
        if not await connection.fetchval("SELECT pg_try_advisory_lock($1, $2)", SHARD, shard):
            raise Unusable(
                f"Another bot is already running shard {shard} on this database. "
                "Stop it first, or give each process its own SHARD_IDS."
            )
    await connection.execute("SELECT pg_advisory_lock_shared($1, $2)", SHARD_COUNT, count)
