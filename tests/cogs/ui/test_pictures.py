import unicodedata

import pytest

from cogs.ui import canvas


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("name", ["Nguyễn Huệ", "Дмитрий", "Ἀθηνᾶ", "Łukasz $5", "ნინო", "★ Ben"])
def test_a_name_that_the_font_has_is_drawn_whole(name, form):
    assert canvas.label(2, unicodedata.normalize(form, name), 300)[0] == name


@pytest.mark.parametrize(
    "name", ["山田太郎", "민준", "Ben 😀", "Ben ❤️", "محمد", "שרה", "अनु", "ไทย", "W" * 32]
)
def test_any_other_name_is_a_number(name):
    assert canvas.label(2, name, 300)[0] == "#3"


@pytest.mark.parametrize("name", ["𝐒𝐤𝐲", "𝓢𝓴𝔂", "Ｓｋｙ", "Ⓢⓚⓨ"])
def test_decorative_letters_are_drawn_as_plain_ones(name):
    assert canvas.label(2, name, 300)[0] == "Sky"


def test_a_long_name_shrinks_to_fit():
    letters, font = canvas.label(0, "Maximiliane Schmidt", 300)
    assert letters == "Maximiliane Schmidt"
    assert font.getlength(letters) <= 300 < canvas.font(canvas.LARGE).getlength(letters)
