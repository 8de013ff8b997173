"""Looks up where a finished match leaves its players, for its board to show."""

from contextlib import suppress
from typing import NamedTuple

from bot.daily import days
from bot.rules import Format
from bot.runtime.sequencer import SERIAL_BITS
from bot.tables.rows import Unreadable, match_row, read_table
from bot.tables.table import Ending, Table
from data.store import Store

EVENING = 6 * 3600 * 1000
GOOD_TURN = 5  # on average. A total below that is not worth calling a personal best.


class ResultNotes(NamedTuple):
    """The first seat's record against the same opponents, or their run of daily voyages."""

    won: int = 0
    lost: int = 0
    counted: bool = False  # this match, on the leaderboards
    streak: int = 0  # in days
    old_best: int | None = None  # the winner's personal best, if this match beat it
    place: tuple[int, int] | None = None  # a voyage's rank on its day, and among how many
    next_voyage: int | None = None  # when it opens, unless it already has


async def notes_on(store: Store, table: Table, now: int | None = None) -> ResultNotes | None:
    """None unless the match was won and its first seat is still taken. `next_voyage` needs now."""
    first = table.players[0].id
    if table.ending is not Ending.WON or not first or table.group_id:
        return None
    old_best = await _beaten_best(store, table)
    if table.day is not None:
        streak = await store.stats.voyage_streak(table.guild_id, first, table.day)
        place = await store.voyages.place(table.guild_id, table.day, first)
        server = store.servers[table.guild_id]
        current = now is not None and table.day >= days.today(server, now)
        opens = days.end_of(server, table.day) if current else None
        return ResultNotes(streak=streak, old_best=old_best, place=place, next_voyage=opens)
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


async def _beaten_best(store: Store, table: Table) -> int | None:
    assert table.match is not None and table.winner is not None
    winner, total = table.players[table.winner].id, table.match.scores[table.winner]
    rules = table.rules
    if not winner or rules.format is not Format.TOTAL or total < GOOD_TURN * rules.length:
        return None
    if table.day is not None:
        best = await store.history.best_voyage(table.guild_id, winner, table.day)
    else:
        best = await _best_total(store, table, winner)
    return best if best is not None and total > best else None


async def _best_total(store: Store, table: Table, user_id: int) -> int | None:
    """A member's highest score in an earlier match like this, which leaves out roll-offs."""
    totals: list[int] = []
    for cargo, turns, match_id in await store.history.hauls(user_id, match_row(table)):
        if turns <= table.rules.length:
            return max([cargo, *totals])
        if stored := await store.matches.get(match_id):
            with suppress(Unreadable):
                earlier = read_table(stored)
                if earlier.match and (seat := earlier.seat_of(user_id)) is not None:
                    totals.append(earlier.match.scores[seat])
    return max(totals, default=None)
