"""Looks up where a finished voyage leaves its sailor, for its board to show."""

from typing import NamedTuple

from bot.daily import days
from bot.tables.result_notes import beaten_best
from bot.tables.table import Ending, Table
from data.periods import first_of_month
from data.store import Store


class SeasonGain(NamedTuple):
    month: int
    score: int
    gain: int  # that this voyage brought
    rank: int | None


class VoyageNotes(NamedTuple):
    streak: int  # in days
    old_best: int | None  # if this voyage beat it
    rank: tuple[int, int] | None  # on its day, and among how many
    next_voyage: int | None  # when it opens, unless it already has
    season: SeasonGain | None  # if it is in one


async def notes_on_voyage(store: Store, table: Table, now: int) -> VoyageNotes | None:
    """None unless it was played out, by a member who has not been forgotten."""
    sailor, server, day = table.players[0].id, store.servers[table.guild_id], table.day
    if table.ending is not Ending.WON or not sailor or day is None:
        return None
    return VoyageNotes(
        await store.stats.voyage_streak(table.guild_id, sailor, day),
        await beaten_best(store, table),
        await store.voyages.rank(table.guild_id, day, sailor),
        days.end_of(server, day) if day >= days.today(server, now) else None,
        await _season_gain(store, table, first_of_month(day), sailor),
    )


async def _season_gain(store: Store, table: Table, month: int, sailor: int) -> SeasonGain | None:
    season = await store.seasons.score(table.guild_id, month, sailor)
    if (without := season.without(table.id)) == season:
        return None
    rank = await store.seasons.rank(table.guild_id, month, sailor)
    return SeasonGain(month, season.score, season.score - without.score, rank)
