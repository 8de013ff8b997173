"""What a review claims about a match, chosen from the figures as it shows them."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.i18n import chance, decimal
from bot.rules import Match
from bot.solver.review import MATTERS, Decision, Split
from bot.solver.strategy import percentile

TELLING = 10  # points of chance. Choices that come to more are part of the verdict.
THIRD = 33  # per cent


class Verdict(Enum):
    NOT_PLAYED_OUT = auto()
    LEFT_EARLY = auto()
    TOO_MANY_PLAYERS = auto()
    RICH_VOYAGE = auto()
    FAIR_VOYAGE = auto()
    LEAN_VOYAGE = auto()
    RIVALS_MISTAKES = auto()
    CHOICES = auto()
    DICE_AND_CHOICES = auto()
    LUCK_BEAT_BETTER_PLAY = auto()
    LUCK_SAVED_THE_WINNER = auto()
    DICE = auto()


class Play(Enum):
    """How well someone chose."""

    SOME_WRONG = auto()
    ONLY_THE_CLOCK_WRONG = auto()
    ALL_RIGHT = auto()
    NO_CHOICE = auto()


class Points(NamedTuple):
    """A `Split` in whole points of chance, which add up to 100 or 0."""

    start: int
    luck: int
    own_choices: int
    others_choices: int

    @classmethod
    def of(cls, split: Split) -> "Points":
        start, _luck, own, others = (round(100 * part) for part in split)
        # Luck takes up the rounding, so that nobody is given a mistake that they did not make.
        return cls(start, 100 * round(sum(split)) - start - own - others, own, others)

    @property
    def choices(self) -> int:
        return self.own_choices + self.others_choices


class Tally(NamedTuple):
    """The choices that a player made themselves."""

    right: int
    made: int
    claim: Play


def tally(decisions: Sequence[Decision], seat: int | None) -> Tally:
    """One seat's, or everyone's."""
    theirs = [each for each in decisions if seat in (None, each.before.mover)]
    own = [each for each in theirs if not each.by_clock]
    right = sum(each.cost <= MATTERS for each in own)
    if right < len(own):
        claim = Play.SOME_WRONG
    elif any(each.cost > MATTERS for each in theirs):
        claim = Play.ONLY_THE_CLOCK_WRONG
    else:
        claim = Play.ALL_RIGHT if own else Play.NO_CHOICE
    return Tally(right, len(own), claim)


def verdict(
    match: Match, points: Sequence[Points], decisions: Sequence[Decision], reader: int | None
) -> Verdict:
    """For the reader's seat, or the winner's. There are no `points` unless it `is_reviewable`."""
    if match.winner is None or match.won_by_forfeit:
        return Verdict.NOT_PLAYED_OUT
    if match.seats == 1:
        return _of_voyage(match)
    if not points:
        return Verdict.LEFT_EARLY if match.forfeited else Verdict.TOO_MANY_PLAYERS
    seat = match.winner if reader is None else reader
    mine, winners = points[seat], points[match.winner]
    towards_result = 1 if seat == match.winner else -1
    _start, luck, own, others = (towards_result * part for part in mine)
    if own + others > luck:
        by_rivals = reader is not None and others > own
        return Verdict.RIVALS_MISTAKES if by_rivals else Verdict.CHOICES
    if own + others > min(TELLING, luck / 2):
        return Verdict.DICE_AND_CHOICES
    if max(winners.own_choices, winners.choices) >= -TELLING:
        return Verdict.DICE
    if mine.own_choices - winners.own_choices > TELLING:
        right, made, _claim = tally(decisions, seat)
        if 2 * right > made:
            return Verdict.LUCK_BEAT_BETTER_PLAY
    return Verdict.LUCK_SAVED_THE_WINNER


def margin(decision: Decision) -> tuple[str, str] | None:
    """What the best and the chosen move were worth, in the fewest digits that tell them apart.

    None if it was better by a hair.
    """
    write, precisions = (decimal, (1, 2)) if decision.before.seats == 1 else (chance, (0, 1))
    for digits in precisions:
        best, chosen = (write(decision.values[c], digits) for c in (decision.best, decision.chosen))
        if best != chosen:
            return best, chosen
    return None


def _of_voyage(match: Match) -> Verdict:
    beats = round(100 * percentile(match.scores[0], match.rules.length))
    if beats >= 100 - THIRD:
        return Verdict.RICH_VOYAGE
    return Verdict.LEAN_VOYAGE if beats <= THIRD else Verdict.FAIR_VOYAGE
