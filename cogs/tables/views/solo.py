"""What a voyage or a contest adds to the board of a table for one."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.i18n import _
from bot.rules import Match
from bot.tables.table import Table
from cogs.tables.views.turns import turn_lines, was_unseen
from cogs.ui import dice
from cogs.ui.components import Item, small


class Solo(NamedTuple):
    to_beat: int | None = None
    closes_at: int | None = None
    headline: str | None = None  # of its result, in place of the usual one
    lines: Sequence[str | None] = ()  # under that headline
    button: Item | None = None  # where other results have Rematch


def cargo_in_all(table: Table, match: Match) -> str:
    return f"{table.mode.icon} " + _("{total} cargo in all").format(total=match.scores[0])


def own_turns(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """The sum of the turns, and the dice of the last."""
    last, cargoes = match.turns[-1], " + ".join(str(played.turn.score) for played in match.turns)
    return [
        small(_("Your turns: {cargoes}").format(cargoes=cargoes)) if match.round > 1 else None,
        *turn_lines(table, emoji, last, every_roll=was_unseen(table, last)),
    ]
