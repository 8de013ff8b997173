"""The SQLite backend: one file, used by one process."""

import asyncio
import logging
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from data.engine.backend import BUSY_SECONDS, Backend
from data.errors import Unusable
from data.records import Shards

log = logging.getLogger(__name__)

LEAST_VERSION = (3, 35)  # for RETURNING and DROP COLUMN
CHECK_SECONDS = 2  # of reading for damage at start; `shipbot doctor` reads the whole file
REBUILD_BYTES = 20_000_000  # the largest file that is rebuilt well within `BUSY_SECONDS`
SCRUB_WAIT_SECONDS = 0.25  # for other connections, while no move can be saved
SCRUB_RETRY_SECONDS = 10
WRITER_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


class SQLite(Backend):
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = str(self.path)
        self._lock = FileLock(f"{self.path}.lock", thread_local=False)
        self._scrubbing = asyncio.Lock()
        self._scrub_due = False
        self._next_scrub: asyncio.Task[None] | None = None

    def engine(self, *, writer: bool) -> AsyncEngine:
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=self.name),
            connect_args={"timeout": BUSY_SECONDS},
            pool_size=1 if writer else 4,
            max_overflow=0,
            hide_parameters=True,
        )

        @event.listens_for(engine.sync_engine, "connect")
        def configure(connection: Any, _: object) -> None:
            with closing(connection.cursor()) as cursor:
                for pragma in WRITER_PRAGMAS if writer else ("query_only=ON",):
                    cursor.execute(f"PRAGMA {pragma}")

        return engine

    async def inspect(self, *, to_write: bool, thorough: bool) -> bool:
        if sqlite3.sqlite_version_info < LEAST_VERSION:
            least = ".".join(map(str, LEAST_VERSION))
            raise Unusable(
                f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs {least} or "
                "newer. Use a newer Python or system, or set DATABASE_URL to a PostgreSQL database."
            )
        if to_write:
            self._check_room()
        if exists := os.access(self.path, os.F_OK):
            await asyncio.to_thread(self._look_for_damage, thorough)
        return exists

    async def claim(self, shards: Shards) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Unusable(
                f"Another bot is already running on {self.path}. Stop it first, or set "
                "DATABASE_URL to another file. To share one database, use PostgreSQL."
            ) from None
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        wal = Path(f"{self.path}-wal")
        if wal.exists() and wal.stat().st_size:  # the last process was killed, perhaps mid-scrub
            await self.scrub()

    async def release(self) -> None:
        if self._next_scrub:
            self._next_scrub.cancel()
        self._lock.release()

    async def scrub(self) -> None:
        """A long read, such as a backup, holds on to the old pages. It is then tried again."""
        self._scrub_due = True
        async with self._scrubbing:
            if not self._scrub_due:  # one scrub serves all who waited for it
                return
            self._scrub_due = False
            if not await asyncio.to_thread(self._rewrite) and not self._next_scrub:
                self._next_scrub = asyncio.create_task(self._scrub_later())

    async def before_migration(self, revision: str) -> None:
        copy = self.path.with_name(f"{self.path.name}.before-upgrade-{revision}")
        await asyncio.to_thread(self.backup, copy)
        log.info("Copied the database to %s before upgrading it", copy)

    def backup(self, target: Path, progress: Callable[[int, int], None] | None = None) -> None:
        """The target appears only once it is whole."""

        def report(_: int, remaining: int, total: int) -> None:
            if progress:
                progress(total - remaining, total)

        partial = target.with_name(f"{target.name}.partial")
        try:
            partial.unlink(missing_ok=True)
            with self._read_only() as source, closing(sqlite3.connect(partial)) as copy:
                # Without a snapshot, every move played meanwhile would restart the copy.
                source.execute("BEGIN")
                source.execute("SELECT count(*) FROM sqlite_master").fetchone()
                source.backup(copy, pages=2048, progress=report)
                copy.execute("PRAGMA journal_mode=DELETE")
            partial.replace(target)
        except (OSError, sqlite3.Error) as error:
            if partial.is_file():
                partial.unlink()
            raise Unusable(f"Cannot write the backup {target}: {error}.") from error

    async def _scrub_later(self) -> None:
        await asyncio.sleep(SCRUB_RETRY_SECONDS)
        self._next_scrub = None
        await self.scrub()

    def _rewrite(self) -> bool:
        """Empty the write-ahead log and rebuild a small file. Return whether that was done."""
        try:
            with closing(sqlite3.connect(self.path, timeout=SCRUB_WAIT_SECONDS)) as connection:
                if not _empty_log(connection):
                    return False
                # secure_delete misses the copies that a row leaves when it moves between pages.
                if self.path.stat().st_size <= REBUILD_BYTES:
                    connection.executescript("PRAGMA temp_store=MEMORY; VACUUM")
                return _empty_log(connection)
        except (OSError, sqlite3.Error) as error:
            log.warning("Deleted rows may linger in %s until the next try: %s", self.path, error)
            return False

    def _read_only(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True))

    def _check_room(self) -> None:
        folder = next(parent for parent in self.path.parents if os.access(parent, os.F_OK))
        if not folder.is_dir():
            raise self._unwritable(f"{folder} is not a folder")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise self._unwritable("permission denied")
        if self.path.is_dir():
            raise self._unwritable("it is a folder")
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise self._unwritable("permission denied")

    def _unwritable(self, why: str | None) -> Unusable:
        return Unusable(
            f"Cannot write the database {self.path}: {why}. "
            "Set DATABASE_URL to a file in a folder that this user may write to."
        )

    def _look_for_damage(self, thorough: bool) -> None:
        deadline = time.monotonic() + CHECK_SECONDS
        try:
            with self._read_only() as connection:
                if not thorough:
                    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                return
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise Unusable(f"Cannot read the database {self.path}: {error}.") from error
            verdict = str(error)
        if verdict != "ok":
            raise Unusable(
                f"The database {self.path} is damaged ({verdict.splitlines()[-1]}). It was left "
                "as it is. Restore a backup, or move the file away to start afresh."
            )


def _empty_log(connection: sqlite3.Connection) -> bool:
    busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
