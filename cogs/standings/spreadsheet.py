"""A whole leaderboard as a CSV file that Excel and Sheets open as it is meant."""

import asyncio
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from bot.i18n import _, decimal
from cogs.standings.views.leaderboard import Crown, period_name
from cogs.ui.names import plain_name
from data.queries.leaderboards import Entry, Ranking
from data.records import Player

Row = Sequence[str | int | float | None]

# A busy thread would make a press wait for the interpreter at each of its many steps.
WITHOUT_A_BREAK, BREAK_SECONDS = 100, 0.002
# No spreadsheet takes this for a formula, a number or a date.
MERE_WORDS = re.compile(r"[^\W\d_][^\d,;]*")
TRUTH_VALUES = re.compile("true|false|wahr|falsch|vrai|faux|verdade(i?)ro|falso", re.IGNORECASE)


class Dialect(StrEnum):
    """Where the comma is the decimal mark, Excel expects semicolons between the columns."""

    COMMAS = "commas"
    SEMICOLONS = "semicolons"

    @classmethod
    def usual(cls) -> "Dialect":
        """For the current language."""
        return cls.SEMICOLONS if "," in decimal(0.5) else cls.COMMAS


async def write(rows: Iterable[Row], dialect: Dialect) -> bytes:
    """Excel takes a file for UTF-8 only if it has a byte order mark."""
    separator, point = ",." if dialect is Dialect.COMMAS else ";,"
    file = io.TextIOWrapper(content := io.BytesIO(), "utf-8-sig", newline="")
    writer = csv.writer(file, delimiter=separator)
    for number, row in enumerate(rows, 1):
        writer.writerow(str(c).replace(".", point) if isinstance(c, float) else c for c in row)
        if number % WITHOUT_A_BREAK == 0:
            await asyncio.sleep(BREAK_SECONDS)
    file.flush()
    return content.getvalue()


def ranking_rows(board: Ranking, entries: Iterable[Entry]) -> Iterator[Row]:
    yield [_("Place"), _("Name"), _("Discord id"), *_headings(board)]
    for entry in entries:
        yield [entry.rank, *_member(entry.player), *_figures(board, entry)]


def champion_rows(crowns: Iterable[Crown]) -> Iterator[Row]:
    yield [_("Month"), _("Name"), _("Discord id"), _("Score")]
    for crown in crowns:
        for champion in crown.champions:
            yield [_as_text(period_name(crown.scope)), *_member(champion), crown.figure]


def _headings(board: Ranking) -> list[str]:
    match board:
        case Ranking.WINS:
            return [_("Wins"), _("Losses")]
        case Ranking.RATE:
            return [_("Win rate") + " (%)", _("Wins"), _("Losses")]
        case Ranking.ACCURACY:
            return [_("Accuracy") + " (%)"]
        case Ranking.STREAK:
            return [_("Best streak")]
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            return [_("Luck")]
        case Ranking.ALL_HANDS:
            return [_("Wins")]
        case Ranking.SEASON | Ranking.DAILY | Ranking.YESTERDAY:
            return [_("Score")]
        case Ranking.VOYAGE_STREAK:
            return [_("Days in a row")]


def _figures(board: Ranking, entry: Entry) -> Row:
    figures, value = entry.figures, int(entry.value)
    match board:
        case Ranking.WINS:
            return [figures.won, figures.lost]
        case Ranking.RATE:
            return [value, figures.won, figures.lost]
        case Ranking.ACCURACY:
            return [value / 10]
        case Ranking.LUCKIEST | Ranking.UNLUCKIEST:
            return [value / (100 if board is Ranking.LUCKIEST else -100)]
    return [value]


def _member(player: Player) -> Row:
    return [_as_text(" ".join(plain_name(player).split())), _as_text(str(player.id))]


def _as_text(words: str) -> str:
    """A cell that shows exactly this. Quotes alone stop no formula, rounding or date."""
    if MERE_WORDS.fullmatch(words) and not TRUTH_VALUES.fullmatch(words):
        return words
    # The string breaks after a separator, so that not even the wrong dialect finds a formula there.
    return '="' + re.sub("[,;]", r'\g<0>"&"', words.replace('"', '""')) + '"'
