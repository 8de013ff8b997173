"""Reads a length of time as members type it, in any of the bot's languages."""

import re
from datetime import timedelta

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
UNITS = {
    name: length
    for length, names in {
        MINUTE: "m mn min mins minute minutes minuten minuto minutos",
        HOUR: "h hr hrs hour hours std stunde stunden hora horas heure heures",
        timedelta(days=1): "d day days t tag tage tagen día días dia dias j jour jours",
        timedelta(weeks=1): "w wk week weeks woche wochen sem semana semanas semaine semaines",
    }.items()
    for name in names.split()
}
FILLER = re.compile(r"\b(in|en|dans|em|and|und|y|et|e)\b|,\s|\.(?!\d)")
ONE = re.compile(r"\b(an?|one|eine?[mnr]?|un[ae]?|uma?)\b")
PART = re.compile(r"(\d{1,5}(?:[.,]\d\d?)?)(?!\d)\s*([^\W\d]*)\s*")


def read_duration(typed: str) -> timedelta | None:
    """Read `90m`, `1h30`, `1.5 hours` or `a week`. A bare whole number is minutes."""
    words = ONE.sub("1", FILLER.sub(" ", typed.lower())).strip()
    if not words or PART.sub("", words):
        return None
    total, larger = timedelta(), None
    for number, name in PART.findall(words):
        # With no unit, 20.30 is a time of day or a date.
        bare_minutes = not name and number.isdecimal() and larger in (None, HOUR)
        unit = MINUTE if bare_minutes else UNITS.get(name)
        if unit is None or (larger and unit >= larger):
            return None
        total, larger = total + float(number.replace(",", ".")) * unit, unit
    return total
