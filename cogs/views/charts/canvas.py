"""What the pictures share: colours, a font, and names that the font can draw."""

import io
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageFont

BACKGROUND, PANEL, INK, FAINT = "#1e1f22", "#2b2d31", "#f2f3f5", "#949ba4"
BLUE, GOLD = "#4aa3f0", "#f2b632"


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's own font, found without the second that importing it takes."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return ImageFont.truetype(
        Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size
    )


def label(number: int, name: str, most: int = 16) -> str:
    """The number identifies a player whose name the font lacks. The text has the whole name."""
    letters = " ".join("".join(filter(_drawable, name)).split())
    return f"{number} {letters if len(letters) <= most else letters[: most - 1] + '…'}".strip()


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()


def _drawable(letter: str) -> bool:
    # Latin, Greek and Cyrillic: the scripts that the font has and that need no shaping.
    return letter.isprintable() and (ord(letter) < 0x250 or 0x386 <= ord(letter) < 0x500)
