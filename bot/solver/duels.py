"""Two players over several rounds: one table per format, indexed by what is left to play."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from bot.rules import Format, Rules
from bot.solver.sudden_death import SETTLED, sudden_death
from bot.solver.turns import SCORES, Values, turn_solver

Index = Any  # a whole number, or an array of them
Cell = tuple[Index, Index]

TOP = int(SCORES[-1])


class Duel(ABC):
    """A cell is a position between rounds, as the player who leads off next sees it."""

    def __init__(self, length: int, house_rule: bool) -> None:
        self.length = length
        self._turns = turn_solver(house_rule)
        self._roll_off = float(sudden_death(house_rule).opening(2)[0])
        self._lead = self._endings()
        self._follow = np.zeros((len(SCORES), *self._lead.shape))  # by the leader's score
        self._solve()

    def chances(
        self, length: int, round_number: int, mine: int, theirs: int, facing: int | None
    ) -> list[float]:
        """The mover's win chance for each score they could end this turn with."""
        if facing is None:
            x, y = self._cell(length, round_number, mine, theirs)
            return [1 - chance for chance in self._follow[:, x, y].tolist()]
        x, y = self._cell(length, round_number, theirs, mine)
        return [self._lead.item(self._after(x, y, facing, score)) for score in range(TOP + 1)]

    def _play_round(self, x: Index, y: Index) -> Values:
        """Fill in the follower's chances in some cells, and return the leader's."""
        next_x, next_y = self._after(x, y, SCORES[None, :, None], SCORES[:, None, None])
        # Cells that no match reaches can point past the table's edge.
        after = self._lead[next_x, next_y.clip(0, self._lead.shape[1] - 1)]
        follow = self._turns.value(after[..., None])
        self._follow[:, x, y] = follow[..., 0]
        return self._turns.value(1 - follow)[..., 0]

    def _by_margin(self, margin: Index) -> Values:
        return np.where(margin == 0, self._roll_off, margin > 0)

    @abstractmethod
    def _cell(self, length: int, round_number: int, leader: int, follower: int) -> Cell: ...

    @abstractmethod
    def _after(self, x: Index, y: Index, led: Index, followed: Index) -> Cell:
        """The cell after a round with these scores. The follower leads there."""

    @abstractmethod
    def _endings(self) -> Values:
        """The table with only the cells filled in where the match is decided."""

    @abstractmethod
    def _solve(self) -> None: ...


class Total(Duel):
    """Cells are (rounds left, lead in points). A lead beyond `_reach` cannot be caught."""

    @property
    def _reach(self) -> int:
        return TOP * self.length + 1

    def _cell(self, length: int, round_number: int, leader: int, follower: int) -> Cell:
        return length - round_number + 1, self._reach + leader - follower

    def _after(self, x: Index, y: Index, led: Index, followed: Index) -> Cell:
        return x - 1, 2 * self._reach - y - led + followed

    def _endings(self) -> Values:
        margins = np.arange(-self._reach, self._reach + 1)
        return np.tile(self._by_margin(margins), (self.length + 1, 1))

    def _solve(self) -> None:
        margins = np.arange(self._lead.shape[1])
        for rounds in range(1, self.length + 1):
            self._lead[rounds] = self._play_round(rounds, margins)


class Wins(Duel):
    """Cells are the round wins that each player still needs."""

    def _cell(self, length: int, round_number: int, leader: int, follower: int) -> Cell:
        return length - leader, length - follower

    def _after(self, x: Index, y: Index, led: Index, followed: Index) -> Cell:
        return y - (followed > led), x - (led > followed)

    def _endings(self) -> Values:
        lead = np.full((self.length + 1, self.length + 1), 0.5)
        lead[0], lead[:, 0] = 1, 0
        return lead

    def _solve(self) -> None:
        # Tied rounds are cycles, so sweep the table until it stands still.
        x, y = np.indices((self.length, self.length)).reshape(2, -1) + 1
        change = 1.0
        while change > SETTLED:
            lead = self._play_round(x, y)
            change = np.abs(lead - self._lead[x, y]).max()
            self._lead[x, y] = lead


class Target(Duel):
    """Cells are the cargo that each player still needs, plus `TOP` to leave room to overshoot."""

    def _cell(self, length: int, round_number: int, leader: int, follower: int) -> Cell:
        return TOP + length - leader, TOP + length - follower

    def _after(self, x: Index, y: Index, led: Index, followed: Index) -> Cell:
        return y - followed, x - led

    def _endings(self) -> Values:
        x, y = np.indices((TOP + self.length + 1,) * 2)
        return np.where(np.minimum(x, y) <= TOP, self._by_margin(y - x), 0)

    def _solve(self) -> None:
        # The only cycle is a round in which nobody scores, and nobody can choose to score 0.
        # So lead(x, y) = rest(x, y) - bust² lead(y, x), a pair of linear equations.
        bust = self._turns.bust
        for needed in range(2, 2 * self.length + 1):
            x = TOP + np.arange(max(1, needed - self.length), min(self.length, needed - 1) + 1)
            y = x[::-1]
            rest = self._play_round(x, y)
            lead = (rest - bust**2 * rest[::-1]) / (1 - bust**4)
            self._lead[x, y] = lead
            self._follow[0, x, y] += bust * lead[::-1]


KINDS: dict[Format, type[Duel]] = {Format.TOTAL: Total, Format.WINS: Wins, Format.TARGET: Target}
solved: dict[tuple[Format, bool], Duel] = {}


def duel(rules: Rules) -> Duel:
    """A table long enough for these rules. It serves every shorter match too."""
    key = rules.format, rules.house_rule
    if key not in solved or solved[key].length < rules.length:
        solved[key] = KINDS[rules.format](rules.length, rules.house_rule)
    return solved[key]
