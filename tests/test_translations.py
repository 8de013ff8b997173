import re
from collections import Counter

import pytest

from bot.i18n import LANGUAGES, closest_language, ngettext, speaking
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
        forms = [ngettext("**{n}** win", "**{n}** wins", n) for n in range(3)]
    assert [n for n in range(3) if forms[n] != forms[2]] == singular
