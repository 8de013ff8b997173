"""The rules of Ship, Captain, Crew: pure, and on the standard library alone."""

from bot.rules.events import Begin, Event, Forfeit, Hint, Keep, Roll
from bot.rules.formats import MAX_PLAYERS, Format, Rules
from bot.rules.match import Match, PlayedTurn, Round, replay, steps
from bot.rules.refusals import Reason, Refusal
from bot.rules.turn import KEEP, REROLL, Choice, Faces, Turn

__all__ = [
    "KEEP",
    "MAX_PLAYERS",
    "REROLL",
    "Begin",
    "Choice",
    "Event",
    "Faces",
    "Forfeit",
    "Format",
    "Hint",
    "Keep",
    "Match",
    "PlayedTurn",
    "Reason",
    "Refusal",
    "Roll",
    "Round",
    "Rules",
    "Turn",
    "replay",
    "steps",
]
