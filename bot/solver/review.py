"""Splits a finished match into what the dice did and what the players did."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.rules import KEEP, Choice, Event, Keep, Match, Roll, Rules, steps
from bot.solver.coach import Chances, averages, chances_after, is_exact, win_chances

MATTERS = 1e-9  # the solver's precision


class Decision(NamedTuple):
    """Values are win chances, or points on a solo voyage."""

    before: Match
    chosen: Choice
    by_clock: bool
    values: dict[Choice, float]
    shift: Chances = ()  # what choosing so, and not the best, did to each seat's chance

    @property
    def best(self) -> Choice:
        return max(self.values, key=self.values.__getitem__)

    @property
    def cost(self) -> float:
        return self.values[self.best] - self.values[self.chosen]

    @property
    def stake(self) -> float:
        return self.values[self.best] - min(self.values.values())


class Split(NamedTuple):
    """One player's result in win chance. The four parts add up to 1 or 0."""

    start: float
    luck: float
    own_choices: float
    others_choices: float


class Review(NamedTuple):
    curve: list[tuple[int, Chances]]  # the round and everyone's chance, from the start, by roll
    splits: list[Split]


def decisions(rules: Rules, seats: int, events: Sequence[Event]) -> list[Decision]:
    """Every decision that the solver can price exactly and in which something was at stake."""
    found = []
    for before, event, _ in _moves(rules, seats, events):
        if before.choices and (seats == 1 or is_exact(before)):
            found.append(_price(before, event))
    return [decision for decision in found if decision.stake > MATTERS]


def luck(match: Match, first_leader: int, made: Sequence[Decision]) -> list[float]:
    """What `review` adds up roll by roll, found quickly as what the decisions leave unexplained."""
    start = win_chances(Match.begin(match.rules, match.seats, first_leader))
    return [
        end - start[seat] - sum(decision.shift[seat] for decision in made)
        for seat, end in enumerate(win_chances(match))
    ]


def is_reviewable(match: Match) -> bool:
    return match.played_out and match.seats > 1 and is_exact(match._replace(roll_off=0))


def review(rules: Rules, seats: int, events: Sequence[Event]) -> Review:
    """For a match that `is_reviewable`."""
    start = now = win_chances(next(steps(rules, seats, events)))
    curve = [(1, start)]
    luck, own, others = ([0.0] * seats for _ in range(3))
    for before, event, after in _moves(rules, seats, events):
        chosen = chances_after(before)[_choice(event)] if before.choices else now
        rolled = win_chances(after) if isinstance(event, Roll) else chosen
        for seat in range(seats):
            (own if seat == event.seat else others)[seat] += chosen[seat] - now[seat]
            luck[seat] += rolled[seat] - chosen[seat]
        now = rolled
        if isinstance(event, Keep):
            curve.pop()
        curve.append((before.round, now))
    return Review(curve, [Split(*parts) for parts in zip(start, luck, own, others, strict=True)])


def _price(before: Match, event: Roll | Keep) -> Decision:
    chosen = _choice(event)
    if before.seats == 1:
        return Decision(
            before, chosen, event.by_clock, averages(before.turn, before.rules.house_rule)
        )
    after = chances_after(before)
    values = {choice: chances[event.seat] for choice, chances in after.items()}
    best = after[max(values, key=values.__getitem__)]
    shift = tuple(got - could for got, could in zip(after[chosen], best, strict=True))
    return Decision(before, chosen, event.by_clock, values, shift)


def _moves(
    rules: Rules, seats: int, events: Sequence[Event]
) -> Iterator[tuple[Match, Roll | Keep, Match]]:
    matches = list(steps(rules, seats, events))
    for before, event, after in zip(matches, events[1:], matches[1:], strict=False):
        if isinstance(event, Roll | Keep):
            yield before, event, after


def _choice(event: Roll | Keep) -> Choice:
    return Choice(True, event.hold) if isinstance(event, Roll) else KEEP
