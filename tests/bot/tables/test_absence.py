import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.records import verify
from bot.records.record import record
from bot.rules import KEEP, REROLL, Format, Roll
from bot.rules.dice import fair_draw
from bot.solver.coach import advise
from bot.tables.absence import as_contested, is_no_show
from bot.tables.modes import Kind
from bot.tables.referee import Referee
from bot.tables.table import Ending, Table, Terms
from data.records import Player
from tests.support.playouts import any_rules
from tests.support.world import BUST, LoadedDice, cargo

CLOCK, SLOW, PLAYS = "clock", "slow", "plays"


def seated(referee, seats, terms, seed=b"0"):
    players = tuple(Player(seat + 1, "") for seat in range(seats))
    return referee.begin(Table(1, Kind.OPEN, 1, 1, "en", players, terms, seed, 0, 1, 1))


def move(referee, table, choice):
    return referee.move(table, table.match.mover + 1, table.version, choice)


def played(seats, format, *turns):
    dice = LoadedDice()
    referee = Referee(dice)
    table = seated(referee, seats, Terms(format))
    for how, score in turns:
        dice.load(*([cargo(score)] if score else BUST))
        if how != CLOCK:
            table = move(referee, table, REROLL)
        table = move(referee, table, KEEP) if how == PLAYS else referee.time_out(table)
    return table


@pytest.mark.parametrize(
    ("turns", "winner"),
    [
        ([(CLOCK, 11), (PLAYS, 5), (PLAYS, 7)], 2),
        ([(PLAYS, 7), (PLAYS, 5), (CLOCK, 11)], 0),
        ([(CLOCK, 11), (PLAYS, 5), (CLOCK, 9)], 1),
        ([(CLOCK, 11), (CLOCK, 11), (PLAYS, 2)], 2),
        ([(SLOW, 11), (CLOCK, 12)], 0),
        ([(CLOCK, 0), (SLOW, 11)], 1),
        ([(CLOCK, 11), (CLOCK, 5), (CLOCK, 0)], None),
    ],
)
def test_a_single_round_goes_to_the_best_of_those_who_came(turns, winner):
    table = played(len(turns), Format.SINGLE, *turns)
    assert (table.winner, table.ending) == (winner, Ending.ABSENT if winner is None else Ending.WON)


@pytest.mark.parametrize("no_shows", [(11,), (11, 12), (11, 11), (12, 11, 11)])
def test_the_winners_last_move_stands_when_no_shows_forfeit(no_shows):
    table = played(len(no_shows) + 1, Format.SINGLE, *((CLOCK, n) for n in no_shows), (PLAYS, 9))
    assert (table.winner, table.match.standings) == (len(no_shows), (*no_shows, 9))


def test_a_hint_does_not_chase_a_no_shows_cargo():
    table = played(3, Format.SINGLE, (CLOCK, 11), (PLAYS, 5)).play(Roll(2, cargo(9)))
    match = as_contested(table)
    assert (match.to_beat, advise(match).chances[KEEP]) == (5, 1)


def test_someone_who_rolled_once_beats_someone_who_never_came():
    assert played(2, Format.WINS, (CLOCK, 12), (SLOW, 11), (CLOCK, 0)).winner == 1


def test_a_slow_turn_is_not_the_first_of_two_misses():
    table = played(2, Format.TOTAL, (PLAYS, 5), (SLOW, 8), (CLOCK, 8))
    assert (table.ending, table.match.standings) == (None, (5, 16))


@given(any_rules, st.lists(st.sampled_from([0, 0.5, 1]), min_size=2, max_size=5), st.integers())
def test_no_no_show_ever_wins_and_every_such_match_ends_and_verifies(rules, presence, seed):
    rng, referee = random.Random(seed), Referee(fair_draw)
    length = None if rules.format is Format.SINGLE else rules.length
    table = seated(referee, len(presence), Terms(rules.format, length), rng.randbytes(8))
    while not table.ending:
        match = table.match
        if rng.random() < 0.03:
            table = referee.forfeit(table, rng.choice(match.playing) + 1)
        elif rng.random() < presence[match.mover]:
            table = move(referee, table, KEEP if match.choices else REROLL)
        else:
            table = referee.time_out(table)
    assert table.winner is None or not is_no_show(table.events, table.winner)
    verify.check(verify.Claimed.of(record(table._replace(ended_at=0))))
