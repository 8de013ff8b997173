"""gettext, in the language of whoever is being answered.

The names of languages and months, and the decimal mark, are translated like any other text.
Babel has them all, and its data for five languages takes 8 MB.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
LOCALES = Path(__file__).parent / "locales"
LANGUAGES = (ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po")))

language: ContextVar[str] = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)


@cache
def closest_language(discord_locale: str) -> str:
    code = discord_locale.replace("-", "_")
    return next((each for each in (code, code.partition("_")[0]) if each in LANGUAGES), ENGLISH)


def language_name(code: str) -> str:
    """What a language calls itself, which its catalogue gives in place of "English"."""
    with speaking(code):
        return _("English")


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """Compiled in memory, so that there is no build step and no stale binary."""
    if code == ENGLISH or code not in LANGUAGES:
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (LOCALES / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str) -> str:
    return catalogue(language.get()).gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return catalogue(language.get()).ngettext(one, many, count)


def N_(message: str) -> str:
    """Marks a string that is translated later, where it is shown."""
    return message


def decimal(number: float, digits: int = 1, *, signed: bool = False) -> str:
    whole, _point, fraction = f"{number:{'+' if signed else ''}z.{digits}f}".partition(".")
    return whole if not digits else _("{whole}.{fraction}").format(whole=whole, fraction=fraction)


def percent(share: float, digits: int = 0, *, signed: bool = False) -> str:
    return _("{number}%").format(number=decimal(100 * share, digits, signed=signed))


def chance(share: float, digits: int = 0) -> str:
    """A win chance as a percentage, never rounded so that an open match looks decided."""
    step = 10 ** -(digits + 2)
    if 1e-12 < share < step:
        return "<" + percent(step, digits)
    if 1e-12 < 1 - share < step:
        return ">" + percent(1 - step, digits)
    return percent(share, digits)


def month_and_year(when: date) -> str:
    months = _(
        "January February March April May June July August September October November December"
    )
    return _("{month} {year}").format(month=months.split()[when.month - 1], year=when.year)


def weekdays() -> list[str]:
    return _("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()


def short_month(when: date) -> str:
    return _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[when.month - 1]


def day_and_month(when: date) -> str:
    return _("{month} {day}").format(month=short_month(when), day=when.day)


def full_date(when: date) -> str:
    return _("{date}, {year}").format(date=day_and_month(when), year=when.year)
