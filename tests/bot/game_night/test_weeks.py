from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.game_night.weeks import first_night
from data.records import Server
from tests.support.world import ms


def a_year_of(server):
    night = first_night(server, ms("2026-01-01 00:00"), 0)
    for _ in range(53):
        yield datetime.fromtimestamp(night.starts_at / 1000, ZoneInfo(server.time_zone))
        night = first_night(server, night.starts_at, night.week)


@pytest.mark.parametrize(
    ("zone", "weekday", "time", "moved"),
    [
        ("Europe/Berlin", 4, 20 * 60, []),
        ("Europe/Berlin", 6, 150, ["03-29 03:30"]),  # which is skipped once and repeated once
        ("America/Santiago", 6, 0, ["09-06 01:00"]),
        ("Pacific/Kiritimati", 0, 0, []),
        ("Pacific/Pago_Pago", 6, 23 * 60 + 59, []),
        ("Australia/Lord_Howe", 6, 135, ["10-04 02:45"]),
    ],
)
def test_each_week_has_one_at_its_local_time(zone, weekday, time, moved):
    year = list(a_year_of(Server(1, time_zone=zone, night_weekday=weekday, night_time=time)))
    assert {night.weekday() for night in year} == {weekday}
    assert {(b.date() - a.date()).days for a, b in pairwise(year)} == {7}
    assert year[0].date().isoformat() < "2026-01-08"
    assert [f"{n:%m-%d %H:%M}" for n in year if n.hour * 60 + n.minute != time] == moved
