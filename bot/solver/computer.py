"""The computer's three levels. They differ in decisions only, and none sees coming dice."""

from enum import StrEnum

from bot.rules import KEEP, Choice, Match
from bot.solver.coach import advise, averages


class Level(StrEnum):
    DECKHAND = "deckhand"
    MATE = "mate"
    CAPTAIN = "captain"

    def choose(self, match: Match) -> Choice:
        match self:
            case Level.DECKHAND:
                return KEEP
            case Level.MATE:
                points = averages(match.turn, match.rules.house_rule)
                # Rounded, so that an exact toss-up is kept and not left to float noise.
                return max(points, key=lambda choice: round(points[choice], 9))
            case Level.CAPTAIN:
                return advise(match).best
