import pytest

from bot.i18n import speaking
from bot.rules import Reason, Refusal
from bot.tournaments.starts import Start, read_start
from tests.support.world import ms

BERLIN, NOON = "Europe/Berlin", ms("2026-01-01 11:00")  # on a Thursday


def at(moment):
    return Start(False, ms(moment))


def after(minutes):
    return Start(True, minutes * 60_000)


@pytest.mark.parametrize(
    ("language", "ways", "starts"),
    [
        ("en", "20:30|8:30pm|8.30 P.M.|20.30|at 20h30|today 20:30", [at("2026-01-01 19:30")]),
        ("en", "8pm|8 PM|thu 20:00|at 2000|<t:1767294000:F>", [at("2026-01-01 19:00")]),
        ("en", "fri 20:00|Friday at 8pm|8pm on fri|tomorrow 20h", [at("2026-01-02 19:00")]),
        ("en", "12am|0:00|00:00", [at("2026-01-01 23:00")]),
        ("en", "12pm|12:00", [at("2026-01-02 11:00")]),
        ("en", "thurs 9am", [at("2026-01-08 08:00")]),
        ("de", "Fr. 20:00|am Freitag um 20 Uhr|morgen 20|fri 8pm", [at("2026-01-02 19:00")]),
        ("de", "Mo 20 Uhr 30|Montag, 20.30 Uhr", [at("2026-01-05 19:30")]),
        ("es", "mié 20:00|el miercoles a las 20", [at("2026-01-07 19:00")]),
        ("fr", "à 20h|aujourd’hui 20 h 00|jeu. 20h", [at("2026-01-01 19:00")]),
        ("pt_BR", "sexta-feira às 20h|amanhã 20:00", [at("2026-01-02 19:00")]),
        ("en", "90|1h30|1.5h|1h 30m", [after(90)]),
        ("en", "120|2h|2 hours", [after(120)]),
        ("en", "20h 30m|20h30m|in 20h30|1230m", [after(1230)]),
        ("en", "24h|1d|1 day", [after(1440)]),
        ("en", "20|20m", [after(20)]),
        ("en", "2000", [at("2026-01-01 19:00"), after(2000)]),
        ("en", "930|0930", [at("2026-01-02 08:30"), after(930)]),
        ("fr", "20h30|20 h 30", [at("2026-01-01 19:30"), after(1230)]),
        ("fr", "20h", [at("2026-01-01 19:00"), after(1200)]),
    ],
)
def test_readings(language, ways, starts):
    with speaking(language):
        for typed in ways.split("|"):
            assert read_start(typed, BERLIN, NOON).starts == starts, typed


@pytest.mark.parametrize(
    ("now", "typed", "moment"),
    [
        ("2026-03-27 12:00", "sun 20:00", "2026-03-29 18:00"),
        ("2026-03-28 12:00", "02:30", "2026-03-29 01:30"),  # which the clocks skip
        ("2026-10-24 12:00", "02:30", "2026-10-25 00:30"),  # which they show twice
        ("2026-10-23 18:10", "fri 20:00", "2026-10-30 19:00"),  # over seven days away
        ("2026-01-01 23:30", "fri 20:00", "2026-01-02 19:00"),  # it is Friday there
    ],
)
def test_a_time_of_day_is_on_the_servers_clocks(now, typed, moment):
    assert read_start(typed, BERLIN, ms(now)).starts == [at(moment)]


@pytest.mark.parametrize(
    ("reason", "zone", "ways"),
    [
        (Reason.UNREADABLE_START, BERLIN, "25:00|20:61|13pm|fri|8pm EST|s 20:00|10.12|-5|-8h|<t:>"),
        (Reason.START_OUT_OF_RANGE, BERLIN, "today 9am|<t:5>|<t:9999999999999>|8d|0"),
        (Reason.START_NEEDS_ZONE, None, "20:30|8pm|fri 20:00"),
    ],
)
def test_refusals(reason, zone, ways):
    for typed in ways.split("|"):
        with pytest.raises(Refusal) as refusal:
            read_start(typed, zone, NOON)
        assert refusal.value.reason is reason, typed
