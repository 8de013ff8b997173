"""Which servers are owed a welcome. Each post's number is the time at which the bot was added."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, insert_missing
from data.queries.posts import Posts, claim, new_post
from data.records import DAY, PostRow
from data.schema import notes, servers

WELCOME = "welcome"
MARK = "welcomes since"


class Welcomes:
    def __init__(self, database: Database, posts: Posts) -> None:
        self.since = 0  # a server that added the bot before this gets none
        self._db = database
        self._posts = posts

    async def load(self, now: int) -> None:
        """Read `since`, which the first start sets.

        On a new database that is a day ago, as a host may invite the bot before starting it.
        """
        stored = select(notes.c.value).where(notes.c.key == MARK)
        if await self._db.scalar(stored) is None:
            registered = select(notes.c.key).where(notes.c.key.startswith("commands:"))
            has_run = await self._db.scalar(select(registered.exists() | select(servers).exists()))
            mark = {"key": MARK, "value": str(now if has_run else now - DAY)}
            await self._db.write(lambda connection: insert_missing(connection, notes, mark))
        self.since = int(await self._db.scalar(stored))

    async def claim(self, guild_id: int, joined_at: int, channel_id: int | None) -> None:
        """With no channel it is settled unsent, or it would turn up at some later start."""
        row = new_post(WELCOME, guild_id, guild_id, channel_id or 0, joined_at)

        async def work(connection: AsyncConnection) -> list[PostRow]:
            # A server's data is erased by way of this row.
            await insert_missing(connection, servers, {"guild_id": guild_id})
            claimed = await claim(connection, row._replace(due=int(bool(channel_id))))
            return claimed if channel_id else []

        if not await self._posts.get(row.key):
            await self._posts.commit(work)
