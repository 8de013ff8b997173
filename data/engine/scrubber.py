"""Takes what deleted rows have left behind out of a SQLite file's bytes.

`secure_delete` overwrites a row, but not the copies that it left as it moved between pages, nor
the old pages in the write-ahead log. Only a rebuild and an emptied log remove those.
"""

import asyncio
import logging
import shutil
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.backend import BUSY_SECONDS
from data.engine.writer import Writer
from data.errors import StoreError
from data.signals import Signal

log = logging.getLogger(__name__)

SMALL_BYTES = 20_000_000  # the largest file that is rebuilt too quickly for a player to notice
WAIT_SECONDS = 0.25  # for readers, while no move can be saved
MARK = "rebuild"  # the key of a note that lasts from a deletion until the file is rebuilt


class Scrubber:
    """It works on the writer's connection, so writes wait their turn and none is refused.

    Before SQLite 3.51.3, a checkpoint from a second connection could also corrupt the file.
    `path` is None for a database whose files are not the bot's, and then nothing is done.
    """

    def __init__(self, writer: Writer, path: Path | None) -> None:
        self.on_put_off: Signal[[], None] = Signal()  # `scrub` has to be called again
        self._writer = writer
        self._path = path
        self._any_size = False

    async def mark(self, connection: AsyncConnection) -> None:
        """Call this in the transaction that deletes, so that no kill can come between."""
        if self._path:
            await connection.exec_driver_sql("INSERT OR IGNORE INTO notes VALUES (?, '')", (MARK,))

    async def scrub(self, *, any_size: bool = False) -> None:
        """Empty the log, and rebuild the file if it is marked, and small or `any_size` is set.

        A long read, such as a backup, puts it off, as it holds on to the old pages.
        """
        if not (path := self._path):
            return
        self._any_size |= any_size
        try:
            done: bool = await self._writer.between_commits(lambda db: self._scrub(db, path))
        except (StoreError, sqlite3.Error) as error:
            log.warning("Deleted rows linger in %s until the next try: %s", path, error)
            done = False
        if not done:
            self.on_put_off()

    async def _scrub(self, connection: AsyncConnection, path: Path) -> bool:
        driver: Any = (await connection.get_raw_connection()).driver_connection
        if not await _empty_log(driver):
            return False
        marked = await driver.execute_fetchall("SELECT 1 FROM notes WHERE key = ?", (MARK,))
        if not (marked and (self._any_size or _size(path) <= SMALL_BYTES)):
            self._any_size = False
            return True
        _check_room(path)
        try:
            await driver.executescript(f"VACUUM; DELETE FROM notes WHERE key = '{MARK}'")
        except asyncio.CancelledError:
            await driver.interrupt()  # or a shutdown would wait for it
            raise
        except sqlite3.Error:
            await _empty_log(driver)  # which may have filled the disk
            raise
        self._any_size = False
        return await _empty_log(driver)


def _size(path: Path) -> int:
    return path.stat().st_size


def _check_room(path: Path) -> None:
    """A rebuild writes the whole database twice: to a temporary file, and to the log."""
    if shutil.disk_usage(path.parent).free < (needed := 2 * _size(path)):
        raise StoreError(f"rebuilding it needs {needed / 1e6:,.1f} MB of free disk space")


async def _empty_log(driver: Any) -> bool:
    await driver.execute_fetchall(f"PRAGMA busy_timeout={WAIT_SECONDS * 1000:.0f}")
    try:
        ((busy, *_),) = await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        await driver.execute_fetchall(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000:.0f}")
    return not busy
