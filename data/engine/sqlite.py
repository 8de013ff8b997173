"""The SQLite backend: one file, used by one process."""

import asyncio
import logging
import os
import re
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from data.engine import files
from data.engine.backend import BUSY_SECONDS, Backend
from data.errors import Unusable
from data.records import DAY, Shards

log = logging.getLogger(__name__)

LEAST_VERSION = (3, 35, 5)  # for RETURNING, and a DROP COLUMN that cannot corrupt the file
CHECK_SECONDS = 2  # of reading for damage at start; `shipbot doctor` reads the whole file
UPGRADE_COPY = ".before-upgrade-"  # between the file's name and its revision
COPY_DAYS = 7
# Statements that are kept ready. Play repeats only a few, and each takes 10 to 30 KB.
COMPILED, PREPARED = 40, {True: 48, False: 16}  # the latter for the writer, and for each reader
WRITER_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


class SQLite(Backend):
    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = str(self.path)
        self._lock = FileLock(f"{self.path}.lock", mode=files.FILE_MODE, thread_local=False)
        self._looked = False  # for damage, which a start should pay for only once

    def engine(self, *, writer: bool) -> AsyncEngine:
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=self.name),
            connect_args={"timeout": BUSY_SECONDS, "cached_statements": PREPARED[writer]},
            query_cache_size=COMPILED,
            pool_size=1 if writer else 4,
            pool_use_lifo=True,  # so that a quiet bot fills one reader's caches, and not all four's
            max_overflow=0,
            hide_parameters=True,
        )

        @event.listens_for(engine.sync_engine, "do_connect")
        def locate(_dialect: object, _record: object, arguments: list[str], options: Any) -> None:
            files.make_file(self.path)
            # The last connection to close folds the log into the file and deletes it, unless it is
            # read-only. A reader may tidy away an empty log, and must leave any other as it is.
            mode = "ro" if not writer and self._has_log() else "rw"
            arguments[0], options["uri"] = f"{self.path.as_uri()}?mode={mode}", True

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
        exists = os.access(self.path, os.F_OK)
        if exists and (thorough or not self._looked):
            await asyncio.to_thread(self._look_for_damage, thorough)
            self._looked = True
        return exists

    async def claim(self, shards: Shards) -> None:
        try:
            files.make_folder(self.path.parent)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise Unusable(
                f"Another bot is already running on {self.path}. Stop it first, or set "
                "DATABASE_URL to another file. To share one database, use PostgreSQL."
            ) from None
        except OSError as error:
            raise self._unwritable(error.strerror) from error
        self._keep_scratch_here()

    async def release(self) -> None:
        self._lock.release()

    def keep_private(self) -> None:
        for file in (*files.with_sides(self.path), *self._upgrade_copies()):
            files.tighten(file)

    async def before_migration(self, revision: str) -> None:
        copy = Path(f"{self.path}{UPGRADE_COPY}{revision}")
        await asyncio.to_thread(self.backup, copy)
        log.info("Copied the database to %s, for %d days, before upgrading it", copy, COPY_DAYS)

    def expire_copies(self, now: int) -> int | None:
        waiting = []
        for copy in self._upgrade_copies():
            try:
                if (due := int(copy.stat().st_mtime * 1000) + COPY_DAYS * DAY) > now:
                    waiting.append(due)
                else:
                    copy.unlink()
                    log.info("Deleted %s, which was %d days old", copy, COPY_DAYS)
            except OSError as error:
                log.warning("Cannot delete %s, which holds members' data: %s", copy, error.strerror)
        return min(waiting, default=None)

    def backup(self, target: Path, progress: Callable[[int, int], None] | None = None) -> None:
        """It is built from the rows, as a copy of the pages would hold deleted ones too."""
        if target.resolve() in files.with_sides(self.path):
            raise Unusable(f"{target} is the database itself. Choose another file.")
        try:
            with files.appearing_whole(target) as partial, self._read_only() as source:
                if progress:
                    total = self.path.stat().st_size
                    source.set_progress_handler(
                        lambda: progress(min(partial.stat().st_size, total), total), 10_000
                    )
                source.execute("VACUUM INTO ?", (partial.resolve().as_uri(),))
        except (OSError, sqlite3.Error) as error:
            raise Unusable(f"Cannot write the backup {target}: {error}.") from error

    def _upgrade_copies(self) -> list[Path]:
        """With what a kill or a reader has left of them, and no file that the host has named."""
        ours = re.escape(self.path.name + UPGRADE_COPY) + r"\d+(\.partial)?(-wal|-shm|-journal)?"
        return [file for file in self.path.parent.glob("*") if re.fullmatch(ours, file.name)]

    def _has_log(self) -> bool:
        try:
            return Path(f"{self.path}-wal").stat().st_size > 0
        except FileNotFoundError:
            return False

    def _keep_scratch_here(self) -> None:
        """A rebuild's temporary file may not fit in /tmp, which is often small or in memory.

        The setting is the whole process's, so it is made before any other thread uses SQLite.
        """
        folder = str(self.path.parent).replace("'", "''")
        with suppress(sqlite3.Error, UnicodeError), closing(sqlite3.connect(":memory:")) as any_:
            any_.execute(f"PRAGMA temp_store_directory='{folder}'")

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
        try:
            with self._read_only() as connection:
                # A progress handler would wait for the interpreter, which a start keeps busy.
                seconds = threading.TIMEOUT_MAX if thorough else CHECK_SECONDS
                limit = threading.Timer(seconds, connection.interrupt)
                limit.start()
                try:
                    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
                finally:
                    limit.cancel()
                    limit.join()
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
