"""Writes the standings: one result per member and match, and the running totals of those."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import upsert
from data.records import DAY, NO_SERVER, Figures, MatchRow, Outcome
from data.schema import results, tallies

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


async def strike(connection: AsyncConnection, guild_id: int, match_id: int) -> int | None:
    """Take a match's results out of the totals. Return the match that counts in its place."""
    struck = delete(results).where(results.c.match_id == match_id)
    gone = (await connection.execute(struck.returning(results))).all()
    freed = gone and gone[0].counted and gone[0].lineup is not None
    successor = await _count_next(connection, gone[0]) if freed else None
    await recount(connection, guild_id, [result.user_id for result in gone])
    return successor


async def _count_next(connection: AsyncConnection, voided: Any) -> int | None:
    """A void match frees its place among the day's first few."""
    r, midnight = results.c, voided.ended_at - voided.ended_at % DAY
    same = (r.guild_id == voided.guild_id) & (r.lineup == voided.lineup)
    waiting = select(r.match_id).where(
        same, r.ended_at.between(midnight, midnight + DAY - 1), ~r.counted
    )
    first: int | None = await connection.scalar(waiting.order_by(r.ended_at, r.match_id).limit(1))
    if first:
        await connection.execute(update(results).where(r.match_id == first).values(counted=True))
    return first


async def recount(connection: AsyncConnection, guild_id: int, user_ids: Sequence[int]) -> None:
    """A streak cannot be subtracted from, so add these members' results up again."""
    theirs = select(results).where(results.c.guild_id == guild_id, results.c.user_id.in_(user_ids))
    rows = await connection.execute(theirs.order_by(results.c.ended_at, results.c.match_id))
    totals = await asyncio.to_thread(add_up, rows.all())
    await connection.execute(
        delete(tallies).where(tallies.c.guild_id == guild_id, tallies.c.user_id.in_(user_ids))
    )
    await store_totals(connection, guild_id, totals)
