"""The chance to win, roll by roll. Call it off the event loop."""

from collections.abc import Mapping
from itertools import groupby

from PIL import ImageDraw

from bot.i18n import _, percent
from bot.solver.review import Review
from cogs.ui import canvas
from cogs.ui.canvas import MARGIN, SMALL, WIDTH

HEIGHT, LEFT, RIGHT, BOTTOM = 300, 124, WIDTH - MARGIN, 248
LINE, SWATCH, NAME_WIDTH = 40, 44, 290


def chance_chart(review: Review, names: Mapping[int, str], winner: int) -> bytes:
    """Draw one or two seats by name. In a group, the others are thin grey lines."""
    image, draw = canvas.blank(HEIGHT)
    colours = {seat: canvas.GOLD if seat == winner else canvas.BLUE for seat in names}
    top = _legend(draw, names, colours)
    step = (RIGHT - LEFT) / (len(review.curve) - 1)

    def level(chance: float) -> float:
        return BOTTOM - chance * (BOTTOM - top)

    def line(seat: int) -> list[canvas.Point]:
        return [(LEFT + n * step, level(each[seat])) for n, (_n, each) in enumerate(review.curve)]

    _rounds(draw, [number for number, _chances in review.curve[1:]], top, step)
    for chance in (0, 0.5, 1):
        y = level(chance)
        draw.line((LEFT, y, RIGHT, y), canvas.GRID, 2)
        draw.text((LEFT - 12, y), percent(chance), canvas.FAINT, canvas.font(SMALL), "rm")
    seats = range(len(review.splits))
    if len(seats) > 2:  # in a duel, the other line is only this one upside down
        canvas.stroke(image, (line(seat) for seat in seats if seat not in names), canvas.FAINT, 2)
    for seat, colour in colours.items():
        canvas.stroke(image, [line(seat)], colour, 6)
    return canvas.png(image)


def _legend(draw: ImageDraw.ImageDraw, names: Mapping[int, str], colours: dict[int, str]) -> int:
    """Draw the title and the names, and return the height at which the plot can start."""
    x, y = MARGIN, 30
    draw.text((x, y), _("Chance to win"), canvas.FAINT, canvas.font(SMALL), "lm")
    if len(names) == 1:
        x = WIDTH // 2
    else:
        y += LINE
    for seat, name in names.items():
        letters, font = canvas.label(seat, name, NAME_WIDTH)
        draw.line((x, y, x + SWATCH - 10, y), colours[seat], 6)
        draw.text((x + SWATCH, y), letters, canvas.INK, font, "lm")
        x = WIDTH // 2
    return y + LINE


def _rounds(draw: ImageDraw.ImageDraw, by_roll: list[int], top: int, step: float) -> None:
    """Shade every other round, and number as many as there is room for."""
    font, y = canvas.font(SMALL), HEIGHT - 22
    draw.text((MARGIN, y), _("Round"), canvas.FAINT, font, "lm")
    left, taken = float(LEFT), MARGIN + font.getlength(_("Round"))
    for number, rolls in groupby(by_roll):
        right = left + step * len(list(rolls))
        if number % 2:
            draw.rectangle((left, top, right, BOTTOM), canvas.PANEL)
        middle, half = (left + right) / 2, font.getlength(str(number)) / 2
        if middle - half > taken + MARGIN:
            draw.text((middle, y), str(number), canvas.FAINT, font, "mm")
            taken = middle + half
        left = right
