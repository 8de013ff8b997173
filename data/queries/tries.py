"""The tries that forgotten members have used, so that being forgotten buys no second one."""

import hashlib

from sqlalchemy import delete, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, upsert
from data.records import DAY
from data.schema import all_hands, matches, members, seats, spent_tries, voyages

# A try is for a day or for a contest. No day's number is as large as a contest's id.
LAST_DAY = 1 << 20
_t = spent_tries.c


def _mark(guild_id: int, occasion: int, user_id: int) -> int:
    """Too short to give an id back, as billions share each, and different on every occasion."""
    digest = hashlib.sha256(f"{guild_id} {occasion} {user_id}".encode()).digest()
    return int.from_bytes(digest[:4], signed=True)


async def clear_tries(connection: AsyncConnection, guild_id: int, occasion: int) -> None:
    await connection.execute(
        delete(spent_tries).where(_t.guild_id == guild_id, _t.occasion == occasion)
    )


class SpentTries:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def mark(self, user_id: int, now: int) -> None:
        """Mark a member's entries in open contests, and their voyages of any zone's today."""
        v, a = voyages.c, all_hands.c
        theirs = select(members.c.guild_id).where(members.c.user_id == user_id)
        lately = (v.guild_id.in_(theirs), v.day >= now // DAY - 2)
        sailed = select(v.guild_id, v.day).where(v.user_id == user_id, *lately)
        entries = select(matches.c.id).where(matches.c.group_id == a.id).correlate(all_hands)
        seated = exists().where(seats.c.match_id.in_(entries), seats.c.user_id == user_id)
        entered = select(a.guild_id, a.id).where(~a.retired, a.ended_at.is_(None), seated)

        async def work(connection: AsyncConnection) -> None:
            marks = [
                {"guild_id": guild, "occasion": occasion, "mark": _mark(guild, occasion, user_id)}
                for query in (sailed, entered)
                for guild, occasion in await connection.execute(query)
            ]
            await upsert(connection, spent_tries, marks)

        await self._db.write(work)

    async def has(self, guild_id: int, occasion: int, user_id: int) -> bool:
        mark = _mark(guild_id, occasion, user_id)
        spent = exists().where(_t.guild_id == guild_id, _t.occasion == occasion, _t.mark == mark)
        return bool(await self._db.scalar(select(spent)))

    async def days(self) -> list[tuple[int, int]]:
        """Each server and day that has marks."""
        query = select(_t.guild_id, _t.occasion).where(_t.occasion < LAST_DAY)
        return list(map(tuple, await self._db.rows(query.distinct())))

    async def clear(self, guild_id: int, day: int) -> None:
        await self._db.write(lambda connection: clear_tries(connection, guild_id, day))
