"""Why a move is best: a named claim, chosen from the figures as they are shown beside it."""

from enum import Enum, auto
from typing import NamedTuple

from bot.i18n import chance, decimal
from bot.rules import KEEP, Choice, Match
from bot.rules.turn import CARGOES, FACES
from bot.solver.certainty import MIDNIGHT, sure_to_lose, sure_to_win
from bot.solver.coach import Advice, advise, cargo_to_beat, least_to_beat

CLOSE = 0.5  # points of chance


class Claim(Enum):
    """Each sets keeping against the best reroll. The first that holds is the one made."""

    LOST_ANYWAY = auto()
    WON_ANYWAY = auto()
    NO_DIFFERENCE = auto()
    BOTH_BEAT = auto()  # the cargo to beat, for certain, and are as good as each other
    KEEPING_WINS = auto()
    NOTHING_HIGHER = auto()
    SHORT = auto()  # of the cargo to beat
    SHORT_OF_MIDNIGHT = auto()  # which can only be tied
    ONLY_TIES = auto()
    AHEAD = auto()  # and every reroll could lose that
    AHEAD_SO_FAR = auto()  # the same, with others still to roll
    AS_GOOD = auto()  # as each other, though another move may be worse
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
        least = least_to_beat(match)
        beat = least if least is not None and least >= 0 else None
    if not advice.matters:
        return Explained(advice, figures, (), beat, _why_no_matter(match))
    claim = (
        _by_certainty(match, advice, beat)
        or _by_cargo_to_beat(match, advice.best, beat)
        or _by_odds(advice, figures, digits)
    )
    return Explained(advice, figures, advice.equals, beat, claim)


def _why_no_matter(match: Match) -> Claim:
    if sure_to_lose(match):
        return Claim.LOST_ANYWAY
    return Claim.WON_ANYWAY if sure_to_win(match, CARGOES[0]) else Claim.NO_DIFFERENCE


def _by_certainty(match: Match, advice: Advice, beat: int | None) -> Claim | None:
    if _level(advice) and beat is not None and beat < min(match.turn.score, _lowest(advice.reroll)):
        return Claim.BOTH_BEAT
    if sure_to_win(match, match.turn.score):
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
    if max(_lowest(each) for each in match.choices if each.reroll) <= beat < cargo:
        return Claim.AHEAD if len(match.waiting) == 1 else Claim.AHEAD_SO_FAR
    return None


def _level(advice: Advice) -> bool:
    return KEEP in advice.equals and advice.reroll in advice.equals


def _lowest(reroll: Choice) -> int:
    return (reroll.hold or FACES[0]) + FACES[0]


def _by_odds(advice: Advice, figures: dict[Choice, str], digits: int) -> Claim:
    if figures[KEEP] == figures[advice.reroll] and _level(advice):
        return Claim.AS_GOOD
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
