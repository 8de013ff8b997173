"""Reads one member's record in one server."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from data.database import Database
from data.members import name_of
from data.records import Figures, Player
from data.results import FIGURES, figures_of, lineup_of
from data.schema import results, seats, tallies, tournaments, voyages

_r, _this = results.c, results.alias().c
VERDICT = select(
    func.count(),
    func.coalesce(func.sum(_r.won), 0),
    select(_this.counted).where(_this.match_id == bindparam("match")).limit(1).scalar_subquery(),
).where(
    _r.guild_id == bindparam("guild"),
    _r.lineup == bindparam("lineup"),
    _r.user_id == bindparam("user"),
)


class Recent(NamedTuple):
    match_id: int
    ended_at: int
    won: bool
    level: str | None
    rivals: list[Player]


class Stats:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def totals(
        self, guild_id: int, user_id: int, scopes: Sequence[str]
    ) -> dict[str, Figures]:
        query = select(tallies.c.scope, *FIGURES).where(
            tallies.c.guild_id == guild_id,
            tallies.c.scope.in_(scopes),
            tallies.c.user_id == user_id,
        )
        found = {row[0]: figures_of(row[1:]) for row in await self._db.rows(query)}
        return {scope: found.get(scope, Figures()) for scope in scopes}

    async def head_to_head(self, guild_id: int, user_id: int, rival_id: int) -> tuple[int, int]:
        """The first member's wins and losses in duels between the two."""
        return (await self.verdict(guild_id, [user_id, rival_id], None))[:2]

    async def verdict(
        self, guild_id: int, lineup: Sequence[int | None], match_id: int | None
    ) -> tuple[int, int, bool]:
        """The first player's wins and losses in this lineup, and whether a match was counted."""
        ((played, won, counted),) = await self._db.rows(
            VERDICT, guild=guild_id, lineup=lineup_of(lineup), user=lineup[0], match=match_id
        )
        return int(won), played - int(won), bool(counted)

    async def recent(self, guild_id: int, user_id: int, count: int) -> list[Recent]:
        r = results.c
        query = select(r.match_id, r.ended_at, r.won, r.level)
        query = query.where(r.guild_id == guild_id, r.user_id == user_id)
        rows = await self._db.rows(
            query.order_by(r.ended_at.desc(), r.match_id.desc()).limit(count)
        )
        others = select(
            seats.c.match_id, seats.c.user_id, name_of(guild_id, seats.c.user_id)
        ).where(
            seats.c.match_id.in_([row.match_id for row in rows]),
            seats.c.user_id.is_distinct_from(user_id),
        )
        seated = await self._db.rows(others.order_by(seats.c.seat))
        return [
            Recent(id, at, bool(won), level, [Player(*s[1:]) for s in seated if s[0] == id])
            for id, at, won, level in rows
        ]

    async def titles(self, guild_id: int, user_id: int) -> int:
        won = (tournaments.c.guild_id == guild_id) & (tournaments.c.champion_id == user_id)
        return int(await self._db.scalar(select(func.count()).where(won)))

    async def voyage(self, guild_id: int, user_id: int, day: int) -> int | None:
        """The match id of a member's voyage on a day."""
        v = voyages.c
        query = select(v.match_id).where(v.guild_id == guild_id, v.day == day, v.user_id == user_id)
        match_id: int | None = await self._db.scalar(query)
        return match_id

    async def voyage_streak(self, guild_id: int, user_id: int, day: int) -> int:
        """Days in a row, up to this one, with a finished voyage."""
        v = voyages.c
        query = select(v.day).where(v.guild_id == guild_id, v.user_id == user_id)
        sailed = {row.day for row in await self._db.rows(query.where(v.score.is_not(None)))}
        streak = 0
        while day - streak in sailed:
            streak += 1
        return streak
