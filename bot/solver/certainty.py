"""Results that are certain by the rules. A chance can be too small for a float to tell from 0."""

from math import inf

from bot.rules import Format, Match
from bot.rules.turn import CARGOES

MIDNIGHT = CARGOES[-1]


def sure_to_win(match: Match, cargo: int) -> bool:
    """Whether ending the turn with this cargo wins the match, whatever follows."""
    mine = _standings(match)[match.mover] + cargo
    if match.counts_rounds and match.scores[match.mover] + 1 < match.rules.length:
        return False
    return mine > max(
        score + MIDNIGHT * (seat in match.waiting) + _still_to_come(match, mine)
        for seat, score in _standings(match).items()
        if seat != match.mover
    )


def sure_to_lose(match: Match) -> bool:
    """Whether nothing that the mover rolls, now or later, can win the match."""
    if match.counts_rounds:
        return False  # while a round can be tied, it can be taken from a rival
    standings = _standings(match)
    best = max(standings.values())
    return standings[match.mover] + MIDNIGHT + _still_to_come(match, best) < best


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
