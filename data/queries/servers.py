"""Each server's settings, and the end of its data."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, upsert
from data.queries.pages import pages
from data.queries.posts import Posts
from data.records import NO_SERVER, PostRow, Server
from data.schema import (
    metadata,
    servers,
)
from data.signals import Signal

KEEP_DAYS = 30  # how long a server's data outlasts the bot's removal from it

SETTINGS = select(*(servers.c[field.name] for field in fields(Server)))
LISTS = ("channels", "short_days")
PAGE = 500  # rows, as the memory that all of them took would stay with the process

Outdater = Callable[[AsyncConnection, int], Awaitable[list[PostRow]]]


class Servers:
    """Settings are kept in memory, so that a press needs no read."""

    def __init__(self, database: Database, owed: Posts, *outdaters: Outdater) -> None:
        """Each of `outdaters` marks some messages that tell of a server's settings."""
        self._outdaters = outdaters
        self.on_changed: Signal[[int], None] = Signal()
        self.on_erased: Signal[[int], None] = Signal()
        self._posts = owed
        self._db = database
        self._settings: dict[int, Server] = {}

    async def load(self, mend: Callable[[Server], Server]) -> None:
        """Read every server's settings, each through `mend`."""
        async for page in pages(self._db, SETTINGS, [servers.c.guild_id], PAGE):
            for row in page:
                lists = {name: tuple(getattr(row, name) or ()) for name in LISTS}
                self._settings[row.guild_id] = mend(Server(**row._asdict() | lists))

    def __iter__(self) -> Iterator[Server]:
        return iter(list(self._settings.values()))

    def __contains__(self, guild_id: int) -> bool:
        return guild_id in self._settings

    def add(self, guild_id: int) -> None:
        """Its row has been stored."""
        self._settings[guild_id] = self[guild_id]

    def __getitem__(self, guild_id: int) -> Server:
        return self._settings.get(guild_id) or Server(guild_id)

    async def change(self, guild_id: int, **changes: Any) -> None:
        async def work(connection: AsyncConnection) -> list[PostRow]:
            await upsert(connection, servers, [{"guild_id": guild_id, **changes}])
            return [row for each in self._outdaters for row in await each(connection, guild_id)]

        await self._posts.commit(work)
        self._settings[guild_id] = replace(self[guild_id], **changes)
        self.on_changed(guild_id)

    async def removals(self) -> dict[int, int | None]:
        """When the bot was removed from each server that has data, or None if it is still in."""
        query = select(servers.c.guild_id, servers.c.removed_at)
        return dict(map(tuple, await self._db.rows(query.where(servers.c.guild_id != NO_SERVER))))

    async def mark_removed(self, guild_id: int, when: int | None) -> None:
        mark = update(servers).where(servers.c.guild_id == guild_id).values(removed_at=when)
        await self._db.execute(mark)

    async def erase(self, guild_id: int) -> None:
        for table in metadata.sorted_tables:
            if "guild_id" in table.c and table is not servers:
                await self._db.drain(table, table.c.guild_id == guild_id)

        async def finish(connection: AsyncConnection) -> None:
            await connection.execute(delete(servers).where(servers.c.guild_id == guild_id))
            await self._db.scrubber.mark(connection)

        await self._db.write(
            finish
        )  # last, so that an erasure which is cut short is taken up again
        self._settings.pop(guild_id, None)
        self.on_erased(guild_id)
        await self._db.scrubber.scrub()
