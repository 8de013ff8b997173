"""A page of a leaderboard, with the menus that switch it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from bot.daily.days import date_of
from bot.i18n import N_, _, day_and_month, decimal, month_and_year, ngettext, percent, short_month
from cogs.ui import words
from cogs.ui.components import (
    GOLD,
    SUCCESS,
    Item,
    View,
    button,
    card,
    menu,
    option,
    page_turners,
    row,
    small,
    text,
)
from cogs.ui.ranking import Place, as_many_as_fit, rows
from data import periods
from data.queries.all_hands import LEAST_FOR_A_WIN
from data.queries.leaderboards import MIN_DECISIONS, MIN_MATCHES, PAGE, Entry, Page, Ranking
from data.queries.results import COUNTED_PER_DAY
from data.queries.seasons import BEST
from data.records import Player

MONTH, WEEK, ALL_TIME, PAST = "month", "week", "all", "past"
MONTHS_A_PAGE = 6
CHAMPIONS = 21  # small letters, for the names beside a month
ROOMY = 5  # rows, beside which a page has room for all of its notes

BOARDS = {
    Ranking.SEASON: N_("Season"),
    Ranking.WINS: N_("Wins"),
    Ranking.RATE: N_("Win rate"),
    Ranking.ACCURACY: N_("Accuracy"),
    Ranking.STREAK: N_("Best streak"),
    Ranking.LUCKIEST: N_("Luckiest"),
    Ranking.UNLUCKIEST: N_("Unluckiest"),
    Ranking.ALL_HANDS: N_("All hands"),
    Ranking.DAILY: N_("Today's voyage"),
    Ranking.YESTERDAY: N_("Yesterday's voyage"),
    Ranking.VOYAGE_STREAK: N_("Voyage streaks"),
}
BY_WINS = (Ranking.WINS, Ranking.RATE)
OF_VOYAGES = (Ranking.DAILY, Ranking.YESTERDAY, Ranking.VOYAGE_STREAK)  # which have no period
PERIODS = {
    MONTH: N_("This month"),
    WEEK: N_("This week"),
    ALL_TIME: N_("All time"),
    PAST: N_("Past months and champions"),
}


class Shown(NamedTuple):
    """`period` is one of `PERIODS` or a month's scope. Only the `reader` may switch the message."""

    reader: int
    board: Ranking
    period: str


class Crown(NamedTuple):
    """A month's title: the season's, or before there were seasons the one on Wins."""

    scope: str
    champions: list[Player]
    figure: str


class SeasonSoFar(NamedTuple):
    """What the page of a running season adds."""

    today: int
    counted: int  # of the reader's results


def leaderboard_view(
    shown: Shown,
    page: Page,
    past: list[str],
    dated: str,
    scope: str,
    crowns: Sequence[Crown] = (),
    so_far: SeasonSoFar | None = None,
) -> View:
    """`dated` names the period or the day, in words that stay true in the channel.

    `scope` names it for the download, which is of the same board however late it is asked for.
    """
    entries, board = [*page.entries, *filter(None, [page.own])], shown.board
    places = [_place(board, entry) for entry in entries]
    # Nobody earns a medal with no win.
    winless = {e.user_id for e in entries if board in BY_WINS and not e.figures.won}
    lines = rows(places, shown.reader, no_medal=winless)
    missing = all(entry.user_id != shown.reader for entry in entries)
    if missing and lines and board is not Ranking.YESTERDAY and not so_far:
        absent = _("{member} is not on this board yet.").format(member=f"<@{shown.reader}>")
        lines.append("-# " + (absent if len(lines) < PAGE else _("You are not on it yet.")))
    way_in = _way_in(board) if missing else None
    notes = [_so_far(so_far) if so_far else _footnote(board)]
    if len(lines) > ROOMY:
        crowns = crowns[:1]
    elif so_far:
        notes.insert(0, _footnote(board))
    notes += map(_brief_crown if len(lines) > PAGE else _crown_line, crowns)
    title = _("Daily voyage") if board in (Ranking.DAILY, Ranking.YESTERDAY) else _(BOARDS[board])
    return card(
        text(
            "### 🏆 " + words.dotted(title, dated),
            *(lines or [_empty(board)]),
            *map(small, notes),
        ),
        *_controls(shown, page.number, page.pages, past, way_in, scope if lines else None),
        colour=GOLD,
    )


def champions_view(shown: Shown, crowns: list[Crown], page: int, past: list[str]) -> View:
    lines, way_in = list(map(_crown_line, crowns)), None if crowns else _way_in(Ranking.SEASON)
    return card(
        text("### 👑 " + _("Champions"), *(lines or [_("The first month is still being played.")])),
        *_controls(
            shown, page, -(-len(past) // MONTHS_A_PAGE), past, way_in, PAST if crowns else None
        ),
        colour=GOLD,
    )


def _empty(board: Ranking) -> str:
    if board is Ranking.YESTERDAY:
        return _("Nobody sailed that day.")
    return _("Nobody is on this board yet.")


def _way_in(board: Ranking) -> Item:
    if board in (Ranking.SEASON, *OF_VOYAGES):
        return button(_("Play"), "voyage", style=SUCCESS)
    return button(_("Play"), "hands_play" if board is Ranking.ALL_HANDS else "play", style=SUCCESS)


def _controls(
    shown: Shown, page: int, pages: int, past: list[str], way_in: Item | None, scope: str | None
) -> list[Item | None]:
    """With no `scope`, there is nothing to download. The buttons fit one line of a phone."""
    turners = page_turners(page, pages, "standings", *shown)
    if way_in:
        del turners[1:2]  # the page's number
    download = button("CSV" if turners else _("Download CSV"), "csv", shown.board, scope)
    usual = (MONTH, PAST) if shown.board is Ranking.SEASON else PERIODS
    boards = (option(_(name), board, shown.board) for board, name in BOARDS.items())
    spans = (option(period_name(each), each, shown.period) for each in (*usual, *past))
    return [
        row(*turners, way_in, download if scope else None),
        menu(boards, "board", shown.reader, shown.period),
        None if shown.board in OF_VOYAGES else menu(spans, "period", shown.reader, shown.board),
    ]


def period_name(period: str) -> str:
    if period in PERIODS:
        return _(PERIODS[period])
    return month_and_year(periods.month_start(period))


def date_of_period(period: str, now: int) -> str:
    """A period by its dates, and not as "this month"."""
    if period == WEEK:
        today = periods.moment(now)
        return _("Week of {date}").format(date=day_and_month(today - timedelta(today.weekday())))
    return period_name(periods.month(now) if period == MONTH else period)


def crown_on_wins(scope: str, leaders: list[Entry]) -> Crown:
    figure = _wins(leaders[0].figures.won) if leaders else ""
    return Crown(scope, [entry.player for entry in leaders], figure)


def _crown_line(crown: Crown) -> str:
    if not crown.champions:
        return f"{period_name(crown.scope)}: " + _("no champion")
    names = words.dotted(as_many_as_fit(crown.champions, CHAMPIONS), crown.figure)
    return f"👑 {period_name(crown.scope)}: {names}"


def _brief_crown(crown: Crown) -> str:
    """One line, which is all that the fullest page has left."""
    month = short_month(periods.month_start(crown.scope))
    return f"👑 {month}: {as_many_as_fit(crown.champions, CHAMPIONS)}"


def _so_far(season: SeasonSoFar) -> str:
    """The page may stay in its channel, so the days left come with their date."""
    left = periods.next_month(season.today) - season.today
    counted = ngettext(
        "{counted} of your {best} best scores is in.",
        "{counted} of your {best} best scores are in.",
        season.counted,
    )
    days = _("From {date}, {n} days are left.") if left > 1 else _("{date} is the last day.")
    date = day_and_month(date_of(season.today))
    return f"{counted} {days}".format(counted=season.counted, best=BEST, date=date, n=left)


def _place(board: Ranking, entry: Entry) -> Place:
    figure = _("not ranked here") if entry.rank is None else _measure(board, entry)
    return Place(entry.rank, entry.player, figure)


def _measure(board: Ranking, entry: Entry) -> str:
    figures, value = entry.figures, int(entry.value)
    match board:
        case Ranking.WINS:
            return words.score(figures.won, figures.lost)
        case Ranking.RATE:
            return percent(value / 100)
        case Ranking.ACCURACY:
            return percent(value / 1000, 1)
        case Ranking.ALL_HANDS:
            return _wins(figures.won)
        case Ranking.STREAK:
            return _("{n} in a row").format(n=figures.best_streak)
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            return decimal(value / (100 if board is Ranking.LUCKIEST else -100), 2, signed=True)
        case Ranking.SEASON | Ranking.DAILY | Ranking.YESTERDAY:
            return str(value)
        case Ranking.VOYAGE_STREAK:
            return ngettext("{n} day", "{n} days", value).format(n=value)


def _footnote(board: Ranking) -> str:
    match board:
        case Ranking.SEASON:
            return _("The sum of each member's {n} best voyages and game nights.").format(n=BEST)
        case Ranking.RATE:
            return _("The share of matches won. It takes {n} to be ranked.").format(n=MIN_MATCHES)
        case Ranking.ACCURACY:
            said = _("How well one picks Keep or Reroll. It takes {n} choices to be ranked.")
            return said.format(n=MIN_DECISIONS)
        case Ranking.ALL_HANDS:
            counted = _("Wins of `/allhands` among {least} or more, up to {most} a day each.")
            return counted.format(least=LEAST_FOR_A_WIN, most=COUNTED_PER_DAY)
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            return _("A luck of +1 means that the dice were worth one extra win.")
        case Ranking.DAILY | Ranking.YESTERDAY:
            return _("The cargo of five turns.")
        case Ranking.VOYAGE_STREAK:
            return _("Days in a row with a finished voyage.")
        case Ranking.WINS:
            return _("Won–lost, between people. Dates are in UTC.")
    return _("Only matches between people count. Dates are in UTC.")


def _wins(count: int) -> str:
    return ngettext("{n} win", "{n} wins", count).format(n=count)
