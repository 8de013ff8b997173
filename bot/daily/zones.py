"""Finds a time zone from what an admin types."""

import unicodedata
from functools import cache
from importlib.resources import files

from bot.rules import Reason, Refusal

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
# Whoever types EST or MST means a place with summer time, and these zones have none.
NOT_OFFERED = ("EST", "MST", "Factory")


@cache
def all_zones() -> dict[str, str]:
    """By folded name. The list is the tzdata package's, so every host offers the same."""
    names = files("tzdata").joinpath("zones").read_text("utf-8").split()
    return {_fold(name): name for name in sorted(names) if name not in NOT_OFFERED}


def zones_like(typed: str) -> list[str]:
    """The zones whose names hold this text, those of a city that starts with it first."""
    wanted = _fold(typed)
    if not wanted:
        return list(COMMON)
    found = [name for name in _places() if wanted in _fold(name)]
    return sorted(found, key=lambda name: (not _city(name).startswith(wanted), name not in COMMON))


def zone_named(typed: str) -> str:
    """The zone with this name in any case, or the one with this city."""
    wanted, zones = _fold(typed), all_zones()
    if wanted in zones:
        return zones[wanted]
    cities = [name for name in _places() if _city(name) == wanted]
    # Some cities have an old name and a new one for the same rules.
    if len({files("tzdata.zoneinfo").joinpath(name).read_bytes() for name in cities}) != 1:
        raise Refusal(Reason.UNKNOWN_ZONE)
    return cities[0]


def _places() -> list[str]:
    # Etc/GMT+2 is two hours behind, so whoever types GMT+2 does not mean it.
    return [name for name in all_zones().values() if not name.startswith("Etc/")]


def _fold(name: str) -> str:
    """Without case or accents, and with one sign between words."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return "_".join(plain.replace("-", " ").split())


def _city(name: str) -> str:
    return _fold(name.rpartition("/")[2])
