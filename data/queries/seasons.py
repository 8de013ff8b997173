"""Seasons: each member's best voyages and game nights of a month, and the titles that they win."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, insert_missing, upsert
from data.periods import first_of_month
from data.queries import posts
from data.queries.members import is_visible, name_of
from data.records import Player, PostRow, Shards
from data.schema import season_scores, seasons, voyages

CROWNING = "crowning"  # a kind of post, about a server and numbered by its month
BEST = 15  # of a member's results, which add up to their score
LEAST_FOR_A_TITLE = 2  # who took part

_s = season_scores.c
THEIRS = select(_s.user_id, _s.results).where(
    _s.guild_id == bindparam("guild"),
    _s.month == bindparam("first"),
    _s.user_id.in_(bindparam("users", expanding=True)),
)


class Result(NamedTuple):
    user_id: int
    match_id: int
    cargo: int


class SeasonScore(NamedTuple):
    """One member's season."""

    results: Mapping[str, int]  # the cargo, by the match's id

    @property
    def score(self) -> int:
        return sum(sorted(self.results.values(), reverse=True)[:BEST])

    @property
    def counted(self) -> int:
        return min(len(self.results), BEST)

    def without(self, match_id: int) -> "SeasonScore":
        return SeasonScore({id: n for id, n in self.results.items() if id != str(match_id)})


class Title(NamedTuple):
    month: int
    champions: list[Player]
    score: int


class Loss(NamedTuple):
    """What the void of one of a member's results does to their season."""

    month: int
    user_id: int
    left: SeasonScore
    dethroned: list[Player]  # whose title rested on it


async def add_results(
    connection: AsyncConnection, guild_id: int, day: int, results: Sequence[Result]
) -> None:
    """Add results of different members to the season of a day. One that is in already stays so."""
    if not results:
        return
    season = {"guild_id": guild_id, "month": first_of_month(day)}
    wanted = {"guild": guild_id, "first": season["month"], "users": [r.user_id for r in results]}
    known: dict[int, Any] = dict(map(tuple, await connection.execute(THEIRS, wanted)))
    if not known:
        await insert_missing(connection, seasons, season)
    rows = [
        season | _row(user_id, SeasonScore(known.get(user_id, {}) | {str(match_id): cargo}))
        for user_id, match_id, cargo in results
    ]
    await upsert(connection, season_scores, rows)


async def loss_from(
    connection: AsyncConnection, guild_id: int, day: int, user_id: int, match_id: int
) -> Loss | None:
    """What a void would do to the season of a day, if the match is in it."""
    month = first_of_month(day)
    season = (_s.guild_id == guild_id, _s.month == month)
    theirs = select(_s.results).where(*season, _s.user_id == user_id)
    before = SeasonScore(await connection.scalar(theirs) or {})
    if (after := before.without(match_id)) == before:
        return None
    others = (*_listed(guild_id, month), _s.user_id != user_id)
    champions = select(_s.user_id, name_of(guild_id, _s.user_id)).where(
        *season, _s.champion, is_visible(guild_id, _s.user_id) | (_s.user_id == user_id)
    )
    if after.results:
        passed = await connection.scalar(select(exists().where(*others, _s.score > after.score)))
        falls, for_all = passed and after.score < before.score, False
    else:
        left = await connection.scalar(select(func.count()).where(*others)) or 0
        falls, for_all = True, left < LEAST_FOR_A_TITLE
    crowned = [Player(*row) for row in await connection.execute(champions.order_by(_s.user_id))]
    fallen = [each for each in crowned if falls and (for_all or each.id == user_id)]
    return Loss(month, user_id, after, fallen)


async def take_loss(connection: AsyncConnection, guild_id: int, loss: Loss) -> list[PostRow]:
    season = (_s.guild_id == guild_id, _s.month == loss.month)
    theirs = (*season, _s.user_id == loss.user_id)
    if loss.left.results:
        row = _row(loss.user_id, loss.left)
        await connection.execute(update(season_scores).where(*theirs).values(row))
    else:
        await connection.execute(delete(season_scores).where(*theirs))
    fallen = _s.user_id.in_([each.id for each in loss.dethroned])
    await connection.execute(update(season_scores).where(*season, fallen).values(champion=False))
    return await posts.outdate_about(connection, CROWNING, guild_id, loss.month)


async def clear_running(connection: AsyncConnection, guild_id: int) -> None:
    running = select(seasons.c.month).where(seasons.c.guild_id == guild_id, ~seasons.c.closed)
    these = (_s.guild_id == guild_id, _s.month.in_(running))
    await connection.execute(delete(season_scores).where(*these))


async def outdate_crownings(
    connection: AsyncConnection, guild_id: int, user_id: int
) -> list[PostRow]:
    """Have the crownings drawn again that may name a member: their titles, and the latest."""
    theirs = select(_s.month, _s.champion).where(_s.user_id == user_id, _s.guild_id == guild_id)
    played = (await connection.execute(theirs.order_by(_s.month))).all()
    months = [month for month, champion in played if champion] + [row.month for row in played[-2:]]
    return await posts.outdate_about(connection, CROWNING, guild_id, *months) if months else []


class Seasons:
    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self._db = database
        self._posts = owed

    async def running(self, guild_id: int) -> list[int]:
        """The months that have results and have not been closed, oldest first."""
        query = select(seasons.c.month).where(seasons.c.guild_id == guild_id, ~seasons.c.closed)
        return sorted(month for (month,) in await self._db.rows(query))

    async def all_running(self, shards: Shards) -> list[tuple[int, int]]:
        """The same for every server, as its id and the month."""
        query = select(seasons.c.guild_id, seasons.c.month).where(~seasons.c.closed)
        return [(id, month) for id, month in await self._db.rows(query) if shards.own(id)]

    async def close(self, guild_id: int, month: int, channel_id: int | None) -> None:
        """Award a season's title, and claim its crowning if there is a channel for that."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            this = (seasons.c.guild_id == guild_id, seasons.c.month == month, ~seasons.c.closed)
            listed = _listed(guild_id, month)
            field = select(func.count(), func.max(_s.score)).where(*listed)
            count, top = (await connection.execute(field)).one()
            crowned = count >= LEAST_FOR_A_TITLE
            closing = update(seasons).where(*this).values(closed=True, crowned=crowned)
            if not ((await connection.execute(closing)).rowcount and crowned):
                return []
            winners = update(season_scores).where(*listed, _s.score == top)
            await connection.execute(winners.values(champion=True))
            if not channel_id:
                return []
            crowning = posts.new_post(CROWNING, guild_id, guild_id, channel_id, month)
            return await posts.claim(connection, crowning)

        await self._posts.commit(work)

    async def take_in_voyages(self, guild_id: int, month: int) -> None:
        """Add a month's voyages that were stored before there were seasons."""
        v = voyages.c
        sailed = select(v.day, v.user_id, v.match_id, v.score).where(
            v.guild_id == guild_id, v.day >= month, v.score.is_not(None), ~v.struck
        )
        by_day: dict[int, list[Result]] = {}
        for day, *result in await self._db.rows(sailed):
            by_day.setdefault(day, []).append(Result(*result))

        async def work(connection: AsyncConnection) -> None:
            for day, results in by_day.items():
                await add_results(connection, guild_id, day, results)

        if by_day:
            await self._db.write(work)

    async def score(self, guild_id: int, month: int, user_id: int) -> SeasonScore:
        rows = await self._db.rows(THEIRS, guild=guild_id, first=month, users=[user_id])
        return SeasonScore(rows[0].results if rows else {})

    async def rank(self, guild_id: int, month: int, user_id: int) -> int | None:
        """None for a member who is not on the season's board."""
        listed = _listed(guild_id, month)
        own = await self._db.scalar(select(_s.score).where(*listed, _s.user_id == user_id))
        above = select(func.count()).where(*listed, _s.score > (own or 0))
        return None if own is None else 1 + int(await self._db.scalar(above))

    async def titles(self, guild_id: int, months: Iterable[int]) -> dict[int, Title]:
        """Those that stand, by month. A hidden member's does not while they are hidden."""
        query = select(_s.month, _s.user_id, name_of(guild_id, _s.user_id), _s.score)
        query = query.where(*_held(guild_id), _s.month.in_(list(months)))
        query = query.order_by(_s.month, _s.score, _s.user_id)  # as the index of champions has it
        titles: dict[int, Title] = {}
        for month, user_id, name, score in await self._db.rows(query):
            titles.setdefault(month, Title(month, [], score)).champions.append(
                Player(user_id, name)
            )
        return titles

    async def titles_of(self, guild_id: int, user_id: int) -> list[int]:
        """The months whose title a member holds, newest first."""
        query = select(_s.month).where(*_held(guild_id), _s.user_id == user_id)
        return sorted((month for (month,) in await self._db.rows(query)), reverse=True)

    async def reigning(self, guild_id: int) -> list[int]:
        """The ids of the latest title's champions. If it has fallen, there are none."""
        crowned = (seasons.c.guild_id == guild_id, seasons.c.crowned)
        latest = select(func.max(seasons.c.month)).where(*crowned).scalar_subquery()
        query = select(_s.user_id).where(*_held(guild_id), _s.month == latest)
        return [user_id for (user_id,) in await self._db.rows(query)]


def _row(user_id: int, season: SeasonScore) -> dict[str, Any]:
    return {"user_id": user_id, "score": season.score, "results": season.results}


def _listed(guild_id: int, month: int) -> tuple[Any, ...]:
    return _s.guild_id == guild_id, _s.month == month, is_visible(guild_id, _s.user_id)


def _held(guild_id: int) -> tuple[Any, ...]:
    return _s.guild_id == guild_id, _s.champion, is_visible(guild_id, _s.user_id)
