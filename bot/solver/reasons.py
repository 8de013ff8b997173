"""Why a move is best: a named claim, chosen from the figures as they are shown beside it."""

from enum import Enum, auto
from math import inf
from typing import NamedTuple

from bot.i18n import chance, decimal
from bot.rules import KEEP, Choice, Format, Match
from bot.rules.turn import CARGOES, FACES
from bot.solver.coach import Advice, advise, cargo_to_beat, least_to_beat

MIDNIGHT = CARGOES[-1]
CLOSE = 0.5  # points of chance


class Claim(Enum):
    """Each sets keeping against the best reroll. The first that holds is the one made."""

    LOST_ANYWAY = auto()
    WON_ANYWAY = auto()
    NO_DIFFERENCE = auto()
    AS_GOOD = auto()  # as each other, though another move may be worse
    KEEPING_WINS = auto()
    NOTHING_HIGHER = auto()
    SHORT = auto()  # of the cargo to beat
    SHORT_OF_MIDNIGHT = auto()  # which can only be tied
    ONLY_TIES = auto()
    AHEAD = auto()  # and every reroll could lose that
    AHEAD_SO_FAR = auto()  # the same, with others still to roll
    NOTHING_TO_LOSE = auto()
    LOOKS_THE_SAME = auto()
    CLOSE = auto()
    LIKELY_HIGHER = auto()
    WORTH_THE_RISK = auto()
    LIKELY_LOWER = auto()
    NOT_WORTH_THE_RISK = auto()


class Explained(NamedTuple):
    """Advice as it is shown."""

    advice: Advice
    figures: dict[Choice, str]  # chances to win where they are exact, otherwise average cargoes
    ticked: tuple[Choice, ...]  # the best and its equals, or none if the choice does not matter
    beat: int | None
    claim: Claim


def explain(match: Match, digits: int = 1) -> Explained:
    """`digits` is how many decimals the chances to win are shown with."""
    advice = advise(match)
    if advice.chances:
        figures = {choice: chance(share, digits) for choice, share in advice.chances.items()}
        beat = cargo_to_beat(match)
    else:
        figures = {choice: decimal(average) for choice, average in advice.averages.items()}
        beat = least_to_beat(match)
    if not advice.matters:
        return Explained(advice, figures, (), beat, _why_no_matter(match))
    claim = (
        _by_certainty(match, advice)
        or _by_cargo_to_beat(match, advice.best, beat)
        or _by_odds(advice, figures, digits)
    )
    return Explained(advice, figures, advice.equals, beat, claim)


def _why_no_matter(match: Match) -> Claim:
    if _sure_to_lose(match, MIDNIGHT):
        return Claim.LOST_ANYWAY
    return Claim.WON_ANYWAY if _sure_to_win(match, CARGOES[0]) else Claim.NO_DIFFERENCE


def _by_certainty(match: Match, advice: Advice) -> Claim | None:
    if {KEEP, advice.reroll} <= set(advice.equals):
        return Claim.AS_GOOD
    if _sure_to_win(match, match.turn.score):
        return Claim.KEEPING_WINS
    return Claim.NOTHING_HIGHER if match.turn.score == MIDNIGHT else None


def _by_cargo_to_beat(match: Match, best: Choice, beat: int | None) -> Claim | None:
    cargo = match.turn.score
    if beat is None:
        return None
    if best.reroll:
        if cargo < beat <= MIDNIGHT:
            return Claim.SHORT_OF_MIDNIGHT if beat == MIDNIGHT else Claim.SHORT
        return Claim.ONLY_TIES if cargo == beat else None
    floor = max(match.turn.free) + FACES[0] if match.rules.house_rule else CARGOES[0]
    if floor <= beat < cargo:
        return Claim.AHEAD if len(match.waiting) == 1 else Claim.AHEAD_SO_FAR
    return None


def _by_odds(advice: Advice, figures: dict[Choice, str], digits: int) -> Claim:
    if advice.best.reroll and not advice.lower:
        return Claim.NOTHING_TO_LOSE
    if figures[KEEP] == figures[advice.reroll]:
        return Claim.LOOKS_THE_SAME
    if advice.chances:
        keep, reroll = (round(100 * advice.chances[c], digits) for c in (KEEP, advice.reroll))
        if round(abs(keep - reroll), digits) < CLOSE:
            return Claim.CLOSE
    higher, lower = round(100 * advice.higher), round(100 * advice.lower)
    if advice.best.reroll:
        return Claim.LIKELY_HIGHER if higher > lower else Claim.WORTH_THE_RISK
    return Claim.LIKELY_LOWER if lower > higher else Claim.NOT_WORTH_THE_RISK


# Certainty comes from the rules, as a chance in a long match can be too small for a float to hold.


def _sure_to_win(match: Match, cargo: int) -> bool:
    """Whether ending the turn with this cargo wins the match, whatever follows."""
    mine = _standings(match)[match.mover] + cargo
    if match.counts_rounds and match.scores[match.mover] + 1 < match.rules.length:
        return False
    return mine > max(
        score + MIDNIGHT * (seat in match.waiting) + _still_to_come(match, mine)
        for seat, score in _standings(match).items()
        if seat != match.mover
    )


def _sure_to_lose(match: Match, cargo: int) -> bool:
    if match.counts_rounds:
        return False  # while a round can be tied, it can be taken from a rival
    standings = _standings(match)
    best = max(standings.values())
    return standings[match.mover] + cargo + _still_to_come(match, best) < best


def _standings(match: Match) -> dict[int, int]:
    """Totals where cargo adds up, otherwise this round's cargoes."""
    scores = dict(enumerate(match.standings)) if match.counts_totals else match.cargoes
    return {seat: scores.get(seat, 0) for seat in match.playing}


def _still_to_come(match: Match, best: int) -> float:
    """The most cargo that later rounds can add to a total, if this one ends with `best` on top."""
    if not match.counts_totals or match.rules.ends_after(match.round, best):
        return 0
    rules = match.rules
    return MIDNIGHT * (rules.length - match.round) if rules.format is Format.TOTAL else inf
