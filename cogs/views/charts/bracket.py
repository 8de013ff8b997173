"""A tournament's bracket as a picture. Call it off the event loop."""

from PIL import Image, ImageDraw

from bot.play.tournament import FINAL, Tournament
from cogs.views import words
from cogs.views.charts import canvas

BOX, GAP, ROW, MARGIN = 190, 26, 44, 14


def bracket_chart(tournament: Tournament) -> bytes:
    """Node n holds the winner of bout n, and the nodes past the last bout hold the draw."""
    bouts = tournament.bracket()
    size = len(bouts) + 1
    columns = size.bit_length()
    width = columns * (BOX + GAP) - GAP + 2 * MARGIN
    image = Image.new("RGB", (width, size * ROW + 2 * MARGIN), canvas.BACKGROUND)
    draw = ImageDraw.Draw(image)

    def left_middle(node: int) -> tuple[float, float]:
        in_column = 1 << node.bit_length() - 1
        x = MARGIN + (columns - node.bit_length()) * (BOX + GAP)
        return x, MARGIN + (node - in_column + 0.5) * size * ROW / in_column

    def box(node: int, slot: int | None, colour: str) -> None:
        x, y = left_middle(node)
        draw.rounded_rectangle((x, y - 18, x + BOX, y + 18), 8, canvas.PANEL)
        if slot is not None:
            name, most = words.plain_name(tournament.entrants[slot]), 16
            while canvas.font(22).getlength(canvas.label(slot + 1, name, most)) > BOX - 16:
                most -= 1
            draw.text((x + 8, y), canvas.label(slot + 1, name, most), colour, canvas.font(22), "lm")

    for bout in bouts.values():
        to_x, to_y = left_middle(bout.number)
        for node, slot in enumerate(bout.sides, 2 * bout.number):
            x, y = left_middle(node)
            bend = to_x - GAP / 2
            draw.line([(x + BOX, y), (bend, y), (bend, to_y), (to_x, to_y)], canvas.FAINT, 2)
            box(node, slot, canvas.FAINT if bout.decided and slot != bout.winner else canvas.INK)
    box(FINAL, bouts[FINAL].winner, canvas.GOLD)
    return canvas.png(image)
