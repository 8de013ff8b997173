"""A tournament's bracket as a picture. Call it off the event loop.

A phone has no room for a tree of more than eight, so an earlier round is drawn as its pairs.
"""

from PIL import ImageDraw

from bot.i18n import _
from bot.tournaments.tournament import FINAL, Bout, Tournament
from cogs.ui import canvas
from cogs.ui.canvas import MARGIN, WIDTH
from cogs.ui.names import plain_name

TREE = 8  # the most players in a tree
ROW, PADDING, GAP = 48, 12, 14
TREE_BOX, PAIR_BOX = 432, 322
OUT = "#80848e"


def bracket_chart(tournament: Tournament) -> bytes:
    bouts = tournament.bracket()
    players = _players_shown(bouts)
    return (_tree if players <= TREE else _pairs)(tournament, bouts, players)


def numbered(tournament: Tournament) -> set[int]:
    """The slots of those whom the picture shows by number."""
    bouts = tournament.bracket()
    players = _players_shown(bouts)
    width = (TREE_BOX if players <= TREE else PAIR_BOX) - 2 * PADDING
    shown = (slot for number in range(players // 2, players) for slot in bouts[number].sides)
    return {
        slot
        for slot in shown
        if slot is not None and not canvas.can_write(plain_name(tournament.entrants[slot]), width)
    }


def _players_shown(bouts: dict[int, Bout]) -> int:
    """The places in the earliest round that is still open, or in the tree once that fits."""
    earliest = max((bout.number for bout in bouts.values() if not bout.decided), default=FINAL)
    return max(1 << earliest.bit_length(), min(TREE, len(bouts) + 1))


def _tree(tournament: Tournament, bouts: dict[int, Bout], players: int) -> bytes:
    """Node n holds the winner of bout n, on a row between the two who played it."""
    image, draw = canvas.blank((2 * players - 1) * ROW + 2 * MARGIN)
    depth = players.bit_length()
    indent = (WIDTH - 2 * MARGIN - TREE_BOX) / (depth - 1)

    def corner(node: int) -> canvas.Point:
        stage = depth - node.bit_length()
        place = node - (1 << node.bit_length() - 1)
        return MARGIN + stage * indent, MARGIN + ((2 * place + 1 << stage) - 1) * ROW

    for number in reversed(range(FINAL, players)):
        _x, to_y = corner(number)
        for node, slot in enumerate(bouts[number].sides, 2 * number):
            x, y = corner(node)
            stem = x + TREE_BOX + indent / 2
            path = [(x + TREE_BOX, y + ROW / 2), (stem, y + ROW / 2), (stem, to_y + ROW / 2)]
            draw.line(path, canvas.FAINT, 3)
            _side(draw, (x, y), TREE_BOX, tournament, bouts[number], slot)
    _box(draw, corner(FINAL), TREE_BOX, canvas.GOLD)
    if (champion := bouts[FINAL].winner) is not None:
        _name(draw, corner(FINAL), TREE_BOX, tournament, champion, canvas.GOLD)
    elif not bouts[FINAL].decided:
        _note(draw, corner(FINAL), _("Champion"))
    return canvas.png(image)


def _pairs(tournament: Tournament, bouts: dict[int, Bout], players: int) -> bytes:
    """One round, two pairs to a row. The winners of a row meet next."""
    pitch = 2 * ROW + GAP
    image, draw = canvas.blank(players // 4 * pitch - GAP + 2 * MARGIN)
    for index, number in enumerate(range(players // 2, players)):
        row, column = divmod(index, 2)
        x, y = (WIDTH - MARGIN - PAIR_BOX if column else MARGIN), MARGIN + row * pitch
        draw.rounded_rectangle((x, y + 2, x + PAIR_BOX, y + 2 * ROW - 2), 8, canvas.PANEL)
        if column:
            draw.line((MARGIN + PAIR_BOX, y + ROW, x, y + ROW), canvas.FAINT, 3)
        for side, slot in enumerate(bouts[number].sides):
            _side(draw, (x, y + side * ROW), PAIR_BOX, tournament, bouts[number], slot)
    return canvas.png(image)


def _side(
    draw: ImageDraw.ImageDraw,
    corner: canvas.Point,
    width: int,
    tournament: Tournament,
    bout: Bout,
    slot: int | None,
) -> None:
    _box(draw, corner, width)
    if slot is not None:
        out = bout.decided and slot != bout.winner
        _name(draw, corner, width, tournament, slot, OUT if out else canvas.INK)
    elif bout.decided:
        _note(draw, corner, _("no opponent"))


def _note(draw: ImageDraw.ImageDraw, corner: canvas.Point, note: str) -> None:
    x, y = corner
    draw.text((x + PADDING, y + ROW / 2), note, OUT, canvas.font(canvas.SMALL), "lm")


def _box(
    draw: ImageDraw.ImageDraw, corner: canvas.Point, width: int, outline: str | None = None
) -> None:
    x, y = corner
    draw.rounded_rectangle((x, y + 2, x + width, y + ROW - 2), 8, canvas.PANEL, outline, 2)


def _name(
    draw: ImageDraw.ImageDraw,
    corner: canvas.Point,
    width: int,
    tournament: Tournament,
    slot: int,
    colour: str,
) -> None:
    x, y = corner
    name = plain_name(tournament.entrants[slot])
    letters, font = canvas.label(slot, name, width - 2 * PADDING)
    draw.text((x + PADDING, y + ROW / 2), letters, colour, font, "lm")
