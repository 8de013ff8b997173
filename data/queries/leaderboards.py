"""Reads a server's leaderboards. A ranking is one number to sort by, and who qualifies."""

import asyncio
from collections.abc import Container
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Double,
    FromClause,
    and_,
    bindparam,
    cast,
    false,
    func,
    literal_column,
    select,
    true,
    union_all,
)

from data import periods
from data.engine.database import Database
from data.queries.members import is_visible, name_of
from data.queries.results import FIGURES, figures_of
from data.queries.voyages import last_needed
from data.records import DAY, Figures, Player
from data.schema import season_scores, seasons, tallies, voyages

PAGE = 8  # rows, which fit a phone beside the controls
WITHOUT_A_BREAK = 500  # rows of a whole board
MIN_MATCHES = 5  # for the win rate
MIN_DECISIONS = 10  # for accuracy
UNCACHED = {"compiled_cache": None}  # kept ready, the pages of all boards would take a megabyte


class Ranking(StrEnum):
    SEASON = "season"
    WINS = "wins"
    RATE = "rate"
    ACCURACY = "accuracy"
    STREAK = "streak"
    LUCKIEST = "luckiest"
    UNLUCKIEST = "unluckiest"
    ALL_HANDS = "allhands"
    DAILY = "daily"
    YESTERDAY = "yesterday"
    VOYAGE_STREAK = "voyage_streak"


_t = tallies.c
SORTING: dict[Ranking, tuple[Any, Any]] = {
    # Among equal wins, fewer losses come first.
    Ranking.WINS: (cast(_t.won, Double) * 1e7 - _t.played, true()),
    # These are rounded as they are shown, so that equal figures share a rank.
    Ranking.RATE: (
        func.round(100 * cast(_t.won, Double) / cast(_t.played, Double)),
        _t.played >= MIN_MATCHES,
    ),
    Ranking.ACCURACY: (func.round(1000 * (1 - _t.cost / _t.stake)), _t.decisions >= MIN_DECISIONS),
    Ranking.STREAK: (_t.best_streak, _t.best_streak > 0),
    Ranking.LUCKIEST: (func.round(100 * _t.luck), _t.luck > 0.005),
    Ranking.UNLUCKIEST: (func.round(-100 * _t.luck), _t.luck < -0.005),
    Ranking.ALL_HANDS: (_t.won, true()),
}


class Entry(NamedTuple):
    rank: int | None  # None for a reader who is not on this board
    user_id: int
    name: str
    value: float  # what the board sorts by
    figures: Figures

    @property
    def player(self) -> Player:
        return Player(self.user_id, self.name)


class Page(NamedTuple):
    entries: list[Entry]
    own: Entry | None  # the reader's row, where it is not among the entries
    number: int
    pages: int
    total: int = 0  # entries on all of them


class Podium(NamedTuple):
    """The top of a day's board, or of a season's."""

    entries: list[Entry]
    unlisted: int  # who are tied with the last of those
    total: int


class Leaderboards:
    """A page with no number is the whole board, whose figures are only those played and won."""

    def __init__(self, database: Database) -> None:
        self._db = database

    async def page(
        self, guild_id: int, board: Ranking, scope: str, number: int | None, reader: int
    ) -> Page:
        value, qualifies = SORTING[board]
        scope = periods.among_all_hands(scope) if board is Ranking.ALL_HANDS else scope
        here = (tallies.c.guild_id == guild_id) & (tallies.c.scope == scope)
        return await self._page(tallies, here, value, qualifies, guild_id, number, reader)

    async def daily(self, guild_id: int, day: int, number: int | None, reader: int) -> Page:
        here, score = _on_day(guild_id, day), voyages.c.score
        return await self._page(voyages, here, score, true(), guild_id, number, reader)

    async def season(self, guild_id: int, month: int, number: int | None, reader: int) -> Page:
        here, score = _in_season(guild_id, month), season_scores.c.score
        return await self._page(season_scores, here, score, true(), guild_id, number, reader)

    async def podium(self, guild_id: int, day: int) -> Podium:
        return await self._podium(voyages, _on_day(guild_id, day), guild_id)

    async def season_podium(self, guild_id: int, month: int) -> Podium:
        return await self._podium(season_scores, _in_season(guild_id, month), guild_id)

    async def voyage_streaks(
        self, guild_id: int, today: int, short_days: Container[int], number: int | None, reader: int
    ) -> Page:
        """The streaks that are still running, which they are until today is over."""
        v = voyages.c
        recent = v.day.in_(range(last_needed(today, short_days), today + 1))
        # Grouping by the bare column would lead SQLite to the index by member, and all history.
        user_id = (v.user_id + literal_column("0")).label("user_id")
        running = select(user_id, func.max(v.streak).label("streak"))
        running = running.where(v.guild_id == guild_id, recent, v.streak > 0).group_by(
            user_id.element
        )
        table = running.cte()
        return await self._page(table, true(), table.c.streak, true(), guild_id, number, reader)

    async def past_months(self, guild_id: int, now: int) -> list[str]:
        """Every month from the last one back to the first that had a counted result."""
        ((played, all_hands, season),) = await self._db.rows(FIRST_MONTHS, guild=guild_id)
        firsts = (
            played,
            all_hands and all_hands.removeprefix(periods.among_all_hands("")),
            season and periods.month(season * DAY),
        )
        first = min(filter(None, firsts), default=None)
        past, scope = [], periods.month(now)
        while first and scope > first:
            scope = periods.month_before(scope)
            past.append(scope)
        return past

    async def champions(self, guild_id: int, scopes: list[str]) -> dict[str, list[Entry]]:
        crowned = {}
        async with self._db.read() as connection:
            for scope in scopes:
                rows = (
                    await connection.execute(LEADERS, {"guild": guild_id, "scope": scope})
                ).all()
                crowned[scope] = [_entry(1, row) for row in rows if row[2] == rows[0][2]]
        return crowned

    async def _podium(self, table: FromClause, here: Any, guild_id: int) -> Podium:
        listed, score = and_(here, is_visible(guild_id, table.c.user_id)), table.c.score
        rows = await self._db.rows(_top(table, guild_id, listed, score, 0))
        scores = [row[2] for row in rows]
        entries = [_entry(scores.index(row[2]) + 1, row) for row in rows]
        if len(rows) < PAGE:
            return Podium(entries, 0, len(rows))
        counts = select(func.count(), func.count().filter(score >= scores[-1])).where(listed)
        ((total, level_or_above),) = await self._db.rows(counts)
        return Podium(entries, level_or_above - len(rows), total)

    async def _whole(self, table: FromClause, listed: Any, value: Any, guild_id: int) -> Page:
        """One query reads it, so that nobody who moves meanwhile is missed or listed twice."""
        user_id, record = table.c.user_id, [_t.played, _t.won] if table is tallies else []
        query = select(user_id, name_of(guild_id, user_id), value, *record).where(listed)
        rows = await self._db.rows(query.order_by(value.desc(), user_id))
        entries: list[Entry] = []
        for place, (id, name, mark, *counts) in enumerate(rows, 1):
            rank = entries[-1].rank if entries and entries[-1].value == mark else place
            entries.append(Entry(rank, id, name, mark, Figures(*counts)))
            if place % WITHOUT_A_BREAK == 0:
                await asyncio.sleep(0)
        return Page(entries, None, 0, 1, len(entries))

    async def _page(
        self,
        table: FromClause,
        here: Any,
        value: Any,
        qualifies: Any,
        guild_id: int,
        number: int | None,
        reader: int,
    ) -> Page:
        listed = and_(here, qualifies, is_visible(guild_id, table.c.user_id))
        if number is None:
            return await self._whole(table, listed, value, guild_id)
        query = _page_and_reader(table, here, listed, value, guild_id, number, reader)
        async with self._db.read() as connection:
            rows = (await connection.execute(query, execution_options=UNCACHED)).all()
        entries, own, total = [], None, rows[0][-1] if rows else 0
        for *row, on_page, above, _total in rows:
            entry = _entry(None if row[2] is None else above + 1, row)
            if on_page:
                entries.append(entry)
            else:
                own = entry
        if not entries and number:  # the board has shrunk since the button was drawn
            return await self._page(table, here, value, qualifies, guild_id, 0, reader)
        mine = None if own in entries else own
        return Page(entries, mine, number, max(1, -(-total // PAGE)), total)


def _on_day(guild_id: int, day: int) -> Any:
    v = voyages.c
    return and_(v.guild_id == guild_id, v.day == day, v.score.is_not(None), ~v.struck)


def _in_season(guild_id: int, month: int) -> Any:
    return and_(season_scores.c.guild_id == guild_id, season_scores.c.month == month)


def _columns(table: FromClause, guild_id: Any, value: Any) -> Any:
    figures = FIGURES if table is tallies else []
    return select(table.c.user_id, name_of(guild_id, table.c.user_id), value, *figures)


def _top(table: FromClause, guild_id: Any, listed: Any, value: Any, number: int) -> Any:
    order = (value.desc(), table.c.user_id)
    # Sort the bare ids, and fetch names and figures for one page alone.
    ids = select(table.c.user_id).where(listed).order_by(*order).limit(PAGE).offset(number * PAGE)
    page = table.c.user_id.in_(ids.correlate(None))
    return _columns(table, guild_id, value).where(listed, page).order_by(*order)


def _page_and_reader(
    table: FromClause, here: Any, listed: Any, value: Any, guild_id: int, number: int, reader: int
) -> Any:
    """A page's rows and the reader's, each with how many are above it, from one pass."""
    # The value is worked out only for those who are listed: for others it may divide by zero.
    board = select(table.c.user_id, value.label("mark")).where(listed).cte()
    user_id, mark = board.c
    page = select(board).order_by(mark.desc(), user_id).limit(PAGE).offset(number * PAGE)
    own = select(mark).where(user_id == reader).scalar_subquery()
    shown = union_all(
        select(page.subquery(), true().label("on_page")),
        select(cast(reader, BigInteger), own, false()),
    ).subquery()
    counted = select(func.count()).select_from(board)
    above, total = counted.where(mark > shown.c.mark).scalar_subquery(), counted.scalar_subquery()
    return (
        _columns(table, guild_id, shown.c.mark)
        .add_columns(shown.c.on_page, above, total)
        .join_from(shown, table, and_(here, table.c.user_id == shown.c.user_id))
        .order_by(shown.c.mark.desc(), shown.c.user_id)
    )


def _entry(rank: int | None, row: Any) -> Entry:
    user_id, name, value, *figures = row
    return Entry(rank, user_id, name, value or 0, figures_of(figures) if figures else Figures())


# Built once: a page of champions runs it for every month.
_guild = bindparam("guild", type_=BigInteger)
_winners = and_(
    _t.guild_id == _guild,
    _t.scope == bindparam("scope"),
    _t.won > 0,
    is_visible(_guild, _t.user_id),
)
LEADERS = _top(tallies, _guild, _winners, SORTING[Ranking.WINS][0], 0)

_first = select(func.min(_t.scope)).where(_t.guild_id == _guild)
FIRST_MONTHS = select(
    *(
        _first.where(_t.scope.between(f"{prefix}m-0000", f"{prefix}m-9999")).scalar_subquery()
        for prefix in ("", periods.among_all_hands(""))
    ),
    select(func.min(seasons.c.month)).where(seasons.c.guild_id == _guild).scalar_subquery(),
)
