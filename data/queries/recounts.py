"""Adds a member's results up again after a correction, as a streak cannot be subtracted from."""

import secrets
from collections.abc import Sequence

from sqlalchemy import delete, func, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import Database, upsert
from data.queries.pages import after, pages
from data.queries.posts import Posts
from data.queries.results import FIGURES, Totals, add_up, figures_of, store_totals
from data.queries.voyages import outdate_days
from data.records import PostRow
from data.schema import recounts, results, tallies

PAGE = 100  # results that are added up without a break

_r, _t = results.c, tallies.c
OLDEST_FIRST = (_r.ended_at, _r.match_id)
# Each result that is tallied at all is in exactly one of the widest scopes.
TALLIED = _r.level.is_distinct_from(periods.ALL_HANDS) | _r.counted
WIDEST = _t.scope.in_((periods.EVERY_MATCH, periods.among_all_hands(periods.ALL_TIME)))


async def outdate_totals(
    connection: AsyncConnection, guild_id: int, user_ids: Sequence[int]
) -> None:
    """Make a recount due for some members, in the commit that changes their results."""
    due = {"guild_id": guild_id, "ticket": _new_ticket()}
    await upsert(connection, recounts, [due | {"user_id": user_id} for user_id in user_ids])


async def outdate_all_totals(connection: AsyncConnection, guild_id: int) -> None:
    everyone = select(_t.guild_id, _t.user_id, literal(_new_ticket())).distinct()
    everyone = everyone.where(_t.guild_id == guild_id, WIDEST)
    await connection.execute(delete(recounts).where(recounts.c.guild_id == guild_id))
    await connection.execute(recounts.insert().from_select(list(recounts.c), everyone))


def _new_ticket() -> int:
    return secrets.randbits(31)


class Recounts:
    """Carries out the recounts that are due. They read beside live play, and write briefly."""

    def __init__(self, database: Database, owed: Posts) -> None:
        self._db = database
        self._posts = owed

    async def finish(self, guild_id: int) -> None:
        due = select(recounts).where(recounts.c.guild_id == guild_id).limit(1)
        while found := await self._db.rows(due):
            await self._try(*found[0])

    async def _try(self, guild_id: int, user_id: int, ticket: int) -> None:
        """It stays due if another correction has come meanwhile, or a result was missed."""
        their_results = (_r.guild_id == guild_id, _r.user_id == user_id, TALLIED)
        their_tallies = (_t.guild_id == guild_id, _t.user_id == user_id)
        history = select(*OLDEST_FIRST, _r.user_id, _r.level, _r.counted, _r.figures)
        history = history.where(*their_results)
        # A match that ends adds one to both of these, so the writer need not count the results.
        played = select(func.coalesce(func.sum(_t.played), 0)).where(*their_tallies, WIDEST)
        count = select(func.count()).where(*their_results)
        surplus = await self._db.scalar(select(played.scalar_subquery() - count.scalar_subquery()))

        totals: Totals = {}
        added, last = 0, None
        async for page in pages(self._db, history, OLDEST_FIRST, PAGE):
            totals, added, last = add_up(page, totals), added + len(page), page[-1]
        rows = await self._db.rows(select(_t.scope, *FIGURES).where(*their_tallies))
        stored = {(row[0], user_id): figures_of(row[1:]) for row in rows}
        wrong = {key for key in stored | totals if stored.get(key) != totals.get(key)}

        async def work(connection: AsyncConnection) -> list[PostRow]:
            since = (await connection.execute(after(history, OLDEST_FIRST, last))).all()
            if added + len(since) != await connection.scalar(played) - surplus:
                return []  # as when a match is dated before one that has been read
            this = (recounts.c.guild_id == guild_id, recounts.c.user_id == user_id)
            redeemed = delete(recounts).where(*this, recounts.c.ticket == ticket)
            if not (await connection.execute(redeemed)).rowcount:
                return []
            right, changed = add_up(since, totals), wrong | add_up(since).keys()
            scopes = _t.scope.in_([scope for scope, _ in changed])
            await connection.execute(delete(tallies).where(*their_tallies, scopes))
            await store_totals(connection, guild_id, {k: right[k] for k in changed & right.keys()})
            return await outdate_days(connection, guild_id)  # they may name a month's champion

        await self._posts.commit(work)
