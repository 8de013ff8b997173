"""What a voyage or a contest adds to the board of a table for one."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.i18n import _
from bot.rules import Match
from bot.tables.table import Table
from cogs.tables.views import news
from cogs.tables.views.scorecard import sum_of_turns
from cogs.ui import dice, words
from cogs.ui.components import Item


class Solo(NamedTuple):
    to_beat: int | None = None
    closes_at: int | None = None
    headline: str | None = None  # of its result, in place of the usual one
    lines: Sequence[str | None] = ()  # under that headline
    button: Item | None = None  # where other results have Rematch


def cargo_in_all(table: Table, match: Match) -> str:
    return f"{table.mode.icon} " + _("{total} cargo in all").format(total=match.scores[0])


def own_total(match: Match) -> str:
    total = _("**Total {total}**").format(total=match.standings[0])
    return words.dotted(total, sum_of_turns(match, 0))


def own_turns(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """The sum of a finished table's turns, and the dice of the last."""
    return [
        sum_of_turns(match, 0) if match.round > 1 else None,
        *news.latest(table, match, emoji, quick=()),
    ]
