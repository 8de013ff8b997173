"""When a server's game night falls. A week runs from Monday, by the server's dates."""

from itertools import count
from typing import NamedTuple

from bot.daily import days
from data.records import DAY, Server

THURSDAY = 3  # the weekday of day 0


class Night(NamedTuple):
    week: int
    starts_at: int


def night_in(server: Server, week: int) -> Night:
    day = 7 * week - THURSDAY + server.night_weekday
    return Night(week, days.local_time(days.zone_of(server), day, server.night_time))


def first_night(server: Server, earliest: int, last_week: int) -> Night:
    """The first that starts no earlier than a time, after the week of the last and any skipped."""
    earliest = max(earliest, server.night_since or 0)
    week = max(earliest // DAY // 7 - 1, last_week + 1, (server.night_skipped or 0) + 1)
    nights = (night_in(server, each) for each in count(week))
    return next(night for night in nights if night.starts_at >= earliest)
