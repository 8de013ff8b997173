"""Dice as emoji, and as numbers for those who cannot see the emoji."""

from collections.abc import Mapping

from bot.i18n import _
from bot.rules import Faces, Turn
from bot.rules.turn import DICE, SLOTS, lay

Emoji = Mapping[str, str]


def roll_line(emoji: Emoji, faces: Faces) -> str:
    """Set-aside dice first and in bold, then the free ones."""
    _faces, held, free, _cargo = lay(faces)
    pictures = [emoji[f"held{face}"] for face in SLOTS[:held]]
    pictures += [emoji[f"die{face}"] for face in free]
    aside = f"**{numbers(SLOTS[:held])}** " if held else ""
    return f"{''.join(pictures)} {aside}{numbers(free)}"


def ending_line(emoji: Emoji, turn: Turn) -> str:
    return f"{roll_line(emoji, turn.rolls[-1])} → {score_words(turn)}"


def roll_by_roll(emoji: Emoji, turn: Turn) -> list[str]:
    lines = [
        roll_line(emoji, faces) + (" → " + _("rerolls") if lay(faces).cargo else "")
        for faces in turn.rolls[:-1]
    ]
    return [*lines, ending_line(emoji, turn)]


def score_words(turn: Turn) -> str:
    return _("cargo **{cargo}**").format(cargo=turn.cargo) if turn.cargo else _("no cargo")


def tray(emoji: Emoji, turn: Turn) -> str:
    """The three slots, then the free dice."""
    slots = (
        emoji[f"held{face}" if slot < turn.held else f"slot{face}"]
        for slot, face in enumerate(SLOTS)
    )
    free = (emoji[f"die{face}"] for face in turn.free or (0,) * DICE)
    return f"{''.join(slots)} {''.join(free)}"


def numbers(faces: Faces) -> str:
    return " ".join(map(str, faces))
