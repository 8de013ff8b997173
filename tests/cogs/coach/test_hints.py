import random
import re

from hypothesis import given
from hypothesis import strategies as st

from bot.demo import text_of
from bot.rules import Format, steps
from bot.solver.positions import Position
from cogs.coach.views.advice import hint_view, odds_view
from tests.support.playouts import any_rules, play_out
from tests.support.world import cargo, refused


def advice_in(view):
    lines = text_of(view.to_components()).splitlines()
    return [line for line in lines if not line.startswith(("#", "-#"))]


@given(any_rules, st.integers(2, 4), st.integers())
def test_a_hints_reason_is_what_odds_says(rules, seats, seed):
    _, events = play_out(rules, seats, random.Random(seed))
    for match in (each for each in steps(rules, seats, events) if each.choices):
        hint, me, hand = advice_in(hint_view(match)), match.mover, match.turn.score
        assert not re.search(r"-\d|None|[{}]", hint[-1])
        if seats == 2:
            facing, high = match.cargoes.get(1 - me), max(match.turn.free)
            where = (rules, match.round, match.scores[me], match.scores[1 - me])
            if match.roll_off:
                where = (type(rules)(Format.SINGLE, 1, rules.house_rule), 1, 0, 0)
            position = Position(where[0], hand, match.turn.rolls_left, *where[1:], facing, high)
            assert advice_in(odds_view(position)) == hint


async def test_leading_off_the_last_round_there_is_nothing_to_beat(world):
    await world.press(
        world.admin, await world.admin_page("admin_hints:1"), "Hints between people: off"
    )
    board = await world.duel(format="total", length=2)
    await world.turns(board, 9, 12)
    world.dice.load(cargo(8))
    await world.press(world.ben, board, "Roll")
    hint = await world.press(world.ben, board, "Hint")
    assert "beat" not in hint
    assert "Rerolling ends" in hint


async def test_odds_names_the_option_that_is_missing(world):
    for given_options, missing in (
        ({"mine": 12}, "need a `format`"),
        ({"theirs": 2}, "need a `format`"),
        ({"round": 3}, "need a `format`"),
        ({"length": 3}, "need a `format`"),
        ({"mine": 12, "format": "total"}, "Give the `round`"),
        ({"house_rule": True}, "give the `high_die`"),
    ):
        answer = await world.slash(world.anne, "odds", cargo=8, rolls_left=1, **given_options)
        assert refused(answer, missing)
