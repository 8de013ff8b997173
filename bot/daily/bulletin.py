"""Looks up what a daily post says."""

from typing import NamedTuple

from bot.daily import days
from data import periods
from data.queries.leaderboards import Entry, Podium
from data.records import DAY, Server
from data.store import Store


class Edition(NamedTuple):
    """All that the passing of time changes in a post."""

    day: int
    month: str | None  # whose champions it names
    month_ends: int | None  # where the first begins before UTC's, until the month is over


class Bulletin(NamedTuple):
    edition: Edition
    ends: int
    yesterday: Podium
    today: Podium
    streak: int  # the server's, in days
    champions: list[Entry]


def edition(day: int, now: int) -> Edition:
    if days.date_of(day).day != 1:
        return Edition(day, None, None)
    month_ends = day * DAY
    if now < month_ends:
        return Edition(day, None, month_ends)
    return Edition(day, periods.month(month_ends - 1), None)


async def bulletin(store: Store, server: Server, day: int, now: int) -> Bulletin:
    guild_id, lists, shown = server.guild_id, store.leaderboards, edition(day, now)
    streak = await store.voyages.server_streak(guild_id, shown.day, server.short_days)
    month = shown.month
    champions = (await lists.champions(guild_id, [month]))[month] if month else []
    return Bulletin(
        shown,
        days.end_of(server, shown.day),
        await lists.podium(guild_id, day - 1),
        await lists.podium(guild_id, day),
        streak,
        champions,
    )
