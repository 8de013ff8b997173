"""Looks up where a finished match leaves its players, for its board to show."""

from typing import NamedTuple

from bot.rules import Format
from bot.runtime.sequencer import SERIAL_BITS
from bot.tables.rows import match_row
from bot.tables.table import Ending, Table
from data.store import Store

EVENING = 6 * 3600 * 1000
GOOD_TURN = 5  # on average. A total below that is not worth calling a personal best.


class ResultNotes(NamedTuple):
    """The first seat's record against the same opponents."""

    won: int = 0
    lost: int = 0
    counted: bool = False  # this match, on the leaderboards
    old_best: int | None = None  # the winner's personal best, if this match beat it


async def notes_on(store: Store, table: Table) -> ResultNotes | None:
    """None unless the match was won and its first seat is still taken."""
    first = table.players[0].id
    if table.ending is not Ending.WON or not first:
        return None
    old_best = await beaten_best(store, table)
    if level := table.level:
        totals = (await store.stats.totals(table.guild_id, first, [level]))[level]
        return ResultNotes(totals.won, totals.lost, old_best=old_best)
    lineup = [player.id for player in table.players]
    return ResultNotes(
        *await store.stats.verdict(table.guild_id, lineup, table.id), old_best=old_best
    )


async def evening_tally(store: Store, table: Table) -> dict[int, int]:
    """Each member's wins in the table's channel, in the hours before it opened."""
    first_id = (table.opened_at - EVENING) << SERIAL_BITS
    return await store.history.wins_in_channel(table.guild_id, table.channel_id, first_id)


async def beaten_best(store: Store, table: Table) -> int | None:
    """The winner's personal best, if this match beat it."""
    assert table.match is not None and table.winner is not None
    winner, total = table.players[table.winner].id, table.match.scores[table.winner]
    rules = table.rules
    if not winner or rules.format is not Format.TOTAL or total < GOOD_TURN * rules.length:
        return None
    if table.day is not None:
        best = await store.history.best_voyage(table.guild_id, winner, table.day)
    else:
        best = await store.history.best_total(winner, match_row(table))
    return best if best is not None and total > best else None
