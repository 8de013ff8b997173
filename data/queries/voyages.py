"""Daily voyages as a server's habit: ranks, streaks and the daily post."""

from collections.abc import Collection, Container

from sqlalchemy import Integer, bindparam, cast, exists, func, literal, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import schema
from data.engine.database import Database
from data.queries import posts
from data.queries.members import is_visible
from data.records import VOID, PostRow
from data.schema import matches, servers, voyages

DAILY_POST, SHARE = "daily", "share"  # kinds of post

_v, _p = voyages.c, schema.posts.c
SET_STREAK = update(voyages).where(
    _v.guild_id == bindparam("guild"), _v.day == bindparam("on"), _v.user_id == bindparam("user")
)


def last_needed(day: int, short_days: Container[int]) -> int:
    """The latest day before this one that a streak needs. It may leave out a short day."""
    day -= 1
    while day in short_days:
        day -= 1
    return day


async def count_streaks(connection: AsyncConnection, guild_id: int, match_id: int) -> None:
    """Store a member's streak with each of their voyages, from this one on."""
    # A match that is no voyage has no day.
    that_day = select(matches.c.day).where(matches.c.id == match_id).scalar_subquery()
    sailed = select(_v.user_id, _v.day, servers.c.short_days)
    sailed = sailed.join(servers, servers.c.guild_id == _v.guild_id).where(
        _v.guild_id == guild_id, _v.day == that_day, _v.match_id == match_id
    )
    if not (found := (await connection.execute(sailed)).first()):
        return
    user_id, first, short_days = found[0], found[1], found[2] or ()
    theirs = select(_v.day, _v.streak, _v.score.is_not(None) & (matches.c.ending != VOID))
    theirs = theirs.join(matches, matches.c.id == _v.match_id).where(
        _v.guild_id == guild_id, _v.user_id == user_id, _v.day >= last_needed(first, short_days)
    )
    streaks: dict[int, int] = {}
    changed = []
    for day, stored, finished in await connection.execute(theirs.order_by(_v.day)):
        before = max(streaks.get(each, 0) for each in range(last_needed(day, short_days), day))
        streaks[day] = stored if day < first else before + 1 if finished else 0
        if streaks[day] != stored:
            changed.append({"guild": guild_id, "on": day, "user": user_id, "streak": streaks[day]})
    if changed:
        await connection.execute(SET_STREAK, changed)


async def outdate_days(
    connection: AsyncConnection, guild_id: int, day: int | None = None
) -> list[PostRow]:
    """Have the daily posts that tell of a day drawn again, or else those of the latest two."""
    here = _p.guild_id == guild_id
    if day is None:
        latest = select(func.max(_p.number)).where(here, _p.kind == DAILY_POST)
        day = (await connection.scalar(latest) or 0) - 1
    return await posts.outdate(connection, DAILY_POST, here, _p.number.in_((day, day + 1)))


class Voyages:
    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self._posts = owed
        self._db = database

    async def rank(self, guild_id: int, day: int, user_id: int) -> tuple[int, int] | None:
        """A member's rank on a day's board and the number on it, or None if they are not on it."""
        listed = (
            _v.guild_id == guild_id,
            _v.day == day,
            ~_v.struck,
            is_visible(guild_id, _v.user_id),
        )
        own = select(_v.score).where(*listed, _v.user_id == user_id)
        if (score := await self._db.scalar(own)) is None:
            return None
        counts = select(func.count().filter(_v.score > score), func.count(_v.score))
        ((above, sailors),) = await self._db.rows(counts.where(*listed))
        return above + 1, sailors

    async def sailed_since(self, guild_id: int, day: int) -> bool:
        finished = exists().where(_v.guild_id == guild_id, _v.day >= day, _v.score.is_not(None))
        return bool(await self._db.scalar(select(finished)))

    async def server_streak(self, guild_id: int, today: int, short_days: Collection[int]) -> int:
        """Days in a row on which anyone finished a voyage. It lasts until today is over."""
        run = select(cast(literal(today), Integer).label("day")).cte(recursive=True)
        played = exists().where(_v.guild_id == guild_id, _v.day == run.c.day, _v.streak > 0)
        goes_on = run.c.day.in_([today, *short_days]) | played
        run = run.union_all(select(run.c.day - 1).where(goes_on))
        played = exists().where(_v.guild_id == guild_id, _v.day == run.c.day, _v.streak > 0)
        return int(await self._db.scalar(select(func.count()).select_from(run).where(played)))

    async def outdate(self, guild_id: int, day: int) -> None:
        await self._posts.commit(lambda connection: outdate_days(connection, guild_id, day))
