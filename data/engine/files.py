"""Files and folders that only their owner may read, as they hold ids and live matches' seeds."""

import logging
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

log = logging.getLogger(__name__)

FILE_MODE, FOLDER_MODE = 0o600, 0o700
SIDES = ("-wal", "-shm", "-journal", ".lock")  # SQLite gives its own the mode of the database


def with_sides(path: Path) -> list[Path]:
    return [path, *(Path(f"{path}{side}") for side in SIDES)]


def make_folder(path: Path) -> None:
    for folder in reversed((path, *path.parents)):
        if not folder.exists():
            folder.mkdir(FOLDER_MODE, exist_ok=True)


def make_file(path: Path) -> None:
    """One that exists is not opened, as closing it would drop this process's locks on it."""
    with suppress(FileExistsError):
        path.touch(FILE_MODE, exist_ok=False)


def tighten(file: Path | int) -> None:
    """Take a path or a descriptor. Anything but a plain file, such as a pipe, is left alone."""
    if os.name != "posix":
        return
    try:
        mode = os.stat(file).st_mode  # noqa: PTH116
        if stat.S_ISREG(mode) and mode & (stat.S_IRWXG | stat.S_IRWXO):
            os.chmod(file, FILE_MODE)  # noqa: PTH101
    except FileNotFoundError:
        return
    except OSError as error:
        name = file if isinstance(file, Path) else "the output"
        log.warning("Cannot keep other users from reading %s: %s", name, error.strerror)


@contextmanager
def appearing_whole(target: Path) -> Iterator[Path]:
    """Yield an empty file to make a database in. If all goes well, it becomes the target."""
    partial = Path(f"{target}.partial")
    _delete(partial)
    try:
        make_file(partial)
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        _delete(partial)


def _delete(database: Path) -> None:
    for file in with_sides(database):
        file.unlink(missing_ok=True)
