"""A server's days for the daily voyage. Each has the number of its date, counted from 1970."""

from datetime import date, datetime, time, timedelta
from itertools import count, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from data.records import DAY, Server
from data.store import Store

VOYAGE_TURNS = 5
EPOCH = date(1970, 1, 1)
SHORTEST = DAY // 2  # that a change of zone may make a day, or what is left of today


def date_of(day: int) -> date:
    return EPOCH + timedelta(day)


def today(server: Server, now: int) -> int:
    """The date in the server's zone, or an earlier one while it catches up after a change."""
    local = (datetime.fromtimestamp(now // 1000, ZoneInfo(zone_of(server))).date() - EPOCH).days
    if server.zone_day is None or server.zone_day_ends is None:
        return local
    if now < server.zone_day_ends:
        return server.zone_day
    return min(local, server.zone_day + 1 + (now - server.zone_day_ends) // SHORTEST)


def end_of(server: Server, day: int) -> int:
    """When today, or a later day, gives way to the next."""
    midnight = _midnight_after(zone_of(server), day)
    if server.zone_day is None or server.zone_day_ends is None:
        return midnight
    return max(midnight, server.zone_day_ends + (day - server.zone_day) * SHORTEST)


def next_voyage(server: Server, now: int) -> int:
    return end_of(server, today(server, now))


def zone_of(server: Server) -> str:
    return server.time_zone or "UTC"


async def move(store: Store, guild_id: int, zone: str, now: int) -> None:
    """Give a server a zone, which applies at once if nothing has been played on any day yet."""
    if await store.voyages.has_days(guild_id):
        changes = moving_to(zone, store.servers[guild_id], now)
    else:
        changes = {"time_zone": zone, "zone_day": None, "zone_day_ends": None, "short_days": ()}
    await store.servers.change(guild_id, **changes)


def moving_to(zone: str, server: Server, now: int) -> dict[str, Any]:
    """The settings that move a server to a zone, with no day repeated or skipped.

    Today stays today. The days that are cut short on the way are noted, as a member who always
    sails at the same hour may miss one.
    """
    day = today(server, now)
    promised = end_of(server, day)
    ends = max(_midnight_after(zone, day), min(promised, now + SHORTEST))
    short = {each for each in server.short_days if each <= day}
    if ends < promised:
        short.add(day)
    late = takewhile(lambda n: ends + n * SHORTEST > _midnight_after(zone, day + n), count())
    short.update(day + n + 1 for n in late)
    return {
        "time_zone": zone,
        "zone_day": day,
        "zone_day_ends": ends,
        "short_days": tuple(sorted(short)),
    }


def local_time(zone: str, day: int, minute: int) -> int:
    """The moment of a time of day. A repeated one is its first, and a skipped one comes late."""
    there = datetime.combine(date_of(day), time(*divmod(minute, 60)), ZoneInfo(zone))
    return int(there.timestamp()) * 1000


def _midnight_after(zone: str, day: int) -> int:
    return local_time(zone, day + 1, 0)
