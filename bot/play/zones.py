"""Finds a time zone from what an admin types."""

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


@cache
def all_zones() -> dict[str, str]:
    """By folded name. The list is the tzdata package's, so every host offers the same."""
    names = files("tzdata").joinpath("zones").read_text("utf-8").split()
    return {_fold(name): name for name in sorted(names) if name != "Factory"}


def zones_like(typed: str) -> list[str]:
    """The zones whose names hold this text, those of a city that starts with it first."""
    wanted = _fold(typed)
    if not wanted:
        return list(COMMON)
    found = [name for folded, name in all_zones().items() if wanted in folded]
    return sorted(found, key=lambda name: (not _city(name).startswith(wanted), name not in COMMON))


def zone_named(typed: str) -> str:
    """The zone with this name in any case, or the only one with this city."""
    wanted, zones = _fold(typed), all_zones()
    if wanted in zones:
        return zones[wanted]
    # Etc/GMT+2 is two hours behind, so whoever types GMT+2 does not mean it.
    cities = [name for name in zones.values() if _city(name) == wanted and "Etc/" not in name]
    if len(cities) != 1:
        raise Refusal(Reason.UNKNOWN_ZONE)
    return cities[0]


def _fold(name: str) -> str:
    return "_".join(name.casefold().split())


def _city(name: str) -> str:
    return _fold(name.rpartition("/")[2])
