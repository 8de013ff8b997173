"""Looks up what a daily post says of the voyages."""

from typing import NamedTuple

from bot.daily import days
from data.periods import first_of_month
from data.queries.leaderboards import Podium
from data.records import Player, Server
from data.store import Store

MILESTONES = (7, 30, 100, 365)  # days in a row


class Bulletin(NamedTuple):
    day: int
    yesterday: Podium
    today: Podium
    season: Podium | None  # unless the day is past
    record: bool  # yesterday's best voyage beat every one before it
    milestone: tuple[int, list[Player]]  # the longest that was reached yesterday, and by whom
    streak: int  # the server's, in days


async def bulletin(store: Store, server: Server, day: int, now: int) -> Bulletin:
    guild_id, lists, voyages = server.guild_id, store.leaderboards, store.voyages
    yesterday, current = await lists.podium(guild_id, day - 1), day == days.today(server, now)
    best = int(yesterday.entries[0].value) if yesterday.entries else 0
    return Bulletin(
        day,
        yesterday,
        await lists.podium(guild_id, day),
        await lists.season_podium(guild_id, first_of_month(day)) if current else None,
        bool(best) and await voyages.is_record(guild_id, day - 1, best),
        await voyages.longest_of(guild_id, day - 1, MILESTONES) if best else (0, []),
        await voyages.server_streak(guild_id, day, server.short_days),
    )
