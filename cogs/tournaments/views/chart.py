"""A tournament's bracket as a tree. Call it off the event loop.

Node n of the tree holds the winner of bout n, who came from node 2n or 2n + 1. A phone has room
for three columns of names. So a tree of more than eight has its players down both edges, and
only lines between them.
"""

from collections import Counter
from typing import NamedTuple

from PIL import ImageDraw

from bot.i18n import _
from bot.tournaments.tournament import FINAL, Bout, Tournament
from cogs.ui import canvas
from cogs.ui.canvas import MARGIN, WIDTH
from cogs.ui.names import looks, plain_name, shortened, told_apart

NAMED = 8  # the most players in a tree that names each round's winners
BOX, PADDING, LINE = 208, 10, 4
OUT = "#80848e"


class Node(NamedTuple):
    """From left to right at a height. One with no name is a point."""

    left: float
    right: float
    y: float


def bracket_chart(tournament: Tournament) -> bytes:
    bouts, labels = tournament.bracket(), _labels(tournament)
    players = _players_shown(bouts)
    rows, pitch = {4: (4, 60), 8: (8, 50), 16: (8, 50), 32: (16, 36)}[players]
    image, draw = canvas.blank(rows * pitch + 2 * MARGIN)
    place = _in_columns if players <= NAMED else _from_both_edges
    nodes = {number: place(number, players, rows * pitch) for number in range(FINAL, 2 * players)}
    champion = bouts[FINAL].winner

    def colour(number: int) -> str:
        """Of the way from a node to the next, which is lit once its player has gone it."""
        bout = bouts[number // 2]
        if bout.winner is None or bout.winner != bout.sides[number % 2]:
            return canvas.GRID
        return canvas.GOLD if bout.winner == champion else canvas.INK

    for number in sorted(range(FINAL + 1, 2 * players), key=lambda n: colour(n) != canvas.GRID):
        draw.line(_way(nodes[number], nodes[number // 2]), colour(number), LINE, "curve")
    out = {s for bout in bouts.values() if bout.decided for s in bout.sides if s != bout.winner}
    for number, node in nodes.items():
        if number == FINAL:
            won = "" if champion is None else labels[champion]
            _crown(draw, node, pitch, won, still_open=not bouts[FINAL].decided)
        elif node.left != node.right:
            bout = bouts[number // 2]
            slot = bout.sides[number % 2]
            if slot is None:
                _box(draw, node, pitch, "–" if bout.decided else "", OUT)
            else:
                beaten = slot in out if players > NAMED else bout.decided and slot != bout.winner
                ink = canvas.GOLD if slot == champion else OUT if beaten else canvas.INK
                _box(draw, node, pitch, labels[slot], ink)
    return canvas.png(image)


def numbered(tournament: Tournament) -> list[int]:
    """The slots of those whom the picture shows by number."""
    bouts, labels = tournament.bracket(), _labels(tournament)
    players = _players_shown(bouts)
    shown = (slot for number in range(players // 2, players) for slot in bouts[number].sides)
    return sorted(s for s in shown if s is not None and labels[s] == canvas.stand_in(s))


def _labels(tournament: Tournament) -> list[str]:
    """By slot: as much of each name as fits, or a number where that would not say who it is."""
    room, labels = BOX - 2 * PADDING, []
    for slot, player in enumerate(told_apart(tournament.entrants)):
        cuts = (plain_name(shortened(player, most)) for most in (64, *range(16, 7, -1)))
        name = next((cut for cut in cuts if canvas.can_write(cut, room)), plain_name(player))
        labels.append(canvas.label(slot, name, room)[0])
    seen = Counter(map(looks, labels))
    return [
        label if seen[looks(label)] == 1 else canvas.stand_in(slot)
        for slot, label in enumerate(labels)
    ]


def _players_shown(bouts: dict[int, Bout]) -> int:
    """The places in the earliest round that is still open, or in the last three rounds."""
    earliest = max((bout.number for bout in bouts.values() if not bout.decided), default=FINAL)
    return max(1 << earliest.bit_length(), min(NAMED, len(bouts) + 1))


def _in_columns(number: int, players: int, height: int) -> Node:
    """The champion of eight stands between the finalists, in their column."""
    in_round = 1 << number.bit_length() - 1
    column = min(players.bit_length() - number.bit_length(), 2)
    left = MARGIN + column * (WIDTH - 2 * MARGIN - BOX) / 2
    return Node(left, left + BOX, MARGIN + (number - in_round + 0.5) * height / in_round)


def _from_both_edges(number: int, players: int, height: int) -> Node:
    if number == FINAL:
        return Node(WIDTH / 2, WIDTH / 2, MARGIN + height / 2)
    in_half = 1 << number.bit_length() - 2
    on_right, place = divmod(number - 2 * in_half, in_half)
    wins, rounds = players.bit_length() - number.bit_length(), players.bit_length() - 1
    inner = MARGIN + BOX + (WIDTH / 2 - MARGIN - BOX) * wins / rounds
    outer, y = inner if wins else MARGIN, MARGIN + (place + 0.5) * height / in_half
    return Node(WIDTH - inner, WIDTH - outer, y) if on_right else Node(outer, inner, y)


def _way(start: Node, end: Node) -> list[canvas.Point]:
    if start.left == end.left:
        middle = (start.left + start.right) / 2
        return [(middle, start.y), (middle, end.y)]
    x, to_x = (start.right, end.left) if start.left < end.left else (start.left, end.right)
    bend = to_x if end.left == end.right else (x + to_x) / 2
    return [(x, start.y), (bend, start.y), (bend, end.y), (to_x, end.y)]


def _box(draw: ImageDraw.ImageDraw, node: Node, pitch: int, label: str, ink: str) -> None:
    half = min(pitch / 2 - 2, 22)
    draw.rounded_rectangle((node.left, node.y - half, node.right, node.y + half), 8, canvas.PANEL)
    draw.text((node.left + PADDING, node.y), label, ink, canvas.font(canvas.SMALL), "lm")


def _crown(
    draw: ImageDraw.ImageDraw, node: Node, pitch: int, champion: str, still_open: bool
) -> None:
    """The root of the tree, which is filled with gold once it has been won."""
    centre = (node.left + node.right) / 2, node.y
    if node.left == node.right:
        draw.circle(centre, 22, canvas.PANEL, canvas.GOLD, 3)
        draw.text(centre, "★", canvas.GOLD, canvas.font(canvas.SMALL), "mm")
        return
    edges = node.left, node.y - pitch * 0.6, node.right, node.y + pitch * 0.6
    draw.rounded_rectangle(edges, 12, canvas.GOLD if champion else canvas.PANEL, canvas.GOLD, 3)
    label = champion or (_("Champion") if still_open else "–")
    draw.text(
        centre, label, canvas.BACKGROUND if champion else OUT, canvas.font(canvas.SMALL), "mm"
    )
