from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from bot.rules import Reason, Refusal, Turn
from bot.rules.turn import FACES, SLOTS


@pytest.mark.parametrize(
    ("rolls", "held", "cargo"),
    [
        ([(6, 5, 4, 3, 2)], 3, 5),
        ([(5, 4, 3, 2, 1)], 0, None),
        ([(6, 4, 4, 2, 1)], 1, None),
        ([(6, 6, 6, 5, 4)], 3, 12),
        ([(6, 1, 1, 1, 1), (5, 5, 4, 4)], 3, 9),
        ([(6, 5, 4, 6, 6), (1, 1)], 3, 2),
    ],
)
def test_dice_are_set_aside_only_in_order(rolls, held, cargo):
    turn = Turn()
    for dice in rolls:
        turn = turn.roll(dice)
    assert (turn.held, turn.cargo) == (held, cargo)


def test_a_roll_lists_all_five_faces_as_they_lie():
    turn = Turn().roll((1, 5, 6, 2, 2)).roll((3, 4, 1)).roll((6,), hold=3)
    assert turn.rolls == ((1, 5, 6, 2, 2), (6, 5, 3, 4, 1), (6, 5, 4, 3, 6))
    assert turn.over
    assert turn.score == 9


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (lambda: Turn().keep(), Reason.NO_CARGO),
        (lambda: Turn().roll((1, 2)), Reason.WRONG_DICE),
        (lambda: Turn().roll((7, 1, 1, 1, 1)), Reason.WRONG_DICE),
        (lambda: Turn().roll((6, 5, 4, 1, 1)).keep().roll((1, 1)), Reason.WRONG_DICE),
        (lambda: Turn().roll((6, 5, 4, 1, 1)).roll((2,), hold=6), Reason.CANNOT_HOLD),
        (lambda: Turn().roll((6, 5, 3, 1, 1)).roll((2, 2), hold=3), Reason.CANNOT_HOLD),
    ],
)
def test_illegal_moves_are_refused(move, reason):
    with pytest.raises(Refusal) as refusal:
        move()
    assert refusal.value.reason is reason


def essence(turn):
    """Without the history, the order, and the dice that must be thrown again anyway."""
    free = sorted(turn.free) if turn.cargo else [1] * len(turn.free)
    return Turn(((*SLOTS[: turn.held], *free),) * len(turn.rolls))


@cache
def outcomes(turn, hold=None):
    """Every ordered throw."""
    count = turn.dice_to_throw(hold)
    merged = Counter(essence(turn.roll(dice, hold)) for dice in product(FACES, repeat=count))
    return [(after, Fraction(n, 6**count)) for after, n in merged.items()]


def crew_by(rolls, turn):
    if turn.cargo or len(turn.rolls) == rolls:
        return Fraction(bool(turn.cargo))
    return sum(chance * crew_by(rolls, after) for after, chance in outcomes(turn))


@cache
def mean(turn, style):
    if turn.over or (turn.cargo and style == "keep"):
        return Fraction(turn.score)
    holds = [choice.hold for choice in turn.choices(style == "house") if choice.reroll] or [None]
    rerolls = [sum(p * mean(after, style) for after, p in outcomes(turn, hold)) for hold in holds]
    return max(turn.score, *rerolls)


def test_enumeration_gives_the_chance_of_a_crew():
    assert [crew_by(rolls, Turn()) for rolls in (1, 2, 3)] == [
        Fraction(205, 1296),
        Fraction(3589927, 10077696),
        Fraction(42314697971, 78364164096),
    ]


def test_enumeration_gives_the_mean_scores():
    assert mean(Turn(), "best") == Fraction(160042333703, 39182082048)
    assert mean(Turn(), "keep") == Fraction(136499708327, 39182082048)
    assert mean(Turn(), "house") == Fraction(169123624727, 39182082048)
    poor = Turn().roll((6, 5, 4, 1, 1))
    assert mean(poor, "best") == Fraction(287, 36)
    assert mean(poor.roll((1, 1)), "best") == 7
