"""A two-player position as someone types it, checked and turned into a match."""

from dataclasses import dataclass, replace
from typing import Any

from bot.rules import Choice, Format, Match, PlayedTurn, Reason, Refusal, Rules, Turn
from bot.rules.turn import CARGOES, FACES, ROLLS, SLOTS
from bot.solver.coach import chances_after

ME, THEM = 0, 1


@dataclass(frozen=True)
class Position:
    """`mine` and `theirs` are from before this round. With no `facing`, the player leads off."""

    rules: Rules
    cargo: int
    rolls_left: int
    round: int | None = None
    mine: int = 0
    theirs: int = 0
    facing: int | None = None
    high_die: int | None = None  # the higher cargo die, which only the house rule asks for

    @classmethod
    def typed(
        cls, format: str | None, length: int | None, house_rule: bool, **at: Any
    ) -> "Position":
        """Read a command's options. With no format, the position must be in a single round."""
        position = cls(Rules.of(Format(format or Format.SINGLE), None, house_rule), **at)
        later = position.mine or position.theirs or (position.round or 1) > 1
        if format is None and (later or length is not None):
            raise Refusal(Reason.NEEDS_FORMAT)
        return replace(position, rules=Rules.of(position.rules.format, length, house_rule))

    def match(self) -> Match:
        self._check_turn()
        self._check_scores()
        number = self.round or 1
        match = Match.begin(self.rules, 2, ME if self.facing is None else THEM)._replace(
            round=number,
            scores=(self.mine, self.theirs),
            turn=holding(self.cargo, self.rolls_left, self.high_die),
        )
        if self.facing is None:
            return match
        theirs = holding(self.facing, 0) if self.facing else Turn(((1,) * 5,) * ROLLS)
        return match._replace(waiting=(ME,), turns=(PlayedTurn(THEM, number, theirs, False),))

    def odds(self) -> dict[Choice, float]:
        return {
            choice: min(1.0, max(0.0, after[ME]))
            for choice, after in chances_after(self.match()).items()
        }

    def _check_turn(self) -> None:
        if self.cargo not in CARGOES:
            raise Refusal(Reason.IMPOSSIBLE_CARGO, cargo=self.cargo)
        if self.rolls_left not in range(1, ROLLS):
            raise Refusal(Reason.IMPOSSIBLE_ROLLS, rolls=self.rolls_left)
        if self.facing and self.facing not in CARGOES:
            raise Refusal(Reason.IMPOSSIBLE_FACING, facing=self.facing)
        highs = [high for high in FACES if 1 <= self.cargo - high <= high]
        faces = ", ".join(map(str, highs))
        if self.high_die is None and self.rules.house_rule and len(highs) > 1:
            raise Refusal(Reason.NEEDS_HIGH_DIE, cargo=self.cargo, faces=faces)
        if self.high_die is not None and self.high_die not in highs:
            raise Refusal(Reason.IMPOSSIBLE_HOLD, cargo=self.cargo, faces=faces)

    def _check_scores(self) -> None:
        format, length = self.rules.format, self.rules.length
        counts_rounds = format in (Format.SINGLE, Format.TOTAL)
        if format is Format.TOTAL and self.round is None and (self.mine or self.theirs):
            raise Refusal(Reason.NEEDS_ROUND)
        number = 1 if self.round is None and counts_rounds else self.round
        if number is not None and (number < 1 or (counts_rounds and number > length)):
            raise Refusal(Reason.IMPOSSIBLE_ROUND, round=number)
        limits = [] if counts_rounds else [length - 1]
        if number is not None:
            limits.append((number - 1) * self.rules.gain(CARGOES[-1], took_round=True))
        for name, score in (("mine", self.mine), ("theirs", self.theirs)):
            if not 0 <= score <= min(limits) or (score == 1 and format is not Format.WINS):
                raise Refusal(Reason.IMPOSSIBLE_SCORE, name=name, score=score, most=min(limits))
        if format is Format.WINS and number is not None and self.mine + self.theirs >= number:
            raise Refusal(Reason.IMPOSSIBLE_WINS, wins=self.mine + self.theirs, round=number)


def holding(cargo: int, rolls_left: int, high_die: int | None = None) -> Turn:
    """A turn that has this cargo in hand."""
    high = high_die or min(FACES[-1], cargo - 1)
    return Turn(((*SLOTS, high, cargo - high),) * (ROLLS - rolls_left))
