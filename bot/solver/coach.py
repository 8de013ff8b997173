"""Win chances and advice for a match in progress."""

from typing import NamedTuple

import numpy as np

from bot.rules import KEEP, MAX_PLAYERS, Choice, Format, Match, Rules, Turn
from bot.rules.turn import CARGOES
from bot.solver.certainty import sure_to_lose, sure_to_win
from bot.solver.duels import KINDS, duel
from bot.solver.sudden_death import sudden_death
from bot.solver.turns import POINTS, SCORES, Values, turn_solver

NEGLIGIBLE = 1e-12  # a difference that rounding alone could make
DENIAL = 0.01  # what a tie is worth, beside a round won, if it keeps the round from a rival

Chances = tuple[float, ...]  # by seat


class Advice(NamedTuple):
    best: Choice
    chances: dict[Choice, float] | None  # the mover's, where they are exact
    averages: dict[Choice, float]  # the final cargo when playing for the average
    equals: tuple[Choice, ...]  # the best, and any other that is as good
    matters: bool  # whether the choice can change the chance to win
    reroll: Choice  # the best of the rerolls
    higher: float  # how often that ends above the cargo in hand
    lower: float


def solve(rules: Rules) -> None:
    """Fill the tables that these rules need, and those of the usual lengths beside them."""
    sudden_death(rules.house_rule).opening(MAX_PLAYERS)
    for format in KINDS:
        duel(Rules.of(format, None, rules.house_rule))
    if rules.format in KINDS:
        duel(rules)


def is_exact(match: Match) -> bool:
    return match.seats == 2 or match.sudden_death


def win_chances(match: Match) -> Chances:
    """Everyone's chance with perfect play from here, in a match that `is_exact`."""
    if match.over:
        return tuple(float(seat == match.winner) for seat in range(match.seats))
    solver = turn_solver(match.rules.house_rule)
    if not match.sudden_death:
        chance = solver.mover_value(_duel_chances(match), match.turn)
        return (1 - chance, chance) if match.mover else (chance, 1 - chance)
    payoffs, seats = _exact_payoffs(match)
    return _by_seat(match, seats, solver.value(payoffs, match.turn))


def chances_after(match: Match) -> dict[Choice, Chances]:
    """Everyone's chance after each choice of the mover, before any dice fall."""
    payoffs, seats = _exact_payoffs(match)
    options = turn_solver(match.rules.house_rule).options(payoffs, match.turn)
    return {choice: _by_seat(match, seats, values) for choice, values in options.items()}


def averages(turn: Turn, house_rule: bool) -> dict[Choice, float]:
    options = turn_solver(house_rule).options(POINTS, turn)
    return {choice: float(values[0]) for choice, values in options.items()}


def advise(match: Match) -> Advice:
    exact, cargo = is_exact(match), match.turn.score
    worth = _exact_payoffs(match)[0][:, 0] if exact else _rule_of_thumb(match)
    payoffs = np.column_stack([worth, cargo < SCORES, cargo > SCORES])
    options = turn_solver(match.rules.house_rule).options(payoffs, match.turn)
    values = {choice: float(option[0]) for choice, option in options.items()}
    points = averages(match.turn, match.rules.house_rule)
    good = _best_of(values)
    rerolls = _best_of({choice: value for choice, value in values.items() if choice.reroll})
    reroll = max(rerolls, key=points.__getitem__)
    # Take a sure win as it is, and in a lost cause still play for points.
    best = KEEP if KEEP in good and values[KEEP] else max(good, key=points.__getitem__)
    # Equal averages say nothing of the chance to win, unless every cargo is worth the same.
    matters = len(good) < len(values) if exact else bool(np.ptp(worth[CARGOES[0] :]))
    reroll = best if best.reroll else reroll
    _, higher, lower = options[reroll].tolist()
    return Advice(best, values if exact else None, points, good, matters, reroll, higher, lower)


def cargo_to_beat(match: Match) -> int | None:
    """What this turn must beat to pass a rival who has had theirs, in a round that decides.

    None if the mover is ahead already, or the best rival has yet to roll.
    """
    least = least_to_beat(match)
    if least is None or not match.counts_totals:
        return least
    stands = any(match.standings[seat] == match.to_beat for seat in match.cargoes)
    return least if stands and least >= 0 else None


def least_to_beat(match: Match) -> int | None:
    """What this turn must beat even if no rival scores again, in a round that decides."""
    best = match.to_beat
    if best is None or not match.counts_totals:
        return best
    if match.rules.ends_after(match.round, best):
        return best - match.scores[match.mover]
    return None


def _best_of(values: dict[Choice, float]) -> tuple[Choice, ...]:
    top = max(values.values())
    return tuple(choice for choice, value in values.items() if value > top - NEGLIGIBLE)


def _exact_payoffs(match: Match) -> tuple[Values, tuple[int, ...]]:
    """What each final score is worth, and the seats that its columns stand for."""
    cargoes, mover = match.cargoes, match.mover
    if match.sudden_death:
        best = max(cargoes.values(), default=0)
        tied = tuple(seat for seat, cargo in cargoes.items() if cargo == best)
        leader_tied = match.leader in (tied or (mover,))
        table = sudden_death(match.rules.house_rule)
        return table.payoffs(len(tied), len(match.waiting), leader_tied, best), match.waiting + tied
    return np.array(_duel_chances(match))[:, None], (mover,)


def _duel_chances(match: Match) -> list[float]:
    mover, scores, rules = match.mover, match.scores, match.rules
    facing = match.cargoes.get(1 - mover)
    return duel(rules).chances(rules.length, match.round, scores[mover], scores[1 - mover], facing)


def _by_seat(match: Match, seats: tuple[int, ...], values: Values) -> Chances:
    known = dict(zip(seats, values.tolist(), strict=True))
    rest = 0.0 if match.sudden_death else 1 - known[match.mover]
    return tuple(known.get(seat, rest) for seat in range(match.seats))


def _rule_of_thumb(match: Match) -> Values:
    """The best average, where a score that loses a deciding round is worth nothing."""
    if sure_to_lose(match) or sure_to_win(match, match.turn.score):
        return np.array([float(sure_to_win(match, score)) for score in SCORES.tolist()])
    beat = least_to_beat(match)
    if beat is None:
        return POINTS[:, 0]
    tie = 0.5
    if match.rules.format is Format.WINS:
        tie = DENIAL if list(match.cargoes.values()).count(beat) == 1 else 0.0
    passes: Values = np.where(beat == SCORES, tie, beat < SCORES)
    return passes if len(match.waiting) == 1 else passes * SCORES
