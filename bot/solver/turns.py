"""The best way to play one turn, given what each final score is worth.

A payoff array has the final score, 0 to 12, on its first axis and the players on its last,
the mover first. Any axes between them hold positions that are solved side by side.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations_with_replacement
from math import factorial, prod
from operator import itemgetter, mul
from typing import cast

import numpy as np
from numpy.typing import NDArray

from bot.rules import Choice, Faces, Turn
from bot.rules.turn import FACES, SLOTS

Values = NDArray[np.float64]

SCORES = np.arange(13)
POINTS: Values = SCORES[:, None].astype(np.float64)  # the payoffs of playing for the average
FRESH = Turn()
NOISE = 1e-14


def throws(count: int) -> Iterator[tuple[Faces, float]]:
    """Every distinct throw of some dice, with its probability."""
    for dice in combinations_with_replacement(FACES, count):
        orders = factorial(count) // prod(map(factorial, Counter(dice).values()))
        yield dice, orders / len(FACES) ** count


class TurnSolver:
    """Its probabilities come from rolling every throw through the rules' own `Turn`."""

    def __init__(self, house_rule: bool) -> None:
        self._house_rule = house_rule
        loaded = (FRESH.roll(SLOTS + dice) for dice, _ in throws(2))
        cargoes = {self._key(turn): turn for turn in loaded}
        self._index = {key: index for index, key in enumerate(cargoes)}
        self._scores = np.array([turn.score for turn in cargoes.values()])

        # One row for each kind of reroll: both dice (row 0), or all but a held face.
        self._rerolls = np.zeros((1 + len(FACES) * house_rule, len(cargoes)))
        offered = []
        for turn in cargoes.values():
            holds = [choice.hold for choice in turn.choices(house_rule) if choice.reroll]
            offered.append([hold or 0 for hold in holds + holds[-1:]][: 3 if house_rule else 1])
            for hold in holds:
                if not self._rerolls[hold or 0].any():
                    for dice, chance in throws(turn.dice_to_throw(hold)):
                        self._rerolls[hold or 0, self._cargo(turn.roll(dice, hold))] += chance
        # By choice and cargo: a row among all the keeps, followed by all the rerolls.
        self._offered = np.vstack([np.arange(len(cargoes)), len(cargoes) + np.array(offered).T])

        self._plain_rerolls: list[list[float]] = self._rerolls.tolist()
        self._plain_scores = itemgetter(*self._scores.tolist())
        self._plain_offered = [itemgetter(*rows) for rows in self._offered.T.tolist()]

        self._arrivals: dict[tuple[int, int], Values] = {}
        self.bust = float(self._arrival(FRESH)[0])

    def value(self, payoffs: Values, turn: Turn = FRESH) -> Values:
        """What the turn is worth to everyone when the mover plays it for their own best."""
        if turn.cargo is not None:
            best: Values = self._with_cargo(payoffs, turn.rolls_left)[-1][self._cargo(turn)]
            return best
        outcomes = np.concatenate([payoffs[:1], *self._with_cargo(payoffs, turn.rolls_left - 1)])
        return _mix(self._arrival(turn), outcomes)

    def mover_value(self, payoffs: Sequence[float], turn: Turn) -> float:
        """`value` for the mover alone, in plain Python.

        Every press asks for this. NumPy's wide vector instructions make some processors lower
        their clock for a while, which slows the whole press down.
        """
        kept = list(self._plain_scores(payoffs))
        worth = [kept]
        for _ in range(turn.rolls_left - (turn.cargo is None)):
            outcomes = kept + [sum(map(mul, row, worth[-1])) for row in self._plain_rerolls]
            worth.append([max(offered(outcomes)) for offered in self._plain_offered])
        if turn.cargo is not None:
            return float(worth[-1][self._cargo(turn)])
        return float(sum(map(mul, self._arrival(turn).tolist(), chain(payoffs[:1], *worth))))

    def options(self, payoffs: Values, turn: Turn) -> dict[Choice, Values]:
        """What each choice is worth, with the best play after it."""
        rerolls = _mix(self._rerolls, self._with_cargo(payoffs, turn.rolls_left - 1)[-1])
        return {
            choice: rerolls[choice.hold or 0] if choice.reroll else payoffs[turn.score]
            for choice in turn.choices(self._house_rule)
        }

    def _with_cargo(self, payoffs: Values, rolls_left: int) -> list[Values]:
        """The worth of each cargo with no rolls left, with one, and so on."""
        kept = payoffs.take(self._scores, axis=0)
        worth = [kept]
        for _ in range(rolls_left):
            outcomes = np.concatenate((kept, _mix(self._rerolls, worth[-1])))
            worth.append(self._best(outcomes))
        return worth

    def _best(self, outcomes: Values) -> Values:
        """For each cargo, the outcome of the choice that is best for the mover."""
        offered = self._offered
        if outcomes.shape[-1] == 1:
            best = outcomes.take(offered, axis=0).max(axis=0)
        else:
            own = outcomes[..., 0].take(offered, axis=0)
            own[0] += NOISE  # a toss-up is kept, whichever way the rounding fell
            chosen = own.argmax(axis=0)
            if outcomes.ndim == 2:  # one position, as in a look-up
                best = outcomes.take(offered[chosen, offered[0]], axis=0)
            else:
                best = np.take_along_axis(outcomes[offered], chosen[None, ..., None], 0)[0]
        return cast(Values, best)

    def _arrival(self, turn: Turn) -> Values:
        """The chance of no cargo at all, then of each first cargo by the rolls it leaves."""
        key = turn.held, turn.rolls_left
        if key not in self._arrivals:
            chances = np.zeros(1 + turn.rolls_left * len(self._index))
            for dice, chance in throws(turn.dice_to_throw()):
                after = turn.roll(dice)
                if after.cargo is not None:
                    chances[1 + after.rolls_left * len(self._index) + self._cargo(after)] += chance
                elif after.over:
                    chances[0] += chance
                else:
                    later = self._arrival(after)
                    chances[: len(later)] += chance * later
            self._arrivals[key] = chances
        return self._arrivals[key]

    def _key(self, turn: Turn) -> Hashable:
        return tuple(sorted(turn.free)) if self._house_rule else turn.score

    def _cargo(self, turn: Turn) -> int:
        return self._index[self._key(turn)]


def _mix(chances: Values, values: Values) -> Values:
    """Expected values over the first axis."""
    if values.ndim == 2:
        mixed: Values = chances.dot(values)
        return mixed
    flat = chances @ values.reshape(len(values), -1)
    return flat.reshape(chances.shape[:-1] + values.shape[1:])


@cache
def turn_solver(house_rule: bool) -> TurnSolver:
    return TurnSolver(house_rule)
