"""A member's dice and scores beside what fair dice give. Call it off the event loop."""

from collections.abc import Sequence

from PIL import ImageDraw

from bot.i18n import _
from bot.rules.turn import CARGOES, FACES
from bot.solver.strategy import score_chances
from cogs.ui import canvas
from cogs.ui.canvas import MARGIN, SMALL, WIDTH
from data.records import Figures

PANEL = 228


def dice_chart(figures: Figures) -> bytes:
    image, draw = canvas.blank(2 * PANEL)
    scores, fair = (0, *CARGOES), score_chances()
    _bars(draw, 0, _("Faces rolled"), FACES, figures.faces, [1 / len(FACES)] * len(FACES))
    counts = [figures.scores[score] for score in scores]
    _bars(draw, PANEL, _("Turn scores"), scores, counts, [fair[score] for score in scores])
    draw.text((WIDTH - MARGIN, 10), "▬ " + _("fair dice"), canvas.GOLD, canvas.font(SMALL), "ra")
    return canvas.png(image)


def _bars(
    draw: ImageDraw.ImageDraw,
    top: int,
    title: str,
    labels: Sequence[int],
    counts: Sequence[int],
    fair: Sequence[float],
) -> None:
    shares = [count / max(1, sum(counts)) for count in counts]
    floor, step = top + PANEL - 44, (WIDTH - 2 * MARGIN) / len(labels)
    scale = (PANEL - 98) / max(*shares, *fair)
    draw.text((MARGIN, top + 10), title, canvas.INK, canvas.font(SMALL))
    for index, (label, share, expected) in enumerate(zip(labels, shares, fair, strict=True)):
        left, right = MARGIN + index * step, MARGIN + (index + 1) * step
        draw.rectangle((left + 8, floor - share * scale, right - 8, floor), canvas.BLUE)
        level = floor - expected * scale
        draw.line((left + 3, level, right - 3, level), canvas.GOLD, 5)
        draw.text(
            ((left + right) / 2, floor + 6), str(label), canvas.FAINT, canvas.font(SMALL), "ma"
        )
