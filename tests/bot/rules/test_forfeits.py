import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules import Begin, Forfeit, Format, Keep, Roll, Rules, replay
from tests.support.playouts import any_rules, play_out


@pytest.mark.parametrize("format", [Format.SINGLE, Format.TOTAL, Format.TARGET])
@pytest.mark.parametrize("quitter", [0, 1])
def test_a_cargo_kept_before_a_forfeit_is_in_the_total(format, quitter):
    events = [Begin(0), Roll(0, (6, 5, 4, 6, 3)), Keep(0), Forfeit(quitter)]
    assert replay(Rules.of(format), 2, events).standings == (9, 0)


@given(any_rules, st.integers(2, 5), st.integers())
def test_a_total_is_the_sum_of_the_turns_before_any_roll_off(rules, seats, seed):
    match, _ = play_out(rules, seats, random.Random(seed), forfeits=0.1)
    if rules.format is not Format.WINS:
        turns = [t for t in match.turns if t.round <= match.round - match.roll_off]
        sums = tuple(sum(t.turn.score for t in turns if t.seat == seat) for seat in range(seats))
        assert match.standings == sums
