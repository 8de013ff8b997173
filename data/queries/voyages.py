"""Daily voyages as a server's habit: ranks, streaks and the daily post."""

from collections.abc import Collection, Container

from sqlalchemy import (
    Integer,
    bindparam,
    cast,
    exists,
    func,
    literal,
    literal_column,
    select,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from data import schema
from data.engine.database import Database
from data.queries import posts
from data.queries.members import is_visible, name_of
from data.queries.seasons import Result, add_results
from data.records import VOID, Player, PostRow
from data.schema import matches, servers, voyages

DAILY_POST, SHARE = "daily", "share"  # kinds of post

_v, _p = voyages.c, schema.posts.c
AT_SEA = (matches.c.ending.is_(None), matches.c.day.is_not(None))  # as the index has it
SET_STREAK = update(voyages).where(
    _v.guild_id == bindparam("guild"), _v.day == bindparam("on"), _v.user_id == bindparam("user")
)


def last_needed(day: int, short_days: Container[int]) -> int:
    """The latest day before this one that a streak needs. It may leave out a short day."""
    day -= 1
    while day in short_days:
        day -= 1
    return day


async def score_voyage(
    connection: AsyncConnection, guild_id: int, day: int, match_id: int, score: int
) -> list[PostRow]:
    """Put a finished voyage on its day's board, and into its sailor's streak and season."""
    this = (_v.guild_id == guild_id, _v.day == day, _v.match_id == match_id)
    scored = update(voyages).where(*this).values(score=score).returning(_v.user_id)
    results = [Result(user_id, match_id, score) for (user_id,) in await connection.execute(scored)]
    await add_results(connection, guild_id, day, results)
    await count_streaks(connection, guild_id, match_id)
    return await outdate_days(connection, guild_id, day)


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
    def __init__(self, database: Database) -> None:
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

    async def at_sea(self, guild_id: int, before: int) -> list[int]:
        """The match ids of the voyages of earlier days that have not ended."""
        m = matches.c
        query = select(m.id).where(m.guild_id == guild_id, m.day < before, *AT_SEA)
        return [id for (id,) in await self._db.rows(query)]

    async def servers_at_sea(self) -> list[int]:
        query = select(matches.c.guild_id).where(*AT_SEA).distinct()
        return [guild_id for (guild_id,) in await self._db.rows(query)]

    async def has_days(self, guild_id: int) -> bool:
        """Whether anything that was played here belongs to a day, so that its days must hold."""
        t, a = schema.spent_tries.c, schema.all_hands.c
        sailed = exists().where(_v.guild_id == guild_id) | exists().where(t.guild_id == guild_id)
        held = exists().where(a.guild_id == guild_id, a.week.is_not(None))
        return bool(await self._db.scalar(select(sailed | held)))

    async def is_record(self, guild_id: int, day: int, score: int) -> bool:
        """Whether there were voyages before a day, and none of them scored as much."""
        scored = _v.score > literal_column("0")  # as the index has it, which + 0 makes SQLite take
        earlier = select(_v.score).where(
            _v.guild_id == guild_id, scored, ~_v.struck, _v.day + 0 < day
        )
        earlier = earlier.where(is_visible(guild_id, _v.user_id))
        best = await self._db.scalar(earlier.order_by(_v.score.desc()).limit(1))
        return best is not None and score > best

    async def longest_of(
        self, guild_id: int, day: int, streaks: Collection[int]
    ) -> tuple[int, list[Player]]:
        """The longest of some streaks that anyone reached on a day, and who did."""
        query = select(_v.streak, _v.user_id, name_of(guild_id, _v.user_id)).where(
            _v.guild_id == guild_id,
            _v.day == day,
            _v.streak.in_(streaks),
            is_visible(guild_id, _v.user_id),
        )
        rows = await self._db.rows(query.order_by(_v.user_id))
        longest = max((row.streak for row in rows), default=0)
        return longest, [Player(*row[1:]) for row in rows if row.streak == longest]
