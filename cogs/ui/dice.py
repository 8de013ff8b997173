"""Dice as emoji, and what they came to in words."""

from collections.abc import Mapping

from bot.i18n import N_, _
from bot.rules import Faces, PlayedTurn, Turn
from bot.rules.turn import SLOTS, lay

Emoji = Mapping[str, str]

LACKING = (N_("no ship, **0**"), N_("no captain, **0**"), N_("no crew, **0**"))
UNROLLED = (*(f"slot{face}" for face in SLOTS), "die0", "die0")


def roll_line(emoji: Emoji, faces: Faces, between: str = "") -> str:
    """The dice that are set aside, then the free ones."""
    _faces, held, free, _cargo = lay(faces)
    pictures = [emoji[f"held{face}"] for face in SLOTS[:held]]
    return between.join(pictures + [emoji[f"die{face}"] for face in free])


def in_hand(emoji: Emoji, turn: Turn) -> str:
    """The mover's dice as a heading, in which Discord enlarges them."""
    if turn.rolls:
        return "# " + roll_line(emoji, turn.rolls[-1], " ")
    return "# " + " ".join(emoji[name] for name in UNROLLED)


def earlier_rolls(emoji: Emoji, turn: Turn) -> str | None:
    """Every roll but the latest, on one line."""
    return " ".join(f"{roll_line(emoji, faces)} ›" for faces in turn.rolls[:-1]) or None


def in_one_press(turn: Turn) -> bool:
    """Whether Quick roll could have made every roll so far, so that none has been shown."""
    return not (turn.kept or any(lay(faces).cargo for faces in turn.rolls[:-1]))


def turn_line(emoji: Emoji, played: PlayedTurn, name: str | None) -> str:
    """How a turn ended. The dice come first, so that several turns line up."""
    turn = played.turn
    came_to = (
        _("cargo **{cargo}**").format(cargo=turn.cargo) if turn.cargo else _(LACKING[turn.held])
    )
    who = f"{name}: " if name else ""
    return f"{roll_line(emoji, turn.rolls[-1])} {who}{came_to}" + " ⏰" * played.by_clock
