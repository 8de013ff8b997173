"""What a voyage or a contest adds to the board of a table for one."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.i18n import _
from bot.rules import Match
from bot.tables.table import Table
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
    """The headline of a finished table, with the sum of its turns."""
    total = _("{total} cargo").format(total=match.scores[0])
    turns = "+".join(str(played.turn.score) for played in match.turns) if match.round > 1 else None
    return f"{table.mode.icon} {words.dotted(total, turns)}"


def own_total(match: Match) -> str:
    total = _("**Total {total}**").format(total=match.standings[0])
    return words.dotted(total, sum_of_turns(match, 0))


def last_roll(match: Match, emoji: dice.Emoji) -> str:
    return dice.heading(emoji, match.turns[-1].turn)
