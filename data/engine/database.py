"""Connections to a database. Only `open` brings it up to date."""

import os
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import Executable, Table, delete, select, tuple_
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from data import migrations
from data.engine.backend import Backend
from data.engine.faults import translate
from data.engine.scrubber import Scrubber
from data.engine.sqlite import SQLite
from data.engine.url import EXPECTED, may_hold_secret, parse_url
from data.engine.writer import Writer
from data.errors import FaultyQuery, StoreError, Unusable
from data.records import Shards

SQLITE_SCHEMES = ("sqlite", "sqlite+aiosqlite")
POSTGRES_SCHEMES = ("postgresql", "postgres", "postgresql+asyncpg")
CHUNK = 200  # rows deleted in one transaction, few enough not to hold up a press


def backend_for(url: str) -> Backend:
    """The backend that a database URL names. It does not connect yet."""
    scheme = parse_url(url).drivername
    # The path counts as typed: in a file's name, ? starts no options and % no escape.
    path = url.removeprefix(f"{scheme}:///")
    if scheme in SQLITE_SCHEMES and path not in (url, "", ":memory:"):
        if may_hold_secret(path) and not os.access(path, os.F_OK):
            raise Unusable(EXPECTED)
        try:
            return SQLite(Path(os.path.expandvars(path)).expanduser())
        except (RuntimeError, ValueError) as error:
            raise Unusable(f"The path {path!r} is not usable: {error}") from None
    if scheme not in POSTGRES_SCHEMES:
        raise Unusable(EXPECTED)
    try:
        from data.engine.postgres import Postgres
    except ImportError:
        raise Unusable(
            'PostgreSQL needs the `postgres` extra. Install ".[postgres]" from the checkout, '
            "with the pip, pipx or uv that installed the bot."
        ) from None
    return Postgres(url)


class Database:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._readers = backend.engine(writer=False)
        self._writer = Writer(backend.engine(writer=True), backend.outages)
        self.write = self._writer.write
        self.scrubber = Scrubber(self._writer, backend.path)

    async def check(self, *, to_write: bool = False, thorough: bool = False) -> str | None:
        """Return the schema's revision, changing nothing. None means that there is none yet."""
        exists = await self.backend.inspect(to_write=to_write, thorough=thorough)
        return await self._revision() if exists else None

    async def require(self) -> str:
        if revision := await self.check():
            return revision
        raise Unusable(
            f"There is no database at {self.backend.name}. `shipbot run` creates it. If the bot "
            "has run, use the same user, folder and DATABASE_URL as it does."
        )

    async def claim(self, shards: Shards) -> None:
        """Take the database, to write to it."""
        await self.check(to_write=True)
        await self.backend.claim(shards)
        self.backend.keep_private()

    async def open(self, shards: Shards) -> None:
        """Claim the database, create or migrate it, and clear away what is due to go."""
        await self.claim(shards)
        self.backend.expire_copies(int(time.time() * 1000))
        async with self.backend.alone():
            await self._migrate()
        await self.scrubber.scrub(any_size=True)
        if self._readers.dialect.name == "postgresql":
            from data.engine.receipts import Receipts  # which loads that dialect

            self._writer.receipts = Receipts(shards)

    async def close(self) -> None:
        await self._readers.dispose()  # first, as only the writer can fold SQLite's log away
        await self._writer.close()
        await self.backend.release()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        failures: tuple[type[Exception], ...] = (SQLAlchemyError, *self.backend.outages)
        try:
            async with self._readers.connect() as connection:
                yield connection
        except failures as error:
            raise translate(error) from error

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """For several queries that must agree, whatever is committed between them."""
        async with self.read() as connection:
            if connection.dialect.name == "sqlite":
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    async def rows(self, query: Executable, **values: object) -> Sequence[Any]:
        async with self.read() as connection:
            return (await connection.execute(query, values)).all()

    async def scalar(self, query: Executable) -> Any:
        async with self.read() as connection:
            return await connection.scalar(query)

    async def execute(self, *statements: Executable) -> int:
        """Run some statements in one transaction, and count the rows that they changed."""

        async def work(connection: AsyncConnection) -> int:
            return sum([(await connection.execute(each)).rowcount for each in statements])

        changed: int = await self.write(work)
        return changed

    async def upsert(self, table: Table, **row: object) -> None:
        await self.write(lambda connection: upsert(connection, table, [row]))

    async def drain(self, table: Table, *where: Any) -> None:
        """Delete any number of rows, letting presses in between."""
        chunk = select(*table.primary_key).where(*where).limit(CHUNK)
        while await self.execute(delete(table).where(tuple_(*table.primary_key).in_(chunk))):
            pass

    async def _migrate(self) -> None:
        revision = await self._revision()
        if revision == migrations.head():
            return
        if revision:
            await self.backend.before_migration(revision)

        async def work(connection: AsyncConnection) -> None:
            if revision:
                await connection.run_sync(migrations.upgrade)
                await self.scrubber.mark(connection)  # for what an earlier release has deleted
            else:
                await connection.run_sync(migrations.create)

        try:
            await self.write(work)
        except (StoreError, FaultyQuery) as error:
            raise Unusable(f"Cannot set up the database {self.backend.name}: {error}") from error

    async def _revision(self) -> str | None:
        try:
            async with self.read() as connection:
                return await connection.run_sync(migrations.revision, self.backend.name)
        except (StoreError, FaultyQuery) as error:
            raise Unusable(f"Cannot read the database {self.backend.name}: {error}") from error


async def upsert(
    connection: AsyncConnection, table: Table, rows: Sequence[Mapping[str, object]]
) -> None:
    """Insert rows, or overwrite the given columns of those that exist."""
    if rows:
        await connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0])), rows)


async def insert_missing(
    connection: AsyncConnection, table: Table, row: Mapping[str, object]
) -> bool:
    """Insert a row unless its key is taken, and return whether it was inserted."""
    return bool(
        (await connection.execute(_upsert(connection.dialect.name, table, ()), row)).rowcount
    )


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Executable:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    changes = {name: insert.excluded[name] for name in columns if not table.c[name].primary_key}
    statement: Executable = (
        insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
        if changes
        else insert.on_conflict_do_nothing()
    )
    return statement
