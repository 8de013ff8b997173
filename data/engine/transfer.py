"""Copies of a whole database: backups, and moves between SQLite and PostgreSQL."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database
from data.engine.sqlite import SQLite
from data.errors import Unusable
from data.records import Shards
from data.schema import metadata

Progress = Callable[[int, int], None]  # done, total

BATCH = 5000


async def copy(source: Database, target: Database, progress: Progress) -> dict[str, int]:
    """Copy every row in one transaction, and return the count of each table."""

    async def work(writing: AsyncConnection) -> dict[str, int]:
        if any((await _counts(writing)).values()):
            raise Unusable(f"{target.backend.name} already holds data, so nothing was copied.")
        async with source.read() as reading:
            await _snapshot(reading)
            expected, done = await _counts(reading), 0
            for table in metadata.sorted_tables:
                rows = await reading.stream(select(table))
                async for batch in rows.mappings().partitions(BATCH):
                    await writing.execute(table.insert(), [dict(row) for row in batch])
                    done += len(batch)
                    progress(done, sum(expected.values()))
        if await _counts(writing) != expected:
            raise Unusable("The copy's row counts differ from the source's, so it was undone.")
        return expected

    counts: dict[str, int] = await target.write(work, receipt=False)  # or the copy would differ
    return counts


async def backup(source: Database, path: Path, progress: Progress) -> None:
    """Write a consistent copy as a SQLite file, whichever kind the source is."""
    if isinstance(source.backend, SQLite):
        await source.require()
        if path.resolve() == source.backend.path:
            raise Unusable(f"{path} is the database itself. Choose another file.")
        await asyncio.to_thread(source.backend.backup, path, progress)
        return
    await source.open_to_read()
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    target = Database(SQLite(partial))
    try:
        await target.open(Shards())
        await copy(source, target, progress)
    finally:
        await target.close()
    partial.replace(path)
    Path(f"{partial}.lock").unlink(missing_ok=True)


async def _snapshot(connection: AsyncConnection) -> None:
    if connection.dialect.name == "sqlite":
        await connection.exec_driver_sql("BEGIN")
    else:
        await connection.execution_options(isolation_level="REPEATABLE READ")


async def _counts(connection: AsyncConnection) -> dict[str, int]:
    return {
        table.name: await connection.scalar(select(func.count()).select_from(table)) or 0
        for table in metadata.sorted_tables
    }
