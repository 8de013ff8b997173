"""Rules of thumb and benchmarks that the solver works out."""

from collections.abc import Callable
from functools import cache, reduce

import numpy as np

from bot.rules import KEEP, REROLL, Choice, Format, Rules
from bot.rules.turn import CARGOES
from bot.solver.coach import NEGLIGIBLE, averages
from bot.solver.positions import Position, holding
from bot.solver.turns import POINTS, SCORES, turn_solver


def keep_for_average(rolls_left: int) -> int:
    """The lowest cargo worth keeping when only the average counts."""
    return _lowest_keep(lambda cargo: averages(holding(cargo, rolls_left), house_rule=False))


def keep_for_round(rolls_left: int, facing: int | None = None) -> int:
    """The lowest cargo worth keeping when one round decides a duel."""
    single = Rules.of(Format.SINGLE)
    return _lowest_keep(lambda cargo: Position(single, cargo, rolls_left, facing=facing).odds())


@cache
def score_chances() -> tuple[float, ...]:
    """The chance of each score, 0 to 12, in a turn played for the best average."""
    payoffs = np.hstack([POINTS, np.eye(len(SCORES))])
    return tuple(turn_solver(False).value(payoffs)[1:].tolist())


def percentile(total: int, turns: int) -> float:
    """The share of best-average voyages that score less."""
    totals = reduce(np.convolve, [np.array(score_chances())] * turns)
    return float(totals[:total].sum())


def _lowest_keep(values: Callable[[int], dict[Choice, float]]) -> int:
    worth = {cargo: values(cargo) for cargo in CARGOES}
    return min(c for c in CARGOES if worth[c][KEEP] > worth[c][REROLL] - NEGLIGIBLE)
