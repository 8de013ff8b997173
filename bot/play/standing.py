"""Looks up where a finished match leaves its players, for its board to show."""

from typing import NamedTuple

from bot.play.table import Ending, Table
from data.store import Store


class Standing(NamedTuple):
    """The first seat's record against the same opponents, or their run of daily voyages."""

    won: int = 0
    lost: int = 0
    counted: bool = False  # this match, on the leaderboards
    streak: int = 0  # in days


async def standing_after(store: Store, table: Table) -> Standing | None:
    """None unless the match was won and its first seat is still taken."""
    first = table.players[0].id
    if table.ending is not Ending.WON or not first:
        return None
    if table.day is not None:
        return Standing(streak=await store.stats.voyage_streak(table.guild_id, first, table.day))
    if level := table.level:
        totals = (await store.stats.totals(table.guild_id, first, [level]))[level]
        return Standing(totals.won, totals.lost)
    lineup = [player.id for player in table.players]
    return Standing(*await store.stats.verdict(table.guild_id, lineup, table.id))
