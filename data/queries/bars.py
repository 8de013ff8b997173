"""The members who are barred from play in each server."""

from collections.abc import Set

from sqlalchemy import delete, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, upsert
from data.queries.members import name_of
from data.queries.servers import Servers
from data.queries.waiting import WAITING
from data.records import Player
from data.schema import bars, matches, seats, servers

_b = bars.c
NOBODY: Set[int] = frozenset()


class Bars:
    """They are kept in memory, so that a press needs no read."""

    def __init__(self, database: Database, settings: Servers) -> None:
        self._db = database
        self._barred: dict[int, set[int]] = {}
        settings.on_erased.subscribe(self._erased)

    async def load(self) -> None:
        for guild_id, user_id in await self._db.rows(select(_b.guild_id, _b.user_id)):
            self._barred.setdefault(guild_id, set()).add(user_id)

    def __getitem__(self, guild_id: int) -> Set[int]:
        return self._barred.get(guild_id, NOBODY)

    @property
    def servers(self) -> list[int]:
        return list(self._barred)

    async def add(self, guild_id: int, user_id: int) -> None:
        async def work(connection: AsyncConnection) -> None:
            await upsert(connection, servers, [{"guild_id": guild_id}])  # or it is never erased
            await upsert(connection, bars, [{"guild_id": guild_id, "user_id": user_id}])

        await self._db.write(work)
        self._barred.setdefault(guild_id, set()).add(user_id)

    async def lift(self, guild_id: int, user_id: int) -> None:
        async def work(connection: AsyncConnection) -> None:
            theirs = (_b.guild_id == guild_id, _b.user_id == user_id)
            await connection.execute(delete(bars).where(*theirs))
            await self._db.scrubber.mark(connection)  # it may be all that was left of them

        await self._db.write(work)
        self._barred.get(guild_id, set()).discard(user_id)

    async def listed(self, guild_id: int) -> list[Player]:
        """By name. One who has never played there, or has been forgotten, has none."""
        name = name_of(guild_id, _b.user_id)
        query = select(_b.user_id, name).where(_b.guild_id == guild_id)
        by_name = query.order_by(func.lower(name), _b.user_id)
        return [Player(*row) for row in await self._db.rows(by_name)]

    async def anywhere(self, user_id: int) -> bool:
        """From the store, which also knows the servers of other processes."""
        return bool(await self._db.scalar(select(exists().where(_b.user_id == user_id))))

    async def waiting_matches(self, guild_id: int) -> list[int]:
        """The ids of a server's tables that wait for days and seat someone who is barred."""
        barred = select(_b.user_id).where(_b.guild_id == guild_id)
        seated = exists().where(seats.c.match_id == matches.c.id, seats.c.user_id.in_(barred))
        query = select(matches.c.id).where(WAITING, matches.c.guild_id == guild_id, seated)
        return [id for (id,) in await self._db.rows(query)]

    def _erased(self, guild_id: int) -> None:
        self._barred.pop(guild_id, None)
