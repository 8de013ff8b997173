from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from bot.daily import days
from bot.daily.places import all_zones
from data.queries.voyages import last_needed
from data.records import DAY, Server

HOUR = DAY // 24
# The ends of the earth, odd offsets, and clocks that change at midnight.
ODD = ["Pacific/Kiritimati", "Etc/GMT+12", "Australia/Lord_Howe", "America/Havana", "Africa/Cairo"]
zones = st.sampled_from([*ODD, "America/Santiago", "Europe/Berlin", "UTC"]) | st.sampled_from(
    sorted(all_zones())
)


def at(written):
    return int(datetime.fromisoformat(written + "Z").timestamp()) * 1000


def moved(server, zone, now):
    return replace(server, **days.moving_to(zone, server, now))


@given(
    st.sampled_from(["03-12", "03-26", "04-02", "04-28", "09-03", "10-27", "11-05"]),
    st.lists(st.tuples(st.integers(0, 120), zones), min_size=1, max_size=8),
)
def test_changes_of_zone_repeat_no_day_and_break_no_streak(date, changes):
    server, now, step = Server(1), at(f"2027-{date}T00:00"), HOUR // 4
    seen = []
    for wait, zone in [*changes, (5 * 96, changes[-1][1])]:
        for _ in range(wait):
            promised, before = days.next_voyage(server, now), days.today(server, now)
            seen.append(before)
            now += step
            assert days.today(server, now) == before + (now >= promised)
        after = moved(server, zone, now)
        assert days.today(after, now) == days.today(server, now)
        assert days.next_voyage(after, now) >= min(days.next_voyage(server, now), now + 12 * HOUR)
        server = after
    assert days.today(server, now) == days.today(Server(1, time_zone=server.time_zone), now)
    for day in set(seen[:-1]) - {seen[-1]}:
        assert seen.count(day) * step >= (12 if day in server.short_days else 22) * HOUR
    for hour in range(96):  # whoever sails as often as the shortest day of daylight saving
        for one, other in pairwise(seen[hour :: 22 * 4]):
            assert one >= last_needed(other, server.short_days)


def test_a_day_follows_daylight_saving():
    berlin = Server(1, time_zone="Europe/Berlin")
    assert days.next_voyage(berlin, at("2027-03-27T12:00")) == at("2027-03-27T23:00")
    assert days.next_voyage(berlin, at("2027-03-27T23:00")) == at("2027-03-28T22:00")
