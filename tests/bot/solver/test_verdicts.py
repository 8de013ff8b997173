"""Each verdict is checked against sums that are worked out afresh, decision by decision."""

import random
from itertools import product

import pytest

from bot.rules import KEEP, Format, Keep, Rules, replay
from bot.solver.computer import Level
from bot.solver.review import decisions, luck, review
from bot.solver.strategy import percentile
from bot.solver.verdicts import Play, Points, Verdict, margin, tally, verdict
from tests.support.playouts import play_out

GAMES = [
    *((Format.SINGLE, 1, seats) for seats in (2, 3, 5, 10)),
    (Format.TOTAL, 2, 2),
    (Format.WINS, 2, 2),
    (Format.TARGET, 10, 2),
]


def played(rules, seats, rng):
    """Each seat plays perfectly, at random, or leaves its choices to the clock."""
    styles = rng.choices(["perfect", "random", "clock"], k=seats)

    def choose(match):
        if styles[match.mover] == "perfect":
            return Level.CAPTAIN.choose(match)
        return KEEP if styles[match.mover] == "clock" else rng.choice(match.choices)

    events = [
        Keep(event.seat, by_clock=True)
        if isinstance(event, Keep) and styles[event.seat] == "clock"
        else event
        for event in play_out(rules, seats, rng, choose)[1]
    ]
    return replay(rules, seats, events), events


def check_tally(made, reader):
    right, count, claim = tally(made, reader)
    theirs = [d for d in made if reader in (None, d.before.mover)]
    wrong = [d.by_clock for d in theirs if d.values[d.chosen] < max(d.values.values()) - 1e-9]
    assert count == sum(not d.by_clock for d in theirs)
    assert count - right == wrong.count(False)
    assert {
        Play.SOME_WRONG: False in wrong,
        Play.ONLY_THE_CLOCK_WRONG: set(wrong) == {True},
        Play.ALL_RIGHT: count and not wrong,
        Play.NO_CHOICE: not count and not wrong,
    }[claim]
    return claim


def check_verdict(match, points, made, reader):
    claim = verdict(match, points, made, reader)
    seat = match.winner if reader is None else reader
    mine, winners, (right, count, _) = points[seat], points[match.winner], tally(made, seat)
    sign = 1 if seat == match.winner else -1
    dice, own, rivals = sign * mine.luck, sign * mine.own_choices, sign * mine.others_choices
    assert {
        Verdict.CHOICES: own + rivals > max(dice, 0) and (reader is None or right < count or own),
        Verdict.RIVALS_MISTAKES: rivals > max(dice, 0, own)
        or (rivals > own and own + rivals > dice),
        Verdict.DICE_AND_CHOICES: 0 < own + rivals <= dice,
        Verdict.DICE: own + rivals <= 10 and dice >= 2 * max(own + rivals, 1),
        Verdict.LUCK_SAVED_THE_WINNER: winners.own_choices < -10
        and winners.luck > 100 - winners.start
        and dice > 0,
        Verdict.LUCK_BEAT_BETTER_PLAY: seat != match.winner
        and right > count / 2
        and mine.own_choices > winners.own_choices + 10
        and mine.luck < 0 < winners.luck,
    }[claim], (claim, mine, winners)
    return claim


@pytest.mark.parametrize("house_rule", [False, True])
def test_every_verdict_fits_the_figures_for_every_reader(house_rule):
    rng, verdicts, tallies = random.Random(21), set(), set()
    for (format, length, seats), _ in product(GAMES, range(40)):
        rules = Rules(format, length, house_rule)
        match, events = played(rules, seats, rng)
        made = decisions(rules, seats, events)
        points = [Points.of(split) for split in review(rules, seats, events).splits]
        for seat, by_dice in enumerate(luck(match, events[0].seat, made)):
            own = sum(d.shift[seat] for d in made if d.before.mover == seat)
            others = sum(d.shift[seat] for d in made) - own
            assert sum(points[seat]) == 100 * (seat == match.winner)
            assert points[seat][2:] == pytest.approx((100 * own, 100 * others), abs=0.5001)
            assert points[seat].luck == pytest.approx(100 * by_dice, abs=1.5)
        for reader in (None, *range(seats)):
            tallies.add(check_tally(made, reader))
            verdicts.add(check_verdict(match, points, made, reader))
    assert (len(verdicts), tallies) == (6, set(Play))


@pytest.mark.parametrize(("seats", "house_rule"), list(product((1, 2), (False, True))))
def test_a_better_move_shows_a_higher_figure_or_none(seats, house_rule):
    rules, rng = Rules(Format.TOTAL, 5, house_rule), random.Random(seats)
    made = [d for _ in range(30) for d in decisions(rules, seats, play_out(rules, seats, rng)[1])]
    mistakes = [decision for decision in made if decision.cost > 1e-9]
    assert len(mistakes) > 20
    for decision in mistakes:
        if figures := margin(decision):
            best, chosen = (float(figure.strip("<>%")) for figure in figures)
            assert best > chosen or (best == chosen and set("<>") & set("".join(figures)))
        else:
            assert decision.cost < (0.01 if seats == 1 else 0.001)


def test_a_voyage_is_judged_by_the_share_that_its_board_says_it_beats():
    match, _ = play_out(Rules(Format.TOTAL, 5), 1, random.Random(1))
    shares = {}
    for total in range(61):
        claim = verdict(match._replace(scores=(total,)), [], [], 0)
        shares.setdefault(claim, []).append(round(100 * percentile(total, 5)))
    lean, fair, rich = shares.values()
    assert list(shares) == [Verdict.LEAN_VOYAGE, Verdict.FAIR_VOYAGE, Verdict.RICH_VOYAGE]
    assert max(lean) < 100 / 3 < min(fair) < max(fair) < 200 / 3 < min(rich)
