"""Reads what came before a match, for its board to compare it with."""

from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from data.engine.database import Database
from data.queries.results import figures_of
from data.records import MatchRow
from data.schema import matches, results, voyages

_m, _r, _v = matches.c, results.c, voyages.c
EARLIER = (
    select(_r.match_id, _r.figures)
    .join(matches)
    .where(
        _r.user_id == bindparam("user"),
        _r.guild_id == bindparam("guild"),
        _r.ended_at < bindparam("ended_at"),
        _m.group_id.is_(None),
        _m.format == bindparam("format"),
        _m.length == bindparam("length"),
    )
)


class Haul(NamedTuple):
    """All of a member's turns in one match, with any roll-off."""

    cargo: int
    turns: int
    match_id: int


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def hauls(self, user_id: int, before: MatchRow) -> list[Haul]:
        """A member's earlier matches of this format and length, the one with most cargo first."""
        rows = await self._db.rows(
            EARLIER,
            user=user_id,
            guild=before.guild_id,
            ended_at=before.ended_at,
            format=before.format,
            length=before.length,
        )
        counts = ((id, figures_of(figures).scores) for id, figures in rows)
        hauls = (Haul(sum(s * n for s, n in enumerate(each)), sum(each), id) for id, each in counts)
        return sorted(hauls, reverse=True)

    async def best_voyage(self, guild_id: int, user_id: int, before_day: int) -> int | None:
        theirs = (_v.user_id == user_id, _v.guild_id == guild_id, _v.day < before_day)
        best: int | None = await self._db.scalar(select(func.max(_v.score)).where(*theirs))
        return best

    async def wins_in_channel(
        self, guild_id: int, channel_id: int, first_id: int
    ) -> dict[int, int]:
        """Each member's wins against people in a channel, from the match with this id on."""
        query = select(_r.user_id, func.count()).join(matches).group_by(_r.user_id)
        here = (_m.guild_id == guild_id, _m.id >= first_id, _m.channel_id == channel_id)
        rows = await self._db.rows(query.where(*here, _r.won == 1, _r.level.is_(None)))
        return dict(map(tuple, rows))
