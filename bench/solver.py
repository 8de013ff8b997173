"""The solver: cold solves, look-ups and memory."""

import random
import timeit
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

from bench.report import report, report_time
from bot.rules import KEEP, MAX_PLAYERS, Format, Keep, Match, Roll, Rules
from bot.rules.formats import DEFAULT_LENGTH, LENGTHS
from bot.rules.turn import lay
from bot.solver import duels
from bot.solver.coach import chances_after, solve, win_chances
from bot.solver.computer import Level
from bot.solver.sudden_death import sudden_death
from bot.solver.turns import turn_solver


async def measure(folder: Path) -> None:
    for house_rule in (False, True):
        variant = ", house rule" * house_rule
        usual = [(Rules(f, DEFAULT_LENGTH[f], house_rule), 2) for f in Format]
        crowd = (Rules(Format.SINGLE, 1, house_rule), MAX_PLAYERS)
        longest = [*((Rules(f, LENGTHS[f][-1], house_rule), 2) for f in Format), crowd]
        report_time(
            f"Slowest cold solve, default lengths{variant}", max(_cold(*g) for g in usual), "s", 200
        )
        report_time(
            f"Slowest cold solve, longest{variant}", max(_cold(*g) for g in longest), "s", 2000
        )
        report_time(f"Slowest look-up{variant}", max(_look_up(*g) for g in longest), "µs", 0.1)
    _forget()
    tracemalloc.start()
    for house_rule in (False, True):
        for format in duels.KINDS:
            solve(Rules(format, LENGTHS[format][-1], house_rule))
    report("All tables, both rule sets", tracemalloc.get_traced_memory()[0] / 1e6, "MB", 30)
    tracemalloc.stop()


def _forget() -> None:
    for cached in (lay, turn_solver, sudden_death):
        cached.cache_clear()
    duels.solved.clear()


def _cold(rules: Rules, seats: int) -> float:
    solve = partial(win_chances, Match.begin(rules, seats, 0))
    return median(timeit.repeat(solve, _forget, number=1, repeat=5))


def _look_up(rules: Rules, seats: int) -> float:
    """The mean over every position of a match, each looked up once. The median of five matches."""
    win_chances(Match.begin(rules, seats, 0))
    dice, means = random.Random(1), []
    for _ in range(5):
        positions = [match := Match.begin(rules, seats, 0)]
        while not match.over:
            if match.choices and Level.MATE.choose(match) == KEEP:
                match = match.apply(Keep(match.mover))
            else:
                faces = tuple(dice.choices(range(1, 7), k=match.turn.dice_to_throw()))
                match = match.apply(Roll(match.mover, faces))
            positions.append(match)
        start = timeit.default_timer()
        for position in positions[:-1]:
            (chances_after if position.choices else win_chances)(position)
        means.append((timeit.default_timer() - start) / (len(positions) - 1))
    return median(means)
