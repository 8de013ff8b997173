import pytest
from babel import Locale

from bot.daily.places import all_zones, places
from bot.daily.zones import labels, likely_zone, zone_named, zones_like
from bot.i18n import LANGUAGES, speaking
from bot.rules import Reason, Refusal
from tests.support.world import ms

WINTER, SUMMER = ms("2027-01-15 12:00"), ms("2027-07-15 12:00")


@pytest.mark.parametrize(
    ("language", "typed", "zone"),
    [
        ("en", "America/New_York", "America/New_York"),
        ("en", " america/new york ", "America/New_York"),
        ("en", "NEW YORK", "America/New_York"),
        ("en", "São Paulo", "America/Sao_Paulo"),
        ("en", "Zürich", "Europe/Zurich"),
        ("en", "port au prince", "America/Port-au-Prince"),
        ("en", "Buenos Aires", "America/Argentina/Buenos_Aires"),  # which has two names
        ("en", "İstanbul", "Europe/Istanbul"),
        ("en", "Calcutta", "Asia/Calcutta"),
        ("en", "India", "Asia/Kolkata"),
        ("en", "Germany", "Europe/Berlin"),
        ("en", "Japan", "Asia/Tokyo"),
        ("en", "utc", "UTC"),
        ("de", "Germany", "Europe/Berlin"),
        ("de", "osterreich", "Europe/Vienna"),
        ("de", "Wien", "Europe/Vienna"),
        ("es", "Perú", "America/Lima"),
        ("fr", "cote d'ivoire", "Africa/Abidjan"),
        ("pt_BR", "Alemanha", "Europe/Berlin"),
        ("en", "UTC+2", "Etc/GMT-2"),
        ("en", "gmt − 5", "Etc/GMT+5"),
        ("en", "+05:30", "Asia/Kolkata"),
        ("en", "UTC+5.5", "Asia/Kolkata"),
        ("en", "+0545", "Asia/Kathmandu"),
        ("en", "UTC+0", "UTC"),
        ("en", "Etc/GMT-2", "Etc/GMT-2"),
        ("en", "Etc/GMT+2", "Etc/GMT+2"),
    ],
)
def test_a_zone_is_found_as_people_type_it(language, typed, zone):
    with speaking(language):
        assert zone_named(typed, WINTER) == zones_like(typed, WINTER)[0] == zone


@pytest.mark.parametrize("typed", ["", "UTC+15", "+2:17", "../etc", "localtime", "\0", "·"])
def test_what_names_no_zone_is_refused(typed):
    with pytest.raises(Refusal) as refused:
        zone_named(typed, WINTER)
    assert refused.value.reason is Reason.UNKNOWN_ZONE


def test_a_country_suggests_each_of_its_clocks_once_and_nothing_else():
    assert zones_like("India", WINTER) == ["Asia/Kolkata"]
    assert zones_like("Spain", WINTER) == ["Europe/Madrid", "Atlantic/Canary"]
    assert zones_like("Portugal", WINTER) == ["Europe/Lisbon", "Atlantic/Azores"]
    for typed in ("USA", "United States"):
        found = [zone.rpartition("/")[2] for zone in zones_like(typed, WINTER)]
        assert found[:3] == ["New_York", "Chicago", "Los_Angeles"]
        assert {"Denver", "Phoenix", "Honolulu"} < set(found)
        assert "Detroit" not in found
    assert zones_like("UK", WINTER)[0] == "Europe/London"


@pytest.mark.parametrize("typed", ["United States", "Spain", "Europe", "EST", "LA", "ET"])
def test_what_could_mean_several_zones_is_not_guessed(typed):
    with pytest.raises(Refusal) as refused:
        zone_named(typed, WINTER)
    assert refused.value.reason is Reason.SEVERAL_ZONES


def test_an_offset_suggests_the_places_that_have_it_now():
    assert "Europe/Berlin" in zones_like("UTC+2", SUMMER)
    assert "Europe/Berlin" not in zones_like("UTC+2", WINTER)
    assert {label[:5] for label in labels(zones_like("UTC+2", SUMMER), SUMMER).values()} == {
        "14:00"
    }


def test_a_suggestion_has_its_time_and_can_be_sent_back_as_it_reads():
    with speaking("de"):
        shown = labels(["Europe/Vienna", "Etc/GMT+5", "UTC", "America/Chicago"], SUMMER)
        assert shown["Europe/Vienna"] == "14:00 · Wien, Österreich"
        assert [zone_named(label, SUMMER) for label in shown.values()] == list(shown)
        assert max(map(len, labels(all_zones(), SUMMER).values())) <= 100


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_countries_are_those_that_babel_itself_gives(language):
    names = Locale.parse(language).territories
    assert all(each.countries[0] == names[each.code] for each in places(language) if each.code)


def test_the_first_guess_follows_the_admins_language():
    guesses = {
        "de": "Europe/Berlin",
        "en-GB": "Europe/London",
        "en-US": "America/New_York",
        "pt-BR": "America/Sao_Paulo",
        "hi": "Asia/Kolkata",
        "ja": "Asia/Tokyo",
        "es-419": "UTC",
    }
    assert {locale: likely_zone(locale) for locale in guesses} == guesses
