"""What the pictures share: their width, colours and font, smooth lines, and players' names."""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

BACKGROUND, PANEL, GRID, INK, FAINT = "#1e1f22", "#2b2d31", "#4e5058", "#f2f3f5", "#a3a9b2"
BLUE, GOLD = "#4aa3f0", "#f2b632"

# A phone shows a picture about 270 px wide, so these letters come out at 12 and 10 px.
WIDTH, MARGIN = 720, 18
LARGE, SMALL = 32, 27

FONT = Path(__file__).parent / "font" / "DejaVuSans.ttf"
NO_LETTER = "\uffff"  # no font has it, so it is drawn as the font's empty box
OVERSAMPLING = 2

Point = tuple[float, float]


def blank(height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (WIDTH, height), BACKGROUND)
    return image, ImageDraw.Draw(image)


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    # Only some hosts have the libraries for shaping, and a picture should be the same on all.
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)


def stroke(image: Image.Image, lines: Iterable[Sequence[Point]], colour: str, width: int) -> None:
    """Draw lines with smooth edges, which Pillow's own lack."""
    mask = Image.new("L", (image.width * OVERSAMPLING, image.height * OVERSAMPLING))
    draw = ImageDraw.Draw(mask)
    for line in lines:
        points = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in line]
        draw.line(points, 255, width * OVERSAMPLING)
        for point in points:
            draw.circle(point, width * OVERSAMPLING / 2 - 1, 255)
    image.paste(colour, mask=mask.reduce(OVERSAMPLING))


def can_write(name: str, width: int) -> bool:
    """Whether a name can be drawn whole, properly and legibly in this width."""
    letters = _composed(name)
    return all(map(_drawable, letters)) and font(SMALL).getlength(letters) <= width


def stand_in(index: int) -> str:
    """What a picture shows for a name that it cannot write. Its message must explain it."""
    return f"#{index + 1}"


def label(index: int, name: str, width: int) -> tuple[str, ImageFont.FreeTypeFont]:
    """A player's whole name or else their number, and the font in which it fits."""
    letters = _composed(name) if can_write(name, width) else stand_in(index)
    return letters, font(LARGE if font(LARGE).getlength(letters) <= width else SMALL)


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()


def _composed(name: str) -> str:
    """With decorative letters as the plain ones that they stand for, which the font has."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


@lru_cache(maxsize=1024)
def _drawable(letter: str) -> bool:
    return (
        letter.isprintable()
        and not unicodedata.category(letter).startswith("M")  # a mark needs shaping
        and unicodedata.bidirectional(letter) not in ("R", "AL", "AN")
        and unicodedata.east_asian_width(letter) != "W"  # the font's few emoji are outlines
        and _shape(letter) != _shape(NO_LETTER)
    )


def _shape(letter: str) -> bytes:
    image = Image.new("L", (SMALL, 2 * SMALL))
    ImageDraw.Draw(image).text((0, 0), letter, 255, font(SMALL))
    return image.tobytes()
