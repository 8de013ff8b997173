"""One round for the match: `single`, and every roll-off, for 2 to 10 players.

All that matters in such a round is the best cargo so far, how many share it, how many are
still to play, and whether the round's leader is among those who share it: the lead passes on,
so that player would go last in a roll-off.

Chances are listed for those still to play, in order, and then for those who share the best.
"""

from functools import cache

import numpy as np

from bot.solver.turns import SCORES, Values, turn_solver

SETTLED = 1e-14

State = tuple[int, int, bool]  # sharing the best cargo, still to play, the leader shares it


class SuddenDeath:
    def __init__(self, house_rule: bool) -> None:
        self._turns = turn_solver(house_rule)
        self._openings: dict[int, Values] = {1: np.ones(1)}
        self._payoffs: dict[State, Values] = {}  # by the mover's score, best cargo, player
        self._chances: dict[State, Values] = {}  # by best cargo, player
        self._solve_ties(1, leader_tied=True)
        self._solve_ties(1, leader_tied=False)

    def opening(self, players: int) -> Values:
        """Everyone's chance before the first roll, from the leader on."""
        while players not in self._openings:
            self._solve(len(self._openings) + 1)
        return self._openings[players]

    def payoffs(self, tied: int, waiting: int, leader_tied: bool, best: int) -> Values:
        """With nobody `tied` yet, `leader_tied` says whether the mover is the leader."""
        self.opening(tied + waiting)
        if not tied:
            return self._ahead_alone(waiting, leader_tied)
        return self._payoffs[tied, waiting, leader_tied][:, best]

    def _solve(self, players: int) -> None:
        # When everyone ties the same round comes back, so iterate to the fixed point.
        guess = np.full(players, 1 / players)
        for _ in range(100):
            self._openings[players] = guess
            self._solve_ties(players, leader_tied=True)
            guess = self._turns.value(self._ahead_alone(players, leader_tied=True))
            if np.abs(guess - self._openings[players]).max() < SETTLED:
                self._solve_ties(players, leader_tied=False)
                return
        raise ArithmeticError(f"the round for {players} players does not settle")

    def _solve_ties(self, players: int, leader_tied: bool) -> None:
        """Every state in which exactly `players` can still win, last mover first."""
        roll_off = np.roll(self._openings[players], int(leader_tied))
        self._chances[players, 0, leader_tied] = np.tile(roll_off, (len(SCORES), 1))
        score, best = SCORES[:, None, None], SCORES[None, :, None]
        for waiting in range(1, players):
            tied = players - waiting
            payoffs = np.zeros((len(SCORES), len(SCORES), players))
            payoffs[..., 1:] = (score < best) * self._chances[tied, waiting - 1, leader_tied]
            payoffs[..., :waiting] += (score > best) * self._ahead_alone(waiting, False)[:, None]
            payoffs[SCORES, SCORES] = _mover_first(
                self._chances[tied + 1, waiting - 1, leader_tied]
            )
            self._payoffs[tied, waiting, leader_tied] = payoffs
            self._chances[tied, waiting, leader_tied] = self._turns.value(payoffs)

    def _ahead_alone(self, waiting: int, leader_tied: bool) -> Values:
        return _mover_first(self._chances[1, waiting - 1, leader_tied])


def _mover_first(chances: Values) -> Values:
    return np.concatenate([chances[:, -1:], chances[:, :-1]], axis=1)


@cache
def sudden_death(house_rule: bool) -> SuddenDeath:
    return SuddenDeath(house_rule)
