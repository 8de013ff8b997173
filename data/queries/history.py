"""Reads what came before a match, for its board to compare it with."""

from sqlalchemy import bindparam, func, literal_column, select

from data.engine.database import Database
from data.records import MatchRow
from data.schema import matches, results, voyages

_m, _r, _v = matches.c, results.c, voyages.c
# A bare time or day would lead SQLite to the index by member, and through all of their history.
_ended_at, _day = _r.ended_at + literal_column("0"), _v.day + literal_column("0")
BEST_TOTAL = (
    select(_r.total)
    .where(
        _r.user_id == bindparam("user"),
        _r.guild_id == bindparam("guild"),
        _r.length == bindparam("length"),
        _r.total.is_not(None),
        _ended_at < bindparam("ended_at"),
    )
    .order_by(_r.total.desc())
    .limit(1)
)


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def best_total(self, user_id: int, before: MatchRow) -> int | None:
        """A member's highest total in an earlier match of this length."""
        like = {"guild": before.guild_id, "length": before.length, "ended_at": before.ended_at}
        rows = await self._db.rows(BEST_TOTAL, user=user_id, **like)
        return rows[0].total if rows else None

    async def best_voyage(self, guild_id: int, user_id: int, before_day: int) -> int | None:
        """Of those that were finished and are not void."""
        theirs = (_v.user_id == user_id, _v.guild_id == guild_id, _day < before_day)
        query = select(_v.score).where(*theirs, _v.streak > 0).order_by(_v.score.desc())
        best: int | None = await self._db.scalar(query.limit(1))
        return best

    async def wins_in_channel(
        self, guild_id: int, channel_id: int, first_id: int
    ) -> dict[int, int]:
        """Each member's wins against people in a channel, from the match with this id on."""
        query = select(_r.user_id, func.count()).join(matches).group_by(_r.user_id)
        here = (_m.guild_id == guild_id, _m.id >= first_id, _m.channel_id == channel_id)
        rows = await self._db.rows(query.where(*here, _r.won == 1, _r.level.is_(None)))
        return dict(map(tuple, rows))
