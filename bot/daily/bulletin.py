"""Decides whether a server gets a daily post, and looks up what it says."""

from typing import NamedTuple

from bot.daily import days
from data import periods
from data.queries.leaderboards import Entry
from data.records import DAY, Server
from data.store import Store

QUIET_DAYS = 3  # with no player, after which the post rests
PODIUM = 3


class Edition(NamedTuple):
    """All that the passing of time changes in a post."""

    day: int
    month: str | None  # whose champions it names
    month_ends: int | None  # where the first begins before UTC's, until the month is over


class Bulletin(NamedTuple):
    edition: Edition
    ends: int
    yesterday: list[Entry]
    today: list[Entry]
    sailors: int  # today
    streak: int  # the server's, in days
    champions: list[Entry]

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(entry.user_id for entry in (*self.yesterday, *self.today, *self.champions))


def edition(server: Server, now: int) -> Edition:
    day = days.today(server, now)
    if days.date_of(day).day != 1:
        return Edition(day, None, None)
    month_ends = day * DAY
    if now < month_ends:
        return Edition(day, None, month_ends)
    return Edition(day, periods.month(month_ends - 1), None)


async def is_resting(store: Store, server: Server, day: int) -> bool:
    """Whether nobody has sailed for some days, counted from when the channel was chosen."""
    if day < (server.daily_since or 0) + QUIET_DAYS:
        return False
    return not await store.voyages.sailed_since(server.guild_id, day - QUIET_DAYS)


async def bulletin(store: Store, server: Server, now: int) -> Bulletin:
    guild_id, lists, shown = server.guild_id, store.leaderboards, edition(server, now)
    streak = await store.voyages.server_streak(guild_id, shown.day, server.short_days)
    month = shown.month
    champions = (await lists.champions(guild_id, [month]))[month] if month else []
    yesterday = await lists.daily(guild_id, shown.day - 1, 0, reader=0)
    today = await lists.daily(guild_id, shown.day, 0, reader=0)
    return Bulletin(
        shown,
        days.end_of(server, shown.day),
        yesterday.entries[:PODIUM],
        today.entries[:PODIUM],
        today.total,
        streak,
        champions,
    )
