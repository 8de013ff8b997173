"""The live tables that wait for days: slow matches, and those against the computer."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, func, select, true, update

from data.engine.database import Database
from data.records import Shards
from data.schema import matches, seats

_m = matches.c
WAITING = _m.due_at.is_not(None)  # as the indexes have it
SET_RESTING = update(matches).where(_m.id == bindparam("match"))


class WaitingMatches:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def set_resting(self, match_id: int, resting: bool) -> None:
        values = {"match": match_id, "resting": resting}
        await self._db.write(lambda connection: connection.execute(SET_RESTING, values))

    async def soonest(self, shards: Shards, count: int) -> list[tuple[int, int]]:
        """The id and the deadline of the resting tables that are due first."""
        query = select(_m.id, _m.due_at).where(WAITING, _m.resting, owned_by(shards))
        return list(map(tuple, await self._db.rows(query.order_by(_m.due_at).limit(count))))

    async def in_server(self, guild_id: int, channel_id: int | None = None) -> list[int]:
        """Their ids, oldest first."""
        query = select(_m.id).where(WAITING, _m.guild_id == guild_id).order_by(_m.id)
        if channel_id:
            query = query.where(_m.channel_id == channel_id)
        return [id for (id,) in await self._db.rows(query)]

    async def slow(self, guild_id: int, user_id: int | None = None) -> list[int]:
        """The ids of a server's slow tables, or of one member's there, oldest first."""
        which = _theirs(guild_id, user_id) if user_id else (WAITING, _m.guild_id == guild_id)
        query = select(_m.id).where(*which, _m.slow).order_by(_m.id)
        return [id for (id,) in await self._db.rows(query)]

    async def of_member(self, guild_id: int, user_id: int) -> list[int]:
        query = select(_m.id).where(*_theirs(guild_id, user_id)).order_by(_m.id)
        return [id for (id,) in await self._db.rows(query)]

    async def slow_seats(self, guild_id: int, user_id: int) -> Sequence[Any]:
        """Every seat at a member's slow tables, as the match, who it is for and if they are in."""
        theirs = select(_m.id).where(*_theirs(guild_id, user_id), _m.slow)
        query = select(seats.c.match_id, seats.c.user_id, seats.c.ready)
        return await self._db.rows(query.where(seats.c.match_id.in_(theirs.correlate(None))))


def owned_by(shards: Shards) -> Any:
    if not shards.count or shards.ids is None:
        return true()
    return (_m.guild_id // (1 << 22) % shards.count).in_(shards.ids)


def _theirs(guild_id: int, user_id: int) -> tuple[Any, ...]:
    """It reads a member's seats only as far back as the server's oldest waiting table."""
    here = (WAITING, _m.guild_id == guild_id)
    oldest = select(func.min(_m.id)).where(*here).scalar_subquery().correlate(None)
    seated = select(seats.c.match_id).where(seats.c.user_id == user_id, seats.c.match_id >= oldest)
    return *here, _m.id.in_(seated.correlate(None))
