"""Writes the standings: one result per member and match, and the running totals of those."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import BigInteger, bindparam, delete, func, literal, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import Database, upsert
from data.queries.voyages import count_streaks
from data.records import DAY, NO_SERVER, Figures, MatchRow, Outcome
from data.schema import matches, results, seats, tallies, voyages

COUNTED_PER_DAY = 5  # matches among the same players, and each member's wins among all hands

FIGURES = [tallies.c[name] for name in Figures._fields]
CURRENT = select(tallies.c.scope, tallies.c.user_id, *FIGURES).where(
    tallies.c.guild_id == bindparam("guild_id"),
    tallies.c.scope.in_(bindparam("scopes", expanding=True)),
    tallies.c.user_id.in_(bindparam("user_ids", expanding=True)),
)
# A match with a forgotten player has no lineup, as that would identify them, so it is in no count.
COUNTED_SINCE = select(func.count()).where(
    results.c.guild_id == bindparam("guild_id"),
    results.c.lineup == bindparam("lineup"),
    results.c.user_id == bindparam("user_id"),
    results.c.ended_at >= bindparam("since"),
    results.c.counted,
)

Totals = dict[tuple[str, int], Figures]  # by scope and user id


def lineup_of(user_ids: Iterable[int | None]) -> int | None:
    ids = list(user_ids)
    if None in ids:
        return None
    digest = hashlib.sha256(" ".join(sorted(map(str, ids))).encode()).digest()
    return int.from_bytes(digest[:8], signed=True)


def figures_of(values: Sequence[Any]) -> Figures:
    *numbers, faces, scores = values
    return Figures._make([*numbers, tuple(faces), tuple(scores)])


async def add_outcome(connection: AsyncConnection, match: MatchRow, outcome: Outcome) -> None:
    assert match.ended_at is not None
    user_ids, lineup = list(outcome.figures), lineup_of(outcome.lineup)
    counted = outcome.level in (None, periods.ALL_HANDS) and match.guild_id != NO_SERVER
    if counted:
        same_players = {"guild_id": match.guild_id, "lineup": lineup, "user_id": user_ids[0]}
        midnight = match.ended_at - match.ended_at % DAY
        earlier = await connection.execute(COUNTED_SINCE, same_players | {"since": midnight})
        counted = earlier.scalar_one() < COUNTED_PER_DAY

    shared = {"match_id": match.id, "guild_id": match.guild_id, "ended_at": match.ended_at}
    shared_too = {"level": outcome.level, "lineup": lineup, "counted": counted}
    rows = [
        {**shared, **shared_too, "user_id": user_id, "won": figures.won, "figures": figures}
        for user_id, figures in outcome.figures.items()
    ]
    await connection.execute(results.insert(), rows)

    scopes = periods.scopes(match.ended_at, outcome.level, counted)
    wanted = {"guild_id": match.guild_id, "scopes": scopes, "user_ids": user_ids}
    before = {(r[0], r[1]): figures_of(r[2:]) for r in await connection.execute(CURRENT, wanted)}
    totals = {
        (scope, user_id): before.get((scope, user_id), Figures()).then(figures)
        for scope in scopes
        for user_id, figures in outcome.figures.items()
    }
    await store_totals(connection, match.guild_id, totals)


async def store_totals(connection: AsyncConnection, guild_id: int, totals: Totals) -> None:
    rows = [
        {"guild_id": guild_id, "scope": scope, "user_id": user_id, **figures._asdict()}
        for (scope, user_id), figures in totals.items()
    ]
    await upsert(connection, tallies, rows)


def add_up(rows: Iterable[Any]) -> Totals:
    """The totals of some rows of `results`, oldest first."""
    totals: Totals = defaultdict(Figures)
    for row in rows:
        figures = figures_of(row.figures)
        for scope in periods.scopes(row.ended_at, row.level, row.counted):
            totals[scope, row.user_id] = totals[scope, row.user_id].then(figures)
    return totals


class Results:
    """An admin's corrections."""

    def __init__(self, database: Database) -> None:
        self._db = database

    async def void(self, guild_id: int, match_id: int, ending: str) -> None:
        async def work(connection: AsyncConnection) -> None:
            struck = delete(results).where(results.c.match_id.in_(_resting_on(match_id)))
            gone = (await connection.execute(struck.returning(results))).all()
            if gone and gone[0].counted and gone[0].lineup is not None:
                await _count_next(connection, gone[0])
            await _recount(connection, guild_id, [result.user_id for result in gone])
            await connection.execute(
                update(matches).where(matches.c.id == match_id).values(ending=ending)
            )
            sailed = (voyages.c.guild_id == guild_id) & (voyages.c.match_id == match_id)
            await connection.execute(update(voyages).where(sailed).values(struck=True))
            await count_streaks(connection, guild_id, match_id)

        await self._db.write(work)

    async def reset(self, guild_id: int) -> None:
        """Clear the results between people and the voyage board. The rest stays."""
        here = results.c.guild_id == guild_id
        between_people = results.c.level.is_(None) | (results.c.level == periods.ALL_HANDS)
        await self._db.drain(results, here, between_people)

        widest = (periods.EVERY_MATCH, periods.among_all_hands(periods.ALL_TIME))
        everyone = select(tallies.c.user_id).where(
            tallies.c.guild_id == guild_id, tallies.c.scope.in_(widest)
        )
        for (user_id,) in await self._db.rows(everyone.distinct()):
            await self._recount(guild_id, user_id)
        await self._db.execute(
            update(voyages)
            .where(voyages.c.guild_id == guild_id, voyages.c.score.is_not(None), ~voyages.c.struck)
            .values(struck=True)
        )

    async def _recount(self, guild_id: int, user_id: int) -> None:
        await self._db.write(lambda connection: _recount(connection, guild_id, [user_id]))


def _resting_on(match_id: int) -> Any:
    """A match's id, and for an entry those of its player's other tables in the same round."""
    this = select(matches.c.group_id, seats.c.user_id).join(seats).where(matches.c.id == match_id)
    entry = this.subquery()
    theirs = (matches.c.group_id == entry.c.group_id) & (seats.c.user_id == entry.c.user_id)
    others = select(matches.c.id).join(seats).join(entry, theirs)
    return others.union(select(literal(match_id, BigInteger)))


async def _count_next(connection: AsyncConnection, voided: Any) -> None:
    """A void match frees its place among the day's first few."""
    r, midnight = results.c, voided.ended_at - voided.ended_at % DAY
    same = (r.guild_id == voided.guild_id) & (r.lineup == voided.lineup)
    waiting = select(r.match_id).where(
        same, r.ended_at.between(midnight, midnight + DAY - 1), ~r.counted
    )
    if first := await connection.scalar(waiting.order_by(r.ended_at, r.match_id).limit(1)):
        await connection.execute(update(results).where(r.match_id == first).values(counted=True))


async def _recount(connection: AsyncConnection, guild_id: int, user_ids: Sequence[int]) -> None:
    """A streak cannot be subtracted from, so add these members' results up again."""
    theirs = select(results).where(results.c.guild_id == guild_id, results.c.user_id.in_(user_ids))
    rows = await connection.execute(theirs.order_by(results.c.ended_at, results.c.match_id))
    totals = await asyncio.to_thread(add_up, rows.all())
    await connection.execute(
        delete(tallies).where(tallies.c.guild_id == guild_id, tallies.c.user_id.in_(user_ids))
    )
    await store_totals(connection, guild_id, totals)
