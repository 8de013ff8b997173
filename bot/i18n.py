"""gettext, in the language of whoever is being answered."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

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
    name = Locale.parse(code).display_name or code
    return name[0].upper() + name[1:]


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
    written = f"{number:{'+' if signed else ''}z.{digits}f}"
    return written.replace(".", get_decimal_symbol(language.get())) if digits else written


def percent(share: float, digits: int = 0, *, signed: bool = False) -> str:
    return _("{number}%").format(number=decimal(100 * share, digits, signed=signed))
