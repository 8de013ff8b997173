"""The messages that are owed to Discord. Each is claimed in the commit that makes it due."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, literal_column, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, insert_missing
from data.records import PostKey, PostRow, Shards
from data.schema import posts
from data.signals import Signal

# Part of a transaction. It returns the posts that it has made due.
Work = Callable[[AsyncConnection], Awaitable[list[PostRow]]]

COLUMNS = [posts.c[name] for name in PostRow._fields]
KEYED = (
    posts.c.kind == bindparam("k"),
    posts.c.subject == bindparam("s"),
    posts.c.number == bindparam("n"),
)
UNCHANGED = (*KEYED, posts.c.due == bindparam("seen"))
GET, UPDATE = select(*COLUMNS).where(*KEYED), update(posts).where(*KEYED)
SETTLE, DROP = update(posts).where(*UNCHANGED).values(due=0), delete(posts).where(*UNCHANGED)


def new_nonce() -> str:
    return secrets.token_hex(12)


def new_post(kind: str, subject: int, guild_id: int, channel_id: int, number: int = 0) -> PostRow:
    return PostRow(kind, subject, number, guild_id, channel_id, new_nonce())


async def claim(connection: AsyncConnection, row: PostRow) -> list[PostRow]:
    """Make a post due, unless one with its key has been claimed before."""
    return [row] if await insert_missing(connection, posts, row._asdict()) else []


async def outdate(connection: AsyncConnection, kind: str, *where: Any) -> list[PostRow]:
    """Have some posts of a kind drawn again, because what they tell has changed."""
    marked = update(posts).where(posts.c.kind == kind, *where).values(due=posts.c.due + 1)
    return list(map(PostRow._make, await connection.execute(marked.returning(*COLUMNS))))


async def outdate_about(
    connection: AsyncConnection, kind: str, subject: int, *numbers: int
) -> list[PostRow]:
    """The same for a subject's posts: those with these numbers, or else all."""
    numbered = [posts.c.number.in_(numbers)] if numbers else []
    return await outdate(connection, kind, posts.c.subject == subject, *numbered)


async def redraw(connection: AsyncConnection, kind: str, event: Any) -> list[PostRow]:
    """Have the live message of an event that is over drawn again, from the event's row."""
    due = await outdate_about(connection, kind, event.id)
    if event.message_id:
        row = new_post(kind, event.id, event.guild_id, event.channel_id)
        due += await claim(connection, row._replace(message_id=event.message_id))
    return due


class Posts:
    """The rows of `posts`. `on_due` tells of each that a commit has made due."""

    def __init__(self, database: Database) -> None:
        self.on_due: Signal[[PostRow], None] = Signal()
        self._db = database

    async def commit(self, work: Work, events: Sequence[dict[str, Any]] = ()) -> None:
        """Write something that may make posts due, and then signal those."""
        for row in await self._db.write(work, events):
            self.on_due(row)

    async def claim(self, row: PostRow) -> None:
        await self.commit(lambda connection: claim(connection, row))

    async def reserve(self, row: PostRow) -> bool:
        """Claim a post with no signal: the caller sees to it, or else the next start does."""
        return bool(await self._db.write(lambda connection: claim(connection, row)))

    async def redraw(self, kind: str, event: Any) -> None:
        await self.commit(lambda connection: redraw(connection, kind, event))

    async def get(self, key: PostKey) -> PostRow | None:
        return next(map(PostRow._make, await self._db.rows(GET, **_keyed(key))), None)

    async def due(self, shards: Shards, guild_id: int | None = None) -> list[PostRow]:
        """What is owed in one server or in all, about the oldest subjects first."""
        query = select(*COLUMNS).where(posts.c.due > literal_column("0"))  # as the index has it
        if guild_id is not None:
            query = query.where(posts.c.guild_id == guild_id)
        rows = list(map(PostRow._make, await self._db.rows(query)))
        rows.sort(key=lambda row: row.subject)
        return [row for row in rows if shards.own(row.guild_id)]

    async def note(self, row: PostRow, *, settled: bool = False, **changes: Any) -> PostRow:
        """Store what became of a post. Once `settled` it is not due, unless it changed again."""

        async def work(connection: AsyncConnection) -> None:
            if changes:
                await connection.execute(UPDATE, _keyed(row.key) | changes)
            if settled:
                await connection.execute(SETTLE, _keyed(row.key) | {"seen": row.due})

        await self._db.write(work)
        return row._replace(**changes)

    async def drop(self, row: PostRow) -> None:
        """Forget a post, unless it has changed again."""
        await self._db.write(lambda db: db.execute(DROP, _keyed(row.key) | {"seen": row.due}))


def _keyed(key: PostKey) -> dict[str, Any]:
    return dict(zip("ksn", key, strict=True))
