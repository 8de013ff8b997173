"""Game nights, which are the contests that have a week."""

from typing import NamedTuple

from sqlalchemy import exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database
from data.queries.all_hands import WON, outdate_contests
from data.records import PostRow
from data.schema import all_hands, matches, voyages

_a = all_hands.c


class HeldNight(NamedTuple):
    id: int
    week: int
    starts_at: int
    day: int | None
    over: bool
    deserted: bool  # it was on show until it closed, and nobody played


async def outdate_latest_night(connection: AsyncConnection, guild_id: int) -> list[PostRow]:
    """Its result says when the next one is."""
    nights = select(_a.id).where(_a.guild_id == guild_id, _a.week.is_not(None))
    latest = await connection.scalar(nights.order_by(_a.week.desc()).limit(1))
    return await outdate_contests(connection, [latest]) if latest else []


class GameNightQueries:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def latest(self, guild_id: int, count: int) -> list[HeldNight]:
        """Newest first."""
        played = exists().where(matches.c.group_id == _a.id, matches.c.ending == WON)
        deserted = _a.ended_at.is_not(None) & _a.message_id.is_not(None) & ~played
        query = select(_a.id, _a.week, _a.starts_at, _a.day, _a.ended_at.is_not(None), deserted)
        query = query.where(_a.guild_id == guild_id, _a.week.is_not(None))
        rows = await self._db.rows(query.order_by(_a.week.desc()).limit(count))
        return list(map(HeldNight._make, rows))

    async def any_open(self, guild_id: int, by_day: int) -> bool:
        """Whether a night that opened on a day, or before it, has yet to close."""
        latest = await self.latest(guild_id, 2)
        return any(
            night.day is not None and night.day <= by_day and not night.over for night in latest
        )

    async def sailed_since(self, guild_id: int, night: HeldNight) -> bool:
        """Whether a voyage has been finished that was begun after a night opened."""
        v = voyages.c
        since = (v.day >= (night.day or 0), v.match_id > night.id, v.score.is_not(None))
        return bool(await self._db.scalar(select(exists().where(v.guild_id == guild_id, *since))))
