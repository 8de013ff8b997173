"""Writes all that is stored about a member into files that Discord takes, in bounded memory."""

import asyncio
import gzip
import json
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from io import BufferedIOBase
from tempfile import TemporaryFile
from typing import Any, cast

from bot.records.record import record
from bot.tables.rows import Unreadable, read_table
from data.queries.personal_data import Rows
from data.store import Store

LARGEST_FILE = 10 << 20  # whatever Discord allows, as an upload must end before it is given up
MARGIN = 1024  # bytes for the brackets that close a file, and for what gzip adds


@asynccontextmanager
async def download(
    store: Store, user_id: int, limit: int, turn: asyncio.Lock
) -> AsyncIterator[dict[str, BufferedIOBase]]:
    """Files of at most `limit` bytes by name, which are gone when the block ends.

    Downloads that share a `turn` take it row by row. So a press waits no longer for many than
    for one, and a short download does not wait for the end of a long one.
    """
    limit = min(limit, LARGEST_FILE)
    with ExitStack() as stack:

        def new_file() -> BufferedIOBase:
            # Only this user can read it, and not even a kill leaves it behind.
            file = stack.enter_context(TemporaryFile())
            return cast(BufferedIOBase, getattr(file, "file", file))  # Windows wraps it

        with _Packer(new_file, limit) as packer:
            async for name, rows in _sections(store, user_id):
                packer.begin(name)
                while await _pack_next(rows, packer, turn):
                    pass

        if len(packer.files) > 1:
            files = {f"my-data-{n}.json.gz": file for n, file in enumerate(packer.files, 1)}
        elif packer.unpacked_size > limit:
            files = {"my-data.json.gz": packer.files[0]}
        else:
            files = {"my-data.json": await asyncio.to_thread(_unpack, packer.files[0], new_file())}
        for file in files.values():
            file.seek(0)
        yield files


async def _sections(store: Store, user_id: int) -> AsyncIterator[tuple[str, Rows]]:
    unreadable: list[int] = []

    async def records() -> Rows:
        async for stored in store.matches.of_member(user_id):
            try:
                table = read_table(stored)
            except Unreadable:
                unreadable.append(stored.row.id)
            else:
                if table.ending and table.match:
                    yield record(table)

    for section in store.personal_data.tables(user_id).items():
        yield section
    yield "matches", records()
    if unreadable:
        yield "moves_in_unreadable_matches", store.personal_data.moves(unreadable)


async def _pack_next(rows: Rows, packer: "_Packer", turn: asyncio.Lock) -> bool:
    async with turn:
        if row := await anext(rows, None):
            packer.add(_ids_as_text(row))
        await asyncio.sleep(0)
    return bool(row)


def _ids_as_text(row: dict[str, Any]) -> dict[str, Any]:
    """Write ids as strings, as JavaScript would round the numbers."""
    return {k: str(v) if v and k.endswith(("id", "lineup")) else v for k, v in row.items()}


def _unpack(packed: BufferedIOBase, plain: BufferedIOBase) -> BufferedIOBase:
    packed.seek(0)
    with gzip.GzipFile(fileobj=packed, mode="rb") as content:
        shutil.copyfileobj(content, plain)
    return plain


class _Packer:
    """Writes named lists as a gzipped JSON object, and goes on in another when a file is full."""

    def __init__(self, new_file: Callable[[], BufferedIOBase], limit: int) -> None:
        self.files: list[BufferedIOBase] = []
        self.unpacked_size = 0
        self._new_file = new_file
        self._limit = limit
        self._name = self._comma = ""
        self._room = 0  # bytes that are sure to fit, as packing makes no text longer

    def __enter__(self) -> "_Packer":
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def begin(self, name: str) -> None:
        self._write(("], " if self._name else "{") + f'"{name}": [')
        self._name, self._comma = name, ""

    def add(self, row: dict[str, Any]) -> None:
        text = json.dumps(row)
        if len(text) > self._room:
            self._gzip.flush()  # as only then does the file's size tell how much is left
            self._room = self._limit - MARGIN - self.files[-1].tell()
        if len(text) > self._room:
            name, self._name = self._name, ""
            self._close()
            self._open()
            self.begin(name)
        self._write(self._comma + text)
        self._comma = ", "

    def _open(self) -> None:
        self.files.append(self._new_file())
        self._gzip = gzip.GzipFile("", "wb", compresslevel=6, fileobj=self.files[-1])
        self._room = self._limit - MARGIN

    def _close(self) -> None:
        with self._gzip:
            self._write("]}")

    def _write(self, text: str) -> None:
        size = self._gzip.write(text.encode())
        self.unpacked_size += size
        self._room -= size
