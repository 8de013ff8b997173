"""Dice as emoji."""

from collections.abc import Iterator, Mapping

from bot.rules import Faces, Turn
from bot.rules.turn import DICE, SLOTS, lay

Emoji = Mapping[str, str]

UNROLLED = (*(f"slot{face}" for face in SLOTS), "die0", "die0")


def roll_line(emoji: Emoji, faces: Faces) -> str:
    """The dice that are set aside, then the free ones."""
    return roll_lines(emoji, Turn((faces,)))[0]


def roll_lines(emoji: Emoji, turn: Turn, between: str = "") -> list[str]:
    """The same for each roll of a turn. A cargo die that stayed is marked, and has not moved."""
    return [
        between.join(
            [emoji[f"held{face}"] for face in SLOTS[: DICE - len(free)]]
            + [emoji[f"{'stay' if at == stayed else 'die'}{face}"] for at, face in enumerate(free)]
        )
        for free, stayed in free_dice(turn)
    ]


def free_dice(turn: Turn) -> Iterator[tuple[Faces, int | None]]:
    """Those of each roll as they lie, with the place of any that stayed."""
    free: Faces = ()
    holds = dict(turn.holds)
    for number, faces in enumerate(turn.rolls):
        stayed = free.index(holds[number]) if number in holds else None
        free = lay(faces).free[:: -1 if stayed else 1]
        yield free, stayed


def heading(emoji: Emoji, turn: Turn) -> str:
    """A turn's latest roll as a heading, in which Discord enlarges emoji."""
    if turn.rolls:
        return "# " + roll_lines(emoji, turn, " ")[-1]
    return "# " + " ".join(emoji[name] for name in UNROLLED)
