"""The city and the country of each time zone, from the data of tzdata and Babel."""

import json
import pickle
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from bot.i18n import ENGLISH, LANGUAGES

# Whoever types EST or MST means a place with summer time, and these zones have none.
NOT_OFFERED = ("EST", "MST", "Factory")


class Place(NamedTuple):
    """Each of its names is in one language first, and then in English."""

    zone: str
    code: str  # of its country, or empty for a zone's former name
    cities: tuple[str, ...]
    countries: tuple[str, ...]


@cache
def all_zones() -> frozenset[str]:
    """The list is the tzdata package's, so every host offers the same."""
    return frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split()) - {*NOT_OFFERED}


def read_names() -> None:
    """Call it early in a start, which then reuses the 3 MB that reading them takes for a moment."""
    _codes()
    for language in LANGUAGES:
        _names(language)


def places(language: str) -> list[Place]:
    codes = {zone: code for code, zone in _table("zone.tab")}
    former = sorted(z for z in all_zones() - {*codes} if "/" in z and not z.startswith("Etc/"))
    names = [json.loads(_names(each)) for each in (language, ENGLISH)]
    found = []
    for zone in (*codes, *former):
        code, city = codes.get(zone, ""), zone.rpartition("/")[2].replace("_", " ")
        cities = (*(each.get(zone, city) for each in names), city)
        found.append(Place(zone, code, cities, tuple(each[code] for each in names if code in each)))
    return found


def largest_cities() -> list[str]:
    """For each way in which clocks are set today, the zone in which the most people live."""
    return [zone for _code, zone in _table("zonenow.tab")]


def country_code(short: str) -> str:
    """The one that a short form stands for, such as GB for UK, or US for USA."""
    return str(json.loads(_codes())["short"].get(short.upper(), short.upper()))


def country_speaking(locale: str) -> str:
    """The code of the country that a Discord locale names, or in which most of its speakers are."""
    language, _, region = locale.partition("-")
    return region or str(json.loads(_codes())["home"].get(language, ""))


def _table(name: str) -> Iterator[tuple[str, str]]:
    for line in files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines():
        if not line.startswith("#"):
            code, _position, zone, *_remarks = line.split("\t")
            yield code, zone


@cache
def _names(language: str) -> str:
    """Countries by code and cities by zone."""
    names: dict[str, str] = {}
    for locale in dict.fromkeys((language.partition("_")[0], language)):
        data = _babel("locale-data", f"{locale}.dat")
        names |= data["territories"]
        names |= {zone: each["city"] for zone, each in data["time_zones"].items() if "city" in each}
    return json.dumps(names)


@cache
def _codes() -> str:
    data = _babel("global.dat")
    aliases, likely = data["territory_aliases"].items(), data["likely_subtags"].items()
    short = {alias: codes[0] for alias, codes in aliases if len(codes) == 1 and alias.isalpha()}
    home = {language: full.rpartition("_")[2] for language, full in likely if len(language) == 2}
    return json.dumps({"short": short, "home": home})


def _babel(*path: str) -> Any:
    """One of Babel's files. Its own loader would keep each for good, at 1 to 3 MB.

    Callers keep their part as one string of JSON, as small objects would hold on to the file's
    memory, among which they lie.
    """
    with files("babel").joinpath("/".join(path)).open("rb") as file:
        return pickle.load(file)
