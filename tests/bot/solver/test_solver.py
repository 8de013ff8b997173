import random
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules import KEEP, REROLL, Format, Keep, Reason, Refusal, Roll, Rules, steps
from bot.solver.coach import advise, chances_after, is_exact, win_chances
from bot.solver.computer import Level
from bot.solver.duels import KINDS
from bot.solver.positions import Position, holding
from bot.solver.review import decisions, luck, review
from bot.solver.strategy import keep_for_average, keep_for_round, percentile, score_chances
from bot.solver.turns import POINTS, throws, turn_solver
from tests.bot.rules.test_match import after, begin
from tests.support.playouts import any_rules, play_out

exactly_solved = st.one_of(
    st.tuples(any_rules, st.just(2)),
    st.tuples(
        st.builds(Rules, st.just(Format.SINGLE), st.just(1), st.booleans()), st.integers(3, 10)
    ),
)


@pytest.mark.parametrize(
    ("format", "chance"),
    [
        ("single", 0.4954683096),
        ("total", 0.4983367083),
        ("wins", 0.4988562338),
        ("target", 0.4999915342),
    ],
)
def test_the_lead_off_players_chance(format, chance):
    assert win_chances(begin(format))[0] == pytest.approx(chance, abs=1e-10)


@pytest.mark.parametrize(
    ("format", "round", "mine", "theirs", "facing", "cargo", "rolls", "keep", "reroll"),
    [
        ("single", None, 0, 0, None, 8, 2, 0.7451701897, 0.7468569180),
        ("single", None, 0, 0, None, 7, 1, 0.6587401438, 0.6803323095),
        ("single", None, 0, 0, 7, 7, 1, 0.4954683096, 0.4992447183),
        ("single", None, 0, 0, 10, 8, 1, 0, 0.1246223591),
        ("total", 1, 0, 0, 10, 8, 1, 0.4352081619, 0.4055487127),
        ("total", 3, 7, 15, 6, 8, 2, 0.2577783848, 0.2569944146),
        ("wins", None, 1, 2, 8, 8, 2, 0.2490737931, 0.2726874749),
        ("wins", None, 2, 1, None, 6, 1, 0.7922924584, 0.8414071163),
        ("target", None, 41, 44, 7, 10, 2, 0.4954683096, 0.2284743251),
        ("target", None, 45, 40, None, 5, 1, 0.8947950468, 0.9145875798),
    ],
)
def test_reference_positions(format, round, mine, theirs, facing, cargo, rolls, keep, reroll):
    odds = Position(Rules.of(Format(format)), cargo, rolls, round, mine, theirs, facing).odds()
    assert odds == pytest.approx({KEEP: keep, REROLL: reroll}, abs=1e-10)


def test_the_best_averages():
    assert turn_solver(False).value(POINTS)[0] == pytest.approx(
        160042333703 / 39182082048, abs=1e-12
    )
    assert turn_solver(True).value(POINTS)[0] == pytest.approx(
        169123624727 / 39182082048, abs=1e-12
    )
    assert (keep_for_average(2), keep_for_average(1)) == (8, 7)
    assert (keep_for_round(2), keep_for_round(1)) == (9, 8)


def check_one_step(match):
    """The chances must be what the rules engine's next step gives, with the best choice made."""
    worth = {}
    for choice in match.choices or [REROLL]:
        moves = [(Keep(match.mover), 1)]
        if choice.reroll:
            dice = throws(match.turn.dice_to_throw(choice.hold))
            moves = [(Roll(match.mover, faces, choice.hold), p) for faces, p in dice]
        nexts = [(win_chances(match.apply(event)), p) for event, p in moves]
        worth[choice] = [sum(c[seat] * p for c, p in nexts) for seat in range(match.seats)]
    best = max(worth.values(), key=lambda chances: chances[match.mover])
    assert win_chances(match) == pytest.approx(best, abs=1e-11)
    assert sum(win_chances(match)) == pytest.approx(1, abs=1e-11)
    for choice, chances in chances_after(match).items() if match.choices else ():
        assert chances == pytest.approx(worth[choice], abs=1e-11)


@given(any_rules, st.integers(2, 10) | st.just(2), st.integers())
def test_every_value_follows_from_the_next_step(rules, seats, seed):
    rng = random.Random(seed)
    _, events = play_out(rules, seats, rng, forfeits=0.02)
    exact = [match for match in steps(rules, seats, events) if not match.over and is_exact(match)]
    for match in rng.sample(exact, min(4, len(exact))):
        check_one_step(match)


@pytest.mark.parametrize("house_rule", [False, True])
@pytest.mark.parametrize(("format", "length"), [("total", 20), ("wins", 10), ("target", 200)])
def test_the_longest_matches_are_exact_too(format, length, house_rule):
    rules, rng = Rules(Format(format), length, house_rule), random.Random(length)
    matches = list(steps(rules, 2, play_out(rules, 2, rng)[1]))[:-1]
    for match in [matches[0], *rng.sample([m for m in matches if m.turn.rolls_left == 1], 12)]:
        check_one_step(match)


@pytest.mark.parametrize(("format", "short"), [("total", 3), ("wins", 2), ("target", 15)])
def test_a_long_table_serves_a_short_match(format, short):
    kind, position = KINDS[Format(format)], (short, 2, 1, 0, None)
    assert kind(short, False).chances(*position) == pytest.approx(
        kind(10 + short, False).chances(*position)
    )


@pytest.mark.parametrize(
    ("rules", "seats", "games"),
    [
        (Rules(Format.TOTAL, 2), 2, 1500),
        (Rules(Format.WINS, 2, house_rule=True), 2, 700),
        (Rules(Format.TARGET, 12), 2, 1000),
        (Rules(Format.SINGLE, 1), 3, 2000),
        (Rules(Format.SINGLE, 1), 10, 800),
    ],
)
def test_simulation_agrees_with_the_solver(rules, seats, games):
    """After the first turn the chances are far from even, so agreement there means something."""
    rng, won, expected, variance = random.Random(seats), {}, {}, {}
    for _ in range(games):
        match, events = play_out(rules, seats, rng, Level.CAPTAIN.choose)
        early = next(m for m in steps(rules, seats, events) if m.turns)
        chance, group = win_chances(early)[early.leader], early.turns[0].turn.score // 5
        won[group] = won.get(group, 0) + (match.winner == early.leader)
        expected[group] = expected.get(group, 0) + chance
        variance[group] = variance.get(group, 0) + chance * (1 - chance)
    assert len(won) == 3
    for group, wins in won.items():
        assert abs(wins - expected[group]) < 3.5 * sqrt(variance[group]) + 1


@given(exactly_solved, st.integers())
def test_start_luck_and_choices_add_up_to_the_result(game, seed):
    rules, seats = game
    match, events = play_out(rules, seats, random.Random(seed))
    found, made = review(rules, seats, events), decisions(rules, seats, events)
    assert len(found.curve) == match.throws + 1
    by_rolls = [split.luck for split in found.splits]
    assert luck(match, events[0].seat, made) == pytest.approx(by_rolls, abs=1e-7)
    for seat, split in enumerate(found.splits):
        assert sum(split) == pytest.approx(int(seat == match.winner), abs=1e-9)
        costs = sum(decision.cost for decision in made if decision.before.mover == seat)
        assert split.own_choices == pytest.approx(-costs, abs=1e-7)


@given(exactly_solved, st.integers())
def test_the_captain_gives_nothing_away(game, seed):
    rules, seats = game
    _, events = play_out(rules, seats, random.Random(seed), Level.CAPTAIN.choose)
    assert sum(decision.cost for decision in decisions(rules, seats, events)) < 1e-10


def test_the_levels_differ_in_their_decisions():
    def choices(cargo, facing):
        match = Position(Rules.of(Format.SINGLE), cargo, 1, facing=facing).match()
        return [level.choose(match) for level in Level]

    assert choices(3, 0) == [KEEP, REROLL, KEEP]
    assert choices(9, 10) == [KEEP, KEEP, REROLL]
    assert choices(7, None) == [KEEP, KEEP, REROLL]


@pytest.mark.parametrize(
    ("format", "length", "earlier", "cargo", "best"),
    [
        ("total", 3, (11, 0), 9, KEEP),  # the round decides nothing
        ("total", 3, (0, 0), 5, REROLL),
        ("total", 1, (11, 0), 9, REROLL),  # the last round
        ("total", 1, (3, 0), 5, KEEP),
        ("wins", 2, (10,), 9, REROLL),
        ("wins", 2, (2,), 3, REROLL),  # ahead, with one still to play
        ("target", 10, (11, 0), 9, REROLL),
    ],
)
def test_three_players_in_a_long_format_get_a_rule_of_thumb(format, length, earlier, cargo, best):
    match = after(begin(format, length, seats=3), *earlier)._replace(turn=holding(cargo, 1))
    assert advise(match)[:2] == (best, None)


@pytest.mark.parametrize(
    ("format", "position", "reason"),
    [
        ("single", {"cargo": 13}, Reason.IMPOSSIBLE_CARGO),
        ("single", {"rolls_left": 0}, Reason.IMPOSSIBLE_ROLLS),
        ("single", {"facing": 1}, Reason.IMPOSSIBLE_FACING),
        ("single", {"mine": 3}, Reason.IMPOSSIBLE_SCORE),
        ("single", {"high_die": 3}, Reason.IMPOSSIBLE_HOLD),
        ("total", {"mine": 7}, Reason.NEEDS_ROUND),
        ("total", {"round": 6}, Reason.IMPOSSIBLE_ROUND),
        ("total", {"round": 2, "theirs": 13}, Reason.IMPOSSIBLE_SCORE),
        ("total", {"round": 3, "mine": 1}, Reason.IMPOSSIBLE_SCORE),
        ("wins", {"mine": 3}, Reason.IMPOSSIBLE_SCORE),
        ("wins", {"round": 3, "mine": 2, "theirs": 1}, Reason.IMPOSSIBLE_WINS),
        ("target", {"mine": 50}, Reason.IMPOSSIBLE_SCORE),
        ("target", {"mine": -2}, Reason.IMPOSSIBLE_SCORE),
    ],
)
def test_impossible_positions(format, position, reason):
    with pytest.raises(Refusal) as refusal:
        Position(Rules.of(Format(format)), **{"cargo": 8, "rolls_left": 1, **position}).odds()
    assert refusal.value.reason is reason


def test_a_voyages_percentile():
    bust = 1 - 42314697971 / 78364164096
    assert (percentile(0, 5), percentile(2, 5)) == pytest.approx((0, bust**5))
    assert percentile(60, 5) == pytest.approx(1 - score_chances()[12] ** 5)
    rng, rules = random.Random(5), Rules(Format.TOTAL, 5)
    totals = [play_out(rules, 1, rng, Level.MATE.choose)[0].scores[0] for _ in range(1500)]
    below = sum(total < 25 for total in totals) / len(totals)
    assert percentile(25, 5) == pytest.approx(below, abs=0.04)
