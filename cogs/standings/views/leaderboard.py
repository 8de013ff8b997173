"""A page of a leaderboard, with the menus that switch it."""

from typing import NamedTuple

from bot.i18n import N_, _, decimal, month_and_year, ngettext, percent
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
    pager,
    row,
    small,
    text,
    timestamp,
)
from data import periods
from data.queries.all_hands import LEAST_FOR_A_WIN
from data.queries.leaderboards import MIN_DECISIONS, MIN_MATCHES, Entry, Page, Ranking
from data.queries.results import COUNTED_PER_DAY
from data.records import Player

MONTH, WEEK, ALL_TIME, PAST = "month", "week", "all", "past"
MONTHS_A_PAGE = 6
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}

BOARDS = {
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
OF_VOYAGES = (Ranking.DAILY, Ranking.YESTERDAY, Ranking.VOYAGE_STREAK)  # which have no period
PERIODS = {
    MONTH: N_("This month"),
    WEEK: N_("This week"),
    ALL_TIME: N_("All time"),
    PAST: N_("Past months and champions"),
}
ACCURACY = N_(
    "Accuracy is how well a player chooses between Keep and Reroll. 100% gives no win chance away."
)


class Shown(NamedTuple):
    """`period` is one of `PERIODS` or a month's scope. Only the `reader` may switch the message."""

    reader: int
    board: Ranking
    period: str


def leaderboard_view(
    shown: Shown, page: Page, past: list[str], champions: list[Entry], next_voyage: int = 0
) -> View:
    lines = [_line(shown, entry) for entry in page.entries]
    missing = not page.own and all(entry.user_id != shown.reader for entry in page.entries)
    if page.own:
        lines += ["…", _line(shown, page.own)]
    elif missing and lines and shown.board is not Ranking.YESTERDAY:
        lines += ["…", _("{member} is not on this board yet.").format(member=f"<@{shown.reader}>")]
    when = None if shown.board in OF_VOYAGES else period_name(shown.period)
    return card(
        text(
            "### 🏆 " + words.dotted(_(BOARDS[shown.board]), when),
            f"👑 {champions_line(champions)}" if champions else None,
            *(lines or [_empty(shown.board)]),
            small(_footnote(shown.board, next_voyage)),
        ),
        _way_in(shown.board) if missing else None,
        *_controls(shown, page.number, page.pages, past),
        colour=GOLD,
    )


def champions_view(
    shown: Shown, crowned: dict[str, list[Entry]], page: int, past: list[str]
) -> View:
    lines = [
        f"{period_name(month)}: "
        + (f"👑 {champions_line(entries)}" if entries else _("no champion"))
        for month, entries in crowned.items()
    ]
    return card(
        text("### 👑 " + _("Champions"), *(lines or [_("The first month is still being played.")])),
        None if lines else _way_in(Ranking.WINS),
        *_controls(shown, page, -(-len(past) // MONTHS_A_PAGE), past),
        colour=GOLD,
    )


def _empty(board: Ranking) -> str:
    if board is Ranking.YESTERDAY:
        return _("Nobody sailed yesterday.")
    return _("Nobody is on this board yet.")


def _way_in(board: Ranking) -> Item | None:
    return row(button(_("Play"), "voyage" if board in OF_VOYAGES else "play", style=SUCCESS))


def _controls(shown: Shown, page: int, pages: int, past: list[str]) -> list[Item | None]:
    boards = (option(_(name), board, shown.board) for board, name in BOARDS.items())
    spans = (option(period_name(each), each, shown.period) for each in (*PERIODS, *past))
    return [
        pager(page, pages, "standings", *shown),
        menu(boards, "board", shown.reader, shown.period),
        None if shown.board in OF_VOYAGES else menu(spans, "period", shown.reader, shown.board),
    ]


def period_name(period: str) -> str:
    if period in PERIODS:
        return _(PERIODS[period])
    return month_and_year(periods.month_start(period))


def champions_line(entries: list[Entry]) -> str:
    shown = words.names(Player(entry.user_id, entry.name) for entry in entries[:3])
    return words.dotted(shown + " …" * (len(entries) > 3), _wins(entries[0].figures.won))


def _line(shown: Shown, entry: Entry) -> str:
    name = words.name(Player(entry.user_id, entry.name))
    if entry.rank is None:
        return words.dotted(f"**{name}**", _record(entry), _("not ranked here")) + " ◂"
    earned = entry.figures.won or shown.board not in (Ranking.WINS, Ranking.RATE)
    rank = (earned and MEDALS.get(entry.rank)) or f"`{entry.rank}.`"
    line = words.dotted(f"**{name}**", _measure(shown.board, entry))
    return f"{rank} {line}" + " ◂" * (entry.user_id == shown.reader)


def _measure(board: Ranking, entry: Entry) -> str:
    figures = entry.figures
    match board:
        case Ranking.WINS:
            played = _("{n} played").format(n=figures.played)
            return words.dotted(_wins(figures.won), played, percent(figures.won / figures.played))
        case Ranking.RATE:
            rate = _("{share} won").format(share=percent(figures.won / figures.played))
            return words.dotted(rate, _record(entry))
        case Ranking.ACCURACY:
            count = ngettext("{n} choice", "{n} choices", figures.decisions)
            return words.dotted(
                percent(figures.accuracy or 0, 1), count.format(n=figures.decisions)
            )
        case Ranking.ALL_HANDS:
            return _wins(figures.won)
        case Ranking.STREAK:
            return _("{n} in a row").format(n=figures.best_streak)
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            luck = _("luck {amount}").format(amount=decimal(figures.luck, 2, signed=True))
            return words.dotted(luck, _record(entry))
        case Ranking.DAILY | Ranking.YESTERDAY:
            return _("cargo **{cargo}**").format(cargo=int(entry.value))
        case Ranking.VOYAGE_STREAK:
            days = int(entry.value)
            return ngettext("**{n}** day", "**{n}** days", days).format(n=days)


def _footnote(board: Ranking, next_voyage: int) -> str:
    match board:
        case Ranking.RATE:
            return _("It takes {n} matches to be ranked.").format(n=MIN_MATCHES)
        case Ranking.ACCURACY:
            return f"{_(ACCURACY)} " + _("It takes {n} choices to be ranked.").format(
                n=MIN_DECISIONS
            )
        case Ranking.ALL_HANDS:
            counted = _("Wins of `/allhands` among {least} or more, up to {most} a day each.")
            return counted.format(least=LEAST_FOR_A_WIN, most=COUNTED_PER_DAY)
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            return _("A luck of +1 means that the dice were worth one extra win.")
        case Ranking.DAILY | Ranking.YESTERDAY | Ranking.VOYAGE_STREAK:
            return _("Next voyage {when}").format(when=timestamp(next_voyage))
    return _("Only matches between people count. Dates are in UTC.")


def _wins(count: int) -> str:
    return ngettext("**{n}** win", "**{n}** wins", count).format(n=count)


def _record(entry: Entry) -> str | None:
    return f"{entry.figures.won}–{entry.figures.lost}" if entry.figures.played else None
