"""Dice as emoji."""

from collections.abc import Mapping

from bot.rules import Faces, Turn
from bot.rules.turn import DICE, SLOTS

Emoji = Mapping[str, str]

UNROLLED = (*(f"slot{face}" for face in SLOTS), "die0", "die0")


def roll_line(emoji: Emoji, faces: Faces) -> str:
    """The dice that are set aside, then the free ones."""
    return latest_roll(emoji, Turn((faces,)))


def latest_roll(emoji: Emoji, turn: Turn, between: str = "") -> str:
    """The same for a turn. A cargo die that stayed is marked, and has not moved."""
    free, stayed = free_dice(turn)
    return between.join(
        [emoji[f"held{face}"] for face in SLOTS[: DICE - len(free)]]
        + [emoji[f"{'stay' if at == stayed else 'die'}{face}"] for at, face in enumerate(free)]
    )


def roll_lines(emoji: Emoji, turn: Turn) -> list[str]:
    """Each roll of a turn."""
    so_far = (turn.rolls[:count] for count in range(1, len(turn.rolls) + 1))
    return [latest_roll(emoji, Turn(rolls, holds=turn.holds)) for rolls in so_far]


def free_dice(turn: Turn) -> tuple[Faces, int | None]:
    """Those of the latest roll as they lie, with the place of any that stayed."""
    hold = dict(turn.holds).get(len(turn.rolls) - 1)
    if hold is None:
        return turn.free, None
    before, _stayed = free_dice(Turn(turn.rolls[:-1], holds=turn.holds))
    stayed = before.index(hold)
    return turn.free[:: -1 if stayed else 1], stayed


def heading(emoji: Emoji, turn: Turn) -> str:
    """A turn's latest roll as a heading, in which Discord enlarges emoji."""
    if turn.rolls:
        return "# " + latest_roll(emoji, turn, " ")
    return "# " + " ".join(emoji[name] for name in UNROLLED)
