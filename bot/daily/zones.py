"""Finds a time zone from what an admin types, in their language or in English."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from enum import IntEnum
from itertools import islice
from zoneinfo import ZoneInfo

from bot.daily.places import (
    Place,
    all_zones,
    country_code,
    country_speaking,
    largest_cities,
    places,
)
from bot.i18n import _, language
from bot.rules import Reason, Refusal
from data.records import DAY

COMMON = (
    "UTC",
    "America/Los_Angeles",
    "America/Chicago",
    "America/Mexico_City",
    "America/New_York",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Europe/Madrid",
    "Europe/Paris",
    "Asia/Kolkata",
    "Asia/Singapore",
    "Asia/Tokyo",
    "Australia/Sydney",
)
MOST = 25  # suggestions, which is all that Discord lists
OFFSET = re.compile(r"(?:utc|gmt)?([-+−–])([0-9]{1,2})(?:[:.,h]?([0-5][0-9])|([.,]5)|h)?")
FIXED = re.compile(r"Etc/GMT[-+][1-9][0-9]?")


class Fit(IntEnum):
    """How well some text names a place, from the best."""

    WHOLE = 0
    CODE = 1
    START = 2
    PART = 3


def zones_like(typed: str, now: int) -> list[str]:
    """The zones that a country, a city, an offset or a part of a name may mean, the best first."""
    if not _fold(typed):
        return list(COMMON)
    if (offset := _offset_in(typed)) is not None:
        return _at_offset(offset, now)
    found = list(islice(_fitting(typed, now), MOST))
    whole = [zone for fit, zone in found if fit is Fit.WHOLE]
    return whole or list(dict.fromkeys([*_spelled(typed), *(zone for _fit, zone in found)]))[:MOST]


def zone_named(typed: str, now: int) -> str:
    """The one zone that some text means. An offset means that offset all year."""
    if "·" in typed:  # Discord can send a suggestion's label in place of its value
        typed = typed.split("·")[1]
    found = zones_like(typed, now) if _fold(typed) else []
    if _offset_in(typed) is not None:
        meant = [zone for zone in found if len(set(_clock(zone, now))) == 1][:1] or found
    else:  # a code is only ever suggested, as whoever types LA or EST means no Laos or Estonia
        meant = [zone for fit, zone in _fitting(typed, now) if fit is Fit.WHOLE]
    if len({_clock(zone, now) for zone in meant}) != 1:
        meant = _spelled(typed)
    if not meant:
        raise Refusal(Reason.SEVERAL_ZONES if found else Reason.UNKNOWN_ZONE)
    return meant[0]


def likely_zone(locale: str) -> str:
    """A first guess from someone's Discord language, or UTC if that says too little."""
    code = country_speaking(locale)
    there = [place.zone for place in places(language.get()) if place.code == code and code]
    return there[0] if len(there) == 1 else next((zone for zone in there if zone in COMMON), "UTC")


def labels(zones: Iterable[str], now: int) -> dict[str, str]:
    """As "20:15 · Berlin, Germany". The present time comes first, as a phone cuts off the end."""
    known = {each.zone: each for each in places(language.get())}

    def label(zone: str) -> str:
        if place := known.get(zone):
            return ", ".join(dict.fromkeys((place.cities[0], *place.countries[:1])))
        return zone_name(zone) + (" · " + _("no summer time") if FIXED.fullmatch(zone) else "")

    return {zone: f"{_time_in(zone, now):%H:%M} · {label(zone)}" for zone in zones}


def zone_name(zone: str) -> str:
    """Etc/GMT-2 is two hours ahead, so it is shown as UTC+2."""
    return f"UTC{-int(zone.removeprefix('Etc/GMT')):+}" if FIXED.fullmatch(zone) else zone


def _spelled(typed: str) -> list[str]:
    wanted = _fold(typed)
    return sorted(zone for zone in all_zones() if _fold(zone) == wanted)[:1]


def _fitting(typed: str, now: int) -> Iterator[tuple[Fit, str]]:
    """The best first. Of a country's zones, one stands for all whose clocks agree."""
    wanted, largest = _fold(typed), largest_cities()
    code = country_code(wanted) if len(wanted) in (2, 3) else None
    found = []
    for place in places(language.get()):
        both = [f"{place.cities[0]} {country}" for country in place.countries]
        as_city = _fit(wanted, place.cities)
        if wanted in map(_fold, (place.zone, *both)):
            as_city = Fit.WHOLE
        elif as_city is None and wanted in _fold(place.zone):
            as_city = Fit.PART
        as_country = Fit.CODE if place.code == code else _fit(wanted, place.countries)
        if as_country is not None and (as_city is None or as_country < as_city):
            found.append((as_country, place, place.code))
        elif as_city is not None:
            found.append((as_city, place, place.cities[-1]))

    def rank(fit: Fit, place: Place) -> tuple[int, ...]:
        return fit, place.zone not in COMMON, not place.code, place.zone not in largest

    seen = set()
    for fit, place, name in sorted(found, key=lambda each: rank(*each[:2])):
        if (key := (name, _clock(place.zone, now))) not in seen:
            seen.add(key)
            yield fit, place.zone


def _fit(wanted: str, names: Iterable[str]) -> Fit | None:
    folded = [_fold(name) for name in set(names)]
    if not wanted:
        return None
    if wanted in folded:
        return Fit.WHOLE
    if any(name.startswith(wanted) for name in folded):
        return Fit.START
    return Fit.PART if any(wanted in name for name in folded) else None


def _offset_in(typed: str) -> timedelta | None:
    if not (written := OFFSET.fullmatch("".join(typed.casefold().split()))):
        return None
    sign, hours, minutes, half = written.groups()
    offset = timedelta(hours=int(hours), minutes=30 if half else int(minutes or 0))
    return offset if sign == "+" else -offset


def _at_offset(offset: timedelta, now: int) -> list[str]:
    """The zone that always has an offset, if there is one, and the places that have it now."""
    fixed = f"Etc/GMT{-offset // timedelta(hours=1):+}" if offset else "UTC"
    zones = dict.fromkeys((fixed, *COMMON, *largest_cities()))
    return [z for z in zones if z in all_zones() and _time_in(z, now).utcoffset() == offset]


def _time_in(zone: str, now: int) -> datetime:
    return datetime.fromtimestamp(now // 1000, ZoneInfo(zone))


def _clock(zone: str, now: int) -> tuple[timedelta | None, ...]:
    """A zone's offsets through the coming year."""
    return tuple(_time_in(zone, now + day * DAY).utcoffset() for day in range(0, 365, 30))


def _fold(name: str) -> str:
    """Without case, accents or punctuation, and with one space between words."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    if not letters.isascii():
        letters = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(re.findall(r"(?:[^\W_]|[+/])+", letters))
