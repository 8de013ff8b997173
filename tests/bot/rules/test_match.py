import random
from collections import Counter, defaultdict
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules import Forfeit, Format, Keep, Match, Reason, Refusal, Roll, Rules, replay, steps
from bot.rules.dice import commitment, fair_draw
from tests.support.playouts import any_rules, play_out
from tests.support.world import BUST, cargo


def after(match, *scores):
    for score in scores:
        seat = match.mover
        for dice in [cargo(score)] if score else BUST:
            match = match.apply(Roll(seat, dice))
        match = match.apply(Keep(seat)) if score else match
    return match


def begin(format, length=None, seats=2, leader=0):
    return Match.begin(Rules.of(Format(format), length), seats, leader)


def test_a_round_is_played_out_even_after_the_target_is_reached():
    match = after(begin("target", 10), 11)
    assert not match.over
    assert after(match, 12).winner == 1


def test_all_scoring_nothing_is_a_tie():
    match = after(begin("single", seats=3), 0, 0, 0)
    assert (match.roll_off, match.playing, match.mover) == (1, (0, 1, 2), 1)


def test_a_roll_off_goes_by_its_own_cargo_and_leaves_the_totals():
    match = after(begin("total", 1, seats=3), 9, 4, 9)
    assert (match.playing, match.mover, match.round) == ((0, 2), 2, 2)
    match = after(match, 3, 2)
    assert (match.winner, match.scores) == (2, (9, 4, 9))


def test_a_player_who_forfeits_takes_their_score_along():
    match = after(begin("target", 10, seats=3), 12).apply(Forfeit(0))
    match = after(match, 5, 4)
    assert (match.over, match.round, match.mover) == (False, 2, 1)


def test_a_forfeit_by_the_last_to_move_closes_the_round():
    assert after(begin("single", seats=3), 5, 8).apply(Forfeit(2)).winner == 1


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (Roll(1, (1,) * 5), Reason.NOT_YOUR_TURN),
        (Forfeit(5), Reason.ALREADY_OUT),
        (Roll(0, (1,), hold=2), Reason.CANNOT_HOLD),
    ],
)
def test_refusals(event, reason):
    with pytest.raises(Refusal) as refusal:
        begin("single").apply(Roll(0, (6, 5, 4, 2, 2))).apply(event)
    assert refusal.value.reason is reason


@given(any_rules, st.integers(2, 10), st.integers())
def test_the_winner_is_the_one_that_the_turns_say(rules, seats, seed):
    match, _ = play_out(rules, seats, random.Random(seed))
    rounds = defaultdict(dict)
    for played in match.turns:
        rounds[played.round][played.seat] = played.turn.score
    scores, tied = Counter(), None
    for number, cargoes in rounds.items():
        assert set(cargoes) == set(tied or range(seats))
        assert tied is None or len(tied) > 1
        top = [seat for seat in cargoes if cargoes[seat] == max(cargoes.values())]
        if tied:
            tied = top
            continue
        scores.update(cargoes if rules.format != "wins" else {top[0]: int(len(top) == 1)})
        best = max(scores.values())
        if (number if rules.format in ("single", "total") else best) >= rules.length:
            tied = [seat for seat in cargoes if scores[seat] == best]
    assert tied == [match.winner]


@given(any_rules, st.integers(2, 10), st.integers())
def test_random_play_with_forfeits_keeps_the_invariants(rules, seats, seed):
    match, events = play_out(rules, seats, random.Random(seed), forfeits=0.03)
    assert replay(rules, seats, events) == match
    assert match.winner in match.playing
    assert match.winner not in match.forfeited
    for before, now in pairwise(steps(rules, seats, events)):
        assert now.version == before.version + 1
        assert set(now.waiting) <= set(now.playing) <= set(before.playing)
        if now.round > before.round:
            assert now.leader == min(now.playing, key=lambda s: (s - before.leader - 1) % seats)
    assert all(played.turn.score != 1 and len(played.turn.rolls) <= 3 for played in match.turns)


def test_fair_dice_are_even_and_depend_on_every_input():
    seed = bytes(32)
    faces = Counter(face for n in range(6000) for face in fair_draw(seed, 1, n, 6, 5))
    assert sum((n - 5000) ** 2 / 5000 for n in faces.values()) < 15.1
    inputs = [(seed, 1, 1), (b"x" * 32, 1, 1), (seed, 2, 1), (seed, 1, 2)]
    assert len({fair_draw(*each, 6, 100) for each in inputs}) == 4
    assert commitment(seed).startswith("66687aadf862bd776c8fc18b8e9f8e20")
