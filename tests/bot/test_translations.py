import re
from collections import Counter
from datetime import date

import pytest

from bot.i18n import (
    LANGUAGES,
    closest_language,
    decimal,
    full_date,
    language_name,
    month_and_year,
    ngettext,
    speaking,
)
from bot.refusals import WORDS
from bot.rules import Reason
from scripts.strings import read_language, source_strings

STRINGS = [message for message in source_strings() if message.id]


def marks(words):
    """Placeholders, commands and bold, which a translation must carry over."""
    return Counter(re.findall(r"\{[^}]*\}|`[^`]*`|\*\*", words))


def test_every_refusal_has_words():
    assert set(WORDS) == set(Reason)


@pytest.mark.parametrize("code", LANGUAGES[1:])
def test_every_string_is_translated_with_its_placeholders(code):
    catalogue = read_language(code)
    assert {m.id for m in catalogue if m.id} == {m.id for m in STRINGS}
    for message in STRINGS:
        found = catalogue[message.id]
        assert not found.fuzzy, message.id
        source = message.id[0] if message.pluralizable else message.id
        forms = found.string if message.pluralizable else [found.string]
        assert len(forms) == (catalogue.num_plurals if message.pluralizable else 1)
        for form in forms:
            assert form, message.id
            assert marks(form) == marks(source), message.id


@pytest.mark.parametrize(
    ("locale", "code", "singular"),
    [
        ("en-GB", "en", [1]),
        ("de", "de", [1]),
        ("es-419", "es", [1]),
        ("fr", "fr", [0, 1]),
        ("pt-BR", "pt_BR", [0, 1]),
        ("ja", "en", [1]),
    ],
)
def test_locales_and_their_plurals(locale, code, singular):
    assert closest_language(locale) == code
    with speaking(code):
        forms = [ngettext("{n} win", "{n} wins", n) for n in range(3)]
    assert [n for n in range(3) if forms[n] != forms[2]] == singular


def test_names_dates_and_decimals():
    last_day = date(2026, 12, 31)
    written = []
    for code in LANGUAGES:
        with speaking(code):
            dates = f"{month_and_year(last_day)}, {full_date(last_day)}"
            written.append(f"{language_name(code)}: {dates}, {decimal(-1.25, 2)}")
    assert written == [
        "English: December 2026, Dec 31, 2026, -1.25",
        "Deutsch: Dezember 2026, 31. Dez. 2026, -1,25",
        "Español: diciembre de 2026, 31 dic 2026, -1,25",
        "Français: décembre 2026, 31 déc. 2026, -1,25",
        "Português (Brasil): dezembro de 2026, 31 de dez. de 2026, -1,25",
    ]
