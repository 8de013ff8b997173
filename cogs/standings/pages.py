"""Looks up and draws one page of a server's leaderboards, or lists a whole one."""

from collections.abc import Iterator

from bot.daily import days
from bot.i18n import day_and_month
from bot.services import Services
from cogs.standings import spreadsheet
from cogs.standings.views import leaderboard as boards
from cogs.standings.views.leaderboard import Crown, SeasonSoFar, Shown
from cogs.ui.components import View
from data import periods
from data.queries.leaderboards import Entry, Page, Ranking
from data.records import DAY, Player

ON_DAY = "d-"  # and its number, as the scope of a day's voyages
EARLIER_CHAMPIONS = 2  # on the page of a running season


class BoardPages:
    """One server's leaderboards as they stand now."""

    def __init__(self, services: Services, guild_id: int, reader: Player) -> None:
        self._reader = reader  # whose stored name may be an old one
        self._store, self._lists = services.store, services.store.leaderboards
        self._guild_id, self._server = guild_id, services.store.servers[guild_id]
        self._now = services.now()
        self._today = days.today(self._server, self._now)
        self._first_season = services.seasons.first

    async def view(self, shown: Shown, number: int) -> View:
        if shown.board in boards.OF_VOYAGES:
            day = self._day(shown)
            date = day_and_month(days.date_of(day))
            return boards.leaderboard_view(
                shown, await self.page(shown, number), [], date, f"{ON_DAY}{day}"
            )
        if shown.board is Ranking.SEASON and shown.period in (boards.WEEK, boards.ALL_TIME):
            shown = shown._replace(period=boards.MONTH)
        now, past = self._now_on(shown.board), await self._past(shown)
        if shown.period == boards.PAST:
            months = past[number * boards.MONTHS_A_PAGE :][: boards.MONTHS_A_PAGE]
            return boards.champions_view(shown, await self._crowns(months), number, past)
        scope, page, so_far = self._scope(shown), await self.page(shown, number), None
        if shown.board is Ranking.SEASON:
            dated, running = boards.period_name(scope), scope == periods.month(now)
            crowns = await self._crowns(past[:EARLIER_CHAMPIONS] if running else [scope])
            if running:
                month = periods.first_of_month(self._today)
                own = await self._store.seasons.score(self._guild_id, month, shown.reader)
                so_far = SeasonSoFar(self._today, own.counted)
        else:
            dated = boards.date_of_period(shown.period, now)
            won_here = shown.board is Ranking.WINS and scope in past and scope < self._first_season
            crowns = await self._crowns([scope] if won_here else [])
        crowns = [crown for crown in crowns if crown.champions]
        return boards.leaderboard_view(shown, page, past, dated, scope, crowns, so_far)

    async def rows(self, shown: Shown) -> Iterator[spreadsheet.Row]:
        """All of a board, for a file."""
        if shown.period != boards.PAST or shown.board in boards.OF_VOYAGES:
            return spreadsheet.ranking_rows(shown.board, (await self.page(shown, None)).entries)
        return spreadsheet.champion_rows(await self._crowns(await self._past(shown)))

    def file_name(self, shown: Shown) -> str:
        if shown.board in boards.OF_VOYAGES:
            board = shown.board if shown.board is Ranking.VOYAGE_STREAK else "voyage"
            return f"{board}-{days.date_of(self._day(shown))}.csv"
        if shown.period == boards.PAST:
            return "champions.csv"
        return f"{shown.board}-{self._scope(shown).removeprefix('m-')}.csv"

    async def page(self, shown: Shown, number: int | None) -> Page:
        page = await self._stored_page(shown, number)
        entries = list(map(self._renamed, page.entries))
        return page._replace(entries=entries, own=page.own and self._renamed(page.own))

    def _renamed(self, entry: Entry) -> Entry:
        reader = self._reader
        return entry._replace(name=reader.name) if entry.user_id == reader.id else entry

    async def _stored_page(self, shown: Shown, number: int | None) -> Page:
        lists, guild_id, (reader, board, _period) = self._lists, self._guild_id, shown
        match board:
            case Ranking.SEASON:
                return await lists.season(guild_id, _month(self._scope(shown)), number, reader)
            case Ranking.VOYAGE_STREAK:
                short_days = self._server.short_days
                return await lists.voyage_streaks(guild_id, self._today, short_days, number, reader)
            case Ranking.DAILY | Ranking.YESTERDAY:
                return await lists.daily(guild_id, self._day(shown), number, reader)
        return await lists.page(guild_id, board, self._scope(shown), number, reader)

    def _now_on(self, board: Ranking) -> int:
        """A season's month is the server's, and any other board's is in UTC."""
        return self._today * DAY if board is Ranking.SEASON else self._now

    async def _past(self, shown: Shown) -> list[str]:
        return await self._lists.past_months(self._guild_id, self._now_on(shown.board))

    def _day(self, shown: Shown) -> int:
        if shown.period.startswith(ON_DAY) and shown.board is not Ranking.VOYAGE_STREAK:
            return int(shown.period.removeprefix(ON_DAY))
        return self._today - (shown.board is Ranking.YESTERDAY)

    def _scope(self, shown: Shown) -> str:
        if shown.board is Ranking.SEASON and not shown.period.startswith("m-"):
            return periods.month(self._today * DAY)
        current = {boards.MONTH: periods.month(self._now), boards.WEEK: periods.week(self._now)}
        return current.get(shown.period, shown.period)

    async def _crowns(self, scopes: list[str]) -> list[Crown]:
        if not scopes:
            return []
        titles = await self._store.seasons.titles(self._guild_id, map(_month, scopes))
        earlier = [scope for scope in scopes if scope < self._first_season]
        on_wins = await self._lists.champions(self._guild_id, earlier) if earlier else {}
        crowns = (
            Crown(scope, title.champions, str(title.score))
            if (title := titles.get(_month(scope)))
            else boards.crown_on_wins(scope, on_wins.get(scope, []))
            for scope in scopes
        )
        now = {self._reader.id: self._reader}
        return [
            crown._replace(champions=[now.get(each.id, each) for each in crown.champions])
            for crown in crowns
        ]


def _month(scope: str) -> int:
    return int(periods.month_start(scope).timestamp() * 1000) // DAY
