"""Copies of a whole database: backups, and moves between SQLite and PostgreSQL.

The source is only read, and the copy has its format, so the release that wrote it can open both.
"""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data import migrations
from data.engine import files
from data.engine.database import Database
from data.engine.sqlite import SQLite
from data.errors import Unusable
from data.records import Shards

Progress = Callable[[int, int], None]  # done, total

BATCH = 5000


async def copy(source: Database, target: Database, progress: Progress) -> dict[str, int]:
    """Copy every row to a claimed target in one transaction, and return each table's count."""

    async def work(writing: AsyncConnection) -> dict[str, int]:
        async with source.snapshot() as reading:
            revision = await reading.run_sync(migrations.revision, source.backend.name)
            assert revision
            await writing.run_sync(_prepare, target.backend.name, revision)
            tables = await writing.run_sync(migrations.tables, revision)
            originals = {t.name: t for t in await reading.run_sync(migrations.tables, revision)}
            expected, done = await reading.run_sync(_counts, tables), 0
            for table in tables:
                rows = await reading.stream(select(originals[table.name]))
                async for batch in rows.mappings().partitions(BATCH):
                    await writing.execute(table.insert(), [dict(row) for row in batch])
                    done += len(batch)
                    progress(done, sum(expected.values()))
        if await writing.run_sync(_counts, tables) != expected:
            raise Unusable("The copy's row counts differ from the source's, so it was undone.")
        return expected

    counts: dict[str, int] = await target.write(work, receipt=False)  # or the copy would differ
    return counts


async def backup(source: Database, path: Path, progress: Progress) -> None:
    """Write a consistent copy as a SQLite file, whichever kind the source is."""
    await source.require()
    if isinstance(source.backend, SQLite):
        await asyncio.to_thread(source.backend.backup, path, progress)
        return
    try:
        with files.appearing_whole(path) as partial:
            target = Database(SQLite(partial))
            try:
                await target.claim(Shards())
                await copy(source, target, progress)
            finally:
                await target.close()
    except OSError as error:
        raise Unusable(f"Cannot write the backup {path}: {error}.") from error


def _prepare(target: Connection, name: str, revision: str) -> None:
    """Give a target that holds no data the tables of a revision."""
    present = migrations.revision(target, name)
    if present and any(_counts(target, migrations.tables(target, present)).values()):
        raise Unusable(f"{name} already holds data, so nothing was copied.")
    if present != revision:
        migrations.drop(target)
        migrations.create(target, revision)


def _counts(connection: Connection, tables: Sequence[Table]) -> dict[str, int]:
    return {
        table.name: connection.scalar(select(func.count()).select_from(table)) or 0
        for table in tables
    }
