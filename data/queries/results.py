"""Writes the standings: one result per member and match, and the running totals of those."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, func, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import upsert
from data.records import DAY, NO_SERVER, Figures, MatchRow, Outcome
from data.schema import results, rivalries, tallies

COUNTED_PER_DAY = 5  # matches among the same players, and each member's wins among all hands

FIGURES = [tallies.c[name] for name in Figures._fields]
CURRENT = select(tallies.c.scope, tallies.c.user_id, *FIGURES).where(
    tallies.c.guild_id == bindparam("guild_id"),
    tallies.c.scope.in_(bindparam("scopes", expanding=True)),
    tallies.c.user_id.in_(bindparam("user_ids", expanding=True)),
)
# A match with a forgotten player has no lineup, as that would identify them, so it is in no count.
SERIES_SINCE = select(func.count(), func.min(results.c.series_id)).where(
    results.c.guild_id == bindparam("guild_id"),
    results.c.lineup == bindparam("lineup"),
    results.c.user_id == bindparam("user_id"),
    results.c.ended_at >= bindparam("since"),
    results.c.counted,
)
ADD_TO_RIVALRY = text("""
INSERT INTO rivalries (guild_id, lineup, user_id, played, won)
VALUES (:guild_id, :lineup, :user_id, :played, :won)
ON CONFLICT (guild_id, lineup, user_id)
DO UPDATE SET played = rivalries.played + excluded.played, won = rivalries.won + excluded.won
""")
DROP_EMPTY_RIVALRY = delete(rivalries).where(
    *(column == bindparam(column.name) for column in rivalries.primary_key), rivalries.c.played <= 0
)
# What the rest of a correction needs to know of a result that it takes away.
TAKEN = [column for column in results.c if column is not results.c.figures]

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
    series_id = None
    if counted:
        same_players = {"guild_id": match.guild_id, "lineup": lineup, "user_id": user_ids[0]}
        midnight = match.ended_at - match.ended_at % DAY
        found = await connection.execute(SERIES_SINCE, same_players | {"since": midnight})
        earlier, first = found.one()
        counted, series_id = earlier < COUNTED_PER_DAY, first or match.id

    shared = {"match_id": match.id, "guild_id": match.guild_id, "ended_at": match.ended_at}
    shared_too = {
        "level": outcome.level,
        "lineup": lineup,
        "counted": counted,
        "series_id": series_id,
    }
    rows: list[dict[str, Any]] = [
        {**shared, **shared_too, "user_id": user_id, "won": figures.won, "figures": figures}
        | ({"length": match.length, "total": outcome.totals[user_id]} if outcome.totals else {})
        for user_id, figures in outcome.figures.items()
    ]
    await connection.execute(results.insert(), rows)
    if meetings := _meetings(rows, 1):
        await connection.execute(ADD_TO_RIVALRY, meetings)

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


def add_up(rows: Iterable[Any], before: Totals | None = None) -> Totals:
    """The totals of some rows of `results`, oldest first, on top of those `before`."""
    totals, nothing = dict(before or {}), Figures()
    for row in rows:
        figures = figures_of(row.figures)
        for scope in periods.scopes(row.ended_at, row.level, row.counted):
            totals[scope, row.user_id] = totals.get((scope, row.user_id), nothing).then(figures)
    return totals


async def delete_results(connection: AsyncConnection, *where: Any) -> Sequence[Any]:
    """Return what was deleted. The tallies are left for a recount."""
    gone = (await connection.execute(delete(results).where(*where).returning(*TAKEN))).all()
    await _leave_rivalries(connection, gone)
    return gone


async def drop_lineups(connection: AsyncConnection, match_ids: Sequence[int]) -> None:
    """Take from some matches' results the number that tells who played them."""
    these = results.c.match_id.in_(match_ids)
    await _leave_rivalries(
        connection, (await connection.execute(select(*TAKEN).where(these))).all()
    )
    await connection.execute(update(results).where(these).values(lineup=None))


async def next_in_line(connection: AsyncConnection, voided: Sequence[Any]) -> int | None:
    """The match that takes the place of one with these results among the day's first few."""
    if not voided or not voided[0].counted or voided[0].series_id is None:
        return None
    r, one = results.c, voided[0]
    midnight = one.ended_at - one.ended_at % DAY
    waiting = select(r.match_id).where(
        # Any of them, as one may be halfway through being forgotten.
        r.user_id.in_([each.user_id for each in voided]),
        r.guild_id == one.guild_id,
        r.ended_at.between(midnight, midnight + DAY - 1),
        r.series_id == one.series_id,
        ~r.counted,
    )
    first: int | None = await connection.scalar(waiting.order_by(r.ended_at, r.match_id).limit(1))
    return first


async def count_next(connection: AsyncConnection, voided: Sequence[Any]) -> int | None:
    """Have the match that is next in line count, and return it."""
    if first := await next_in_line(connection, voided):
        promoted = update(results).where(results.c.match_id == first)
        await connection.execute(promoted.values(counted=True))
    return first


async def _leave_rivalries(connection: AsyncConnection, rows: Sequence[Any]) -> None:
    if meetings := _meetings((row._mapping for row in rows), -1):
        await connection.execute(ADD_TO_RIVALRY, meetings)
        await connection.execute(DROP_EMPTY_RIVALRY, meetings)


def _meetings(rows: Iterable[Mapping[str, Any]], sign: int) -> list[dict[str, int]]:
    """What some results add to the rivalries, or with a `sign` of -1 take from them."""
    return [
        {column.name: row[column.name] for column in rivalries.primary_key}
        | {"played": sign, "won": sign * row["won"]}
        for row in rows
        if row["level"] is None and row["lineup"] is not None
    ]
