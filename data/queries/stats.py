"""Reads one member's record in one server."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select

from data.engine.database import Database
from data.periods import ALL_HANDS
from data.queries.members import name_of
from data.queries.results import FIGURES, figures_of, lineup_of
from data.queries.voyages import last_needed
from data.records import VOID, Figures, Player
from data.schema import matches, results, rivalries, seats, tallies, tournaments, voyages

RIVALRY = select(rivalries.c.played, rivalries.c.won).where(
    rivalries.c.guild_id == bindparam("guild"),
    rivalries.c.lineup == bindparam("lineup"),
    rivalries.c.user_id == bindparam("user"),
)
VERDICT = select(
    *(RIVALRY.with_only_columns(column).scalar_subquery() for column in RIVALRY.selected_columns),
    select(results.c.counted)
    .where(results.c.match_id == bindparam("match"))
    .limit(1)
    .scalar_subquery(),
)


class Recent(NamedTuple):
    match_id: int
    ended_at: int
    won: bool
    level: str | None
    rivals: list[Player]  # the winner first


class VoyageSummary(NamedTuple):
    """Of those that were finished and are not void."""

    sailed: int
    best: int
    average: float
    streak: int  # which lasts until today is over
    today: int | None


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
        return won or 0, (played or 0) - (won or 0), bool(counted)

    async def recent(self, guild_id: int, user_id: int, count: int) -> list[Recent]:
        r = results.c
        query = select(r.match_id, r.ended_at, r.won, r.level)
        query = query.where(r.guild_id == guild_id, r.user_id == user_id)
        query = query.where(r.level.is_distinct_from(ALL_HANDS))
        rows = await self._db.rows(
            query.order_by(r.ended_at.desc(), r.match_id.desc()).limit(count)
        )
        others = select(
            seats.c.match_id, seats.c.user_id, name_of(guild_id, seats.c.user_id)
        ).where(
            seats.c.match_id.in_([row.match_id for row in rows]),
            seats.c.user_id.is_distinct_from(user_id),
        )
        winner_first = seats.c.seat.is_distinct_from(matches.c.winner)
        seated = await self._db.rows(others.join(matches).order_by(winner_first, seats.c.seat))
        return [
            Recent(id, at, bool(won), level, [Player(*s[1:]) for s in seated if s[0] == id])
            for id, at, won, level in rows
        ]

    async def titles(self, guild_id: int, user_id: int) -> int:
        """A title falls with its champion's last win: the final, unless that was a walkover."""
        m, t = matches.c, tournaments.c
        wins = select(m.ending).join(seats, (seats.c.match_id == m.id) & (seats.c.seat == m.winner))
        wins = wins.where(m.tournament_id == t.id, seats.c.user_id == user_id)
        last_win = wins.order_by(m.bout).limit(1).scalar_subquery()
        held = (t.guild_id == guild_id, t.champion_id == user_id, last_win.is_distinct_from(VOID))
        return int(await self._db.scalar(select(func.count()).where(*held)))

    async def voyage(self, guild_id: int, user_id: int, day: int) -> int | None:
        """The match id of a member's voyage on a day."""
        v = voyages.c
        query = select(v.match_id).where(v.guild_id == guild_id, v.day == day, v.user_id == user_id)
        match_id: int | None = await self._db.scalar(query)
        return match_id

    async def unfinished_voyage(self, guild_id: int, user_id: int) -> int | None:
        """The match id of a member's oldest voyage that is still under way."""
        unscored = _voyages_of(guild_id, user_id).where(voyages.c.score.is_(None))
        live = await self._db.rows(unscored.where(matches.c.ending.is_(None)))
        match_id: int | None = min(live, key=lambda row: row.day).match_id if live else None
        return match_id

    async def voyage_streak(self, guild_id: int, user_id: int, day: int) -> int:
        """Days in a row, up to this one, with a finished voyage that is not void."""
        query = _voyages_of(guild_id, user_id).where(voyages.c.day == day)
        return next((int(row.streak) for row in await self._db.rows(query)), 0)

    async def voyages(
        self, guild_id: int, user_id: int, today: int, short_days: Container[int]
    ) -> VoyageSummary | None:
        v = voyages.c
        running = v.day.between(last_needed(today, short_days), today)
        query = select(
            func.count(),
            func.max(v.score),
            func.sum(v.score),
            func.max(v.streak).filter(running),
            func.max(v.score).filter(v.day == today),
        ).where(v.guild_id == guild_id, v.user_id == user_id, v.streak > 0)
        ((sailed, best, cargo, streak, todays),) = await self._db.rows(query)
        return VoyageSummary(sailed, best, cargo / sailed, streak or 0, todays) if sailed else None


def _voyages_of(guild_id: int, user_id: int) -> Any:
    v = voyages.c
    query = select(v.match_id, v.day, v.score, v.streak).join(matches, matches.c.id == v.match_id)
    return query.where(v.guild_id == guild_id, v.user_id == user_id)
