"""The four ways to win a match."""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules.refusals import Reason, Refusal

MAX_PLAYERS = 10


class Format(StrEnum):
    SINGLE = "single"
    TOTAL = "total"
    WINS = "wins"
    TARGET = "target"

    @classmethod
    def usual(cls, players: int, *, computer: bool = False) -> "Format":
        if computer:
            return cls.TOTAL
        return cls.WINS if players == 2 else cls.SINGLE


DEFAULT_LENGTH = {Format.SINGLE: 1, Format.TOTAL: 5, Format.WINS: 3, Format.TARGET: 50}
LENGTHS = {
    Format.SINGLE: range(1, 2),
    Format.TOTAL: range(1, 21),
    Format.WINS: range(1, 11),
    Format.TARGET: range(10, 201),
}


@dataclass(frozen=True, slots=True)
class Rules:
    """`length` counts rounds, round wins or cargo. The house rule lets one cargo die lie."""

    format: Format
    length: int
    house_rule: bool = False

    @classmethod
    def of(cls, format: Format, length: int | None = None, house_rule: bool = False) -> "Rules":
        """Check a length that a player chose, or fill in the default."""
        if length is None:
            return cls(format, DEFAULT_LENGTH[format], house_rule)
        if format is Format.SINGLE:
            raise Refusal(Reason.SINGLE_HAS_NO_LENGTH)
        allowed = LENGTHS[format]
        if length not in allowed:
            raise Refusal(
                Reason.LENGTH_OUT_OF_RANGE,
                format=format.value,
                length=length,
                low=allowed[0],
                high=allowed[-1],
            )
        return cls(format, length, house_rule)

    def gain(self, cargo: int, *, took_round: bool) -> int:
        return int(took_round) if self.format is Format.WINS else cargo

    def ends_after(self, round_number: int, best_score: int) -> bool:
        counts_rounds = self.format in (Format.SINGLE, Format.TOTAL)
        return (round_number if counts_rounds else best_score) >= self.length
