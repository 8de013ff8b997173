"""Each claim is checked against what it asserts, worked out afresh through the rules engine."""

import random
import re
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import pytest

from bot.rules import KEEP, Format, Keep, Refusal, Roll, Rules, Turn, steps
from bot.rules.turn import CARGOES, FACES
from bot.solver.coach import is_exact, win_chances
from bot.solver.positions import Position, holding
from bot.solver.reasons import Claim, explain
from bot.solver.sentences import SENTENCES, why
from tests.bot.rules.test_match import after, begin
from tests.support.playouts import play_out

SHORT = [(Format.SINGLE, 1), (Format.TOTAL, 2), (Format.WINS, 2), (Format.TARGET, 10)]
PAIRS = list(combinations_with_replacement(FACES, 2))
TINY = 1e-12


def ends_turn(match, score):
    if score:
        return match._replace(turn=holding(score, 1)).apply(Keep(match.mover))
    return match._replace(turn=Turn(((1,) * 5,) * 2)).apply(Roll(match.mover, (1,) * 5))


def wins_if(match, cargo, mine, theirs):
    """Whether the mover wins with this cargo, if every later turn has the given score."""
    me, match = match.mover, ends_turn(match, cargo)
    while not match.over and match.round <= match.rules.length + 20:  # rivals can tie for ever
        match = ends_turn(match, mine if match.mover == me else theirs)
    return match.winner == me


class Oracle:
    """One turn's prospects, by trying every throw of the cargo dice."""

    def __init__(self, match):
        self.house_rule = match.rules.house_rule
        self.reroll = cache(self._reroll)
        self.worth = None
        if is_exact(match):
            self.worth = {c: win_chances(ends_turn(match, c))[match.mover] for c in CARGOES}

    def value(self, choice, cargo, left):
        return self.reroll(choice.hold, left) if choice.reroll else self.worth[cargo]

    def _reroll(self, hold, left):
        throws = list(product([hold] if hold else FACES, FACES))
        return sum(self._best(dice, left - 1) for dice in throws) / len(throws)

    def _best(self, dice, left):
        holds = (None, *dice) if self.house_rule else (None,)
        return max([self.worth[sum(dice)], *(self.reroll(hold, left) for hold in holds if left)])


def ends(choice):
    return [sum(dice) for dice in product([choice.hold] if choice.hold else FACES, FACES)]


def number(figure):
    return float(figure.strip("<>%"))


def check(match, oracle, digits=1):
    explained = explain(match, digits)
    advice, figures, ticked, beat, claim = explained
    me, cargo, left, best = match.mover, match.turn.score, match.turn.rolls_left, advice.best
    sentence, reroll = why(match, explained), advice.reroll
    shown = {choice: number(figure) for choice, figure in figures.items()}
    shares = [int(share) for share in re.findall(r"(\d+)%", sentence)]
    assert 0 not in shares
    if shares and left == 1:
        higher = sum(end > cargo for end in ends(reroll)) / len(ends(reroll))
        lower = sum(end < cargo for end in ends(reroll)) / len(ends(reroll))
        for word, share in re.findall(r"(higher|lower) (?:only )?(\d+)%", sentence):
            assert int(share) == round(100 * (higher if word == "higher" else lower))

    if oracle.worth:
        values = {choice: oracle.value(choice, cargo, left) for choice in match.choices}
        top = [choice for choice in values if values[choice] > max(values.values()) - TINY]
        assert list(ticked) == ([] if len(top) == len(values) else top)
        assert values[reroll] > max(v for c, v in values.items() if c.reroll) - TINY
        assert all(abs(shown[c] - 100 * values[c]) <= 10**-digits for c in values)
        assert all(shown[choice] == max(shown.values()) for choice in ticked)
    assert best in ticked or not ticked
    assert (not ticked) == (claim in (Claim.LOST_ANYWAY, Claim.WON_ANYWAY, Claim.NO_DIFFERENCE))

    start = match.scores if match.counts_totals else (0,) * match.seats
    rivals = [start[seat] + match.cargoes.get(seat, 0) for seat in match.playing if seat != me]
    if "{beat}" in SENTENCES[claim] or claim is Claim.ONLY_TIES:
        assert 0 <= beat == max(rivals) - start[me]
    elif ticked and not oracle.worth and claim is not Claim.KEEPING_WINS:
        # Averages are shown, and only a cargo to beat can explain going against them.
        assert shown[best] >= shown[reroll if best == KEEP else KEEP]

    match claim:
        case Claim.LOST_ANYWAY:
            assert not wins_if(match, 12, mine=12, theirs=0)
        case Claim.WON_ANYWAY:
            assert wins_if(match, 2, mine=0, theirs=12)
        case Claim.NO_DIFFERENCE:
            if not oracle.worth:
                assert len({ends_turn(match, score).scores for score in CARGOES}) == 1
            assert wins_if(match, 12, mine=12, theirs=0)
            assert not wins_if(match, 2, mine=0, theirs=12)
        case Claim.BOTH_BEAT:
            assert {KEEP, reroll} <= set(ticked)
            assert min(cargo, *ends(reroll)) > beat
        case Claim.AS_GOOD:
            assert {KEEP, reroll} <= set(ticked)
            assert shown[KEEP] == shown[reroll]
        case Claim.KEEPING_WINS:
            assert best == KEEP
            assert wins_if(match, cargo, mine=0, theirs=12)
        case Claim.NOTHING_HIGHER:
            assert (cargo, best) == (12, KEEP)
        case Claim.SHORT:
            assert best.reroll
            assert cargo < beat < 12
        case Claim.SHORT_OF_MIDNIGHT:
            assert best.reroll
            assert cargo < beat == 12
        case Claim.ONLY_TIES:
            assert best.reroll
            assert cargo == beat
        case Claim.AHEAD | Claim.AHEAD_SO_FAR:
            assert (best, match.waiting == (me,)) == (KEEP, claim is Claim.AHEAD)
            assert all(min(ends(c)) <= beat < cargo for c in match.choices if c.reroll)
        case Claim.NOTHING_TO_LOSE:
            assert best == reroll
            assert min(ends(reroll)) >= cargo
        case Claim.LOOKS_THE_SAME:
            assert figures[KEEP] == figures[reroll]
            assert (KEEP in ticked) != (reroll in ticked)
        case Claim.CLOSE:
            assert figures[KEEP] != figures[reroll]
            assert abs(shown[KEEP] - shown[reroll]) < 0.5
        case Claim.LIKELY_HIGHER | Claim.WORTH_THE_RISK:
            assert shown[reroll] > shown[KEEP]
            assert (shares[0] > shares[1]) == (claim is Claim.LIKELY_HIGHER)
        case Claim.LIKELY_LOWER:
            assert shown[KEEP] > shown[reroll]
            assert shares[0] > shares[1]
        case Claim.NOT_WORTH_THE_RISK:
            assert shown[KEEP] > shown[reroll]
            assert shares[0] >= shares[1]
        case _:
            pytest.fail(f"{claim} has no check")
    return claim


def situations(rules):
    """Every pair of scores and cargo to face, but only one of those that play out alike."""
    found = {}
    rounds = (1, 2) if rules.format is Format.TOTAL else (None,)
    for where in product(rounds, range(13), range(13), (None, 0, *CARGOES)):
        try:
            match = Position(rules, 12, 1, *where).match()
        except Refusal:
            continue
        oracle, last = Oracle(match), len(match.waiting) == 1
        worth = tuple(round(each, 12) for each in oracle.worth.values())
        found.setdefault((worth, last, explain(match).beat), (match, oracle))
    return found.values()


@pytest.mark.parametrize("house_rule", [False, True])
@pytest.mark.parametrize(("format", "length"), SHORT)
def test_every_two_player_position_of_the_short_formats(format, length, house_rule):
    cargoes = PAIRS if house_rule else {sum(pair): pair for pair in PAIRS}.values()
    turns = [holding(low + high, left, high) for low, high in cargoes for left in (1, 2)]
    claims = Counter(
        check(match._replace(turn=turn), oracle)
        for match, oracle in situations(Rules(format, length, house_rule))
        for turn in turns
    )
    assert claims.total() >= 13 * 22
    assert len(claims) >= 9


@pytest.mark.parametrize("house_rule", [False, True])
def test_seeded_matches_of_two_to_ten(house_rule):
    rng, claims = random.Random(21), set()
    formats = [*SHORT, (Format.TOTAL, 5)]
    for (format, length), seats, _ in product(formats, (2, 3, 4, 10), range(5)):
        rules = Rules(format, length, house_rule)
        for match in steps(rules, seats, play_out(rules, seats, rng, forfeits=0.005)[1]):
            if match.choices:
                claims.add(check(match, Oracle(match), digits=rng.choice((1, 2))))
    assert len(claims) >= 14


@pytest.mark.parametrize(
    ("rules", "position", "claim"),
    [
        (Rules(Format.WINS, 3), {"facing": 0}, Claim.NO_DIFFERENCE),
        (Rules(Format.WINS, 3), {"facing": 0, "mine": 2}, Claim.WON_ANYWAY),
        (Rules(Format.TOTAL, 5), {"round": 5, "theirs": 13}, Claim.LOST_ANYWAY),
        (Rules(Format.SINGLE, 1, True), {"facing": 5, "high_die": 6}, Claim.BOTH_BEAT),
        # Too unlikely for a float, but neither is impossible.
        (Rules(Format.TOTAL, 20), {"round": 11, "theirs": 110}, Claim.NO_DIFFERENCE),
        (Rules(Format.TOTAL, 20), {"round": 11, "mine": 110}, Claim.NO_DIFFERENCE),
    ],
)
def test_when_the_choice_does_not_matter(rules, position, claim):
    assert explain(Position(rules, 7, 1, **position).match()).claim is claim


@pytest.mark.parametrize(
    ("format", "seats", "cargo", "left", "claim"),
    [
        ("total", 3, 7, 1, Claim.AS_GOOD),
        ("total", 3, 8, 2, Claim.LOOKS_THE_SAME),
        ("single", 2, 8, 2, Claim.CLOSE),
    ],
)
def test_near_things(format, seats, cargo, left, claim):
    match = begin(format, seats=seats)._replace(turn=holding(cargo, left))
    assert check(match, Oracle(match)) is claim


def test_in_a_group_a_sure_win_is_not_rerolled_for_a_better_average():
    match = after(begin("total", 2, seats=3), 0, 12, 0)._replace(turn=holding(3, 2))
    assert (match.mover, match.waiting) == (1, (1, 2, 0))
    assert explain(match).claim is Claim.WON_ANYWAY
    match = match._replace(scores=(0, 10, 0))
    assert explain(match).claim is Claim.KEEPING_WINS


def test_in_a_group_only_a_tie_can_keep_a_round_from_a_midnight():
    match = after(begin("wins", 2, seats=3), 12, 0)._replace(turn=holding(9, 1))
    assert explain(match).claim is Claim.SHORT_OF_MIDNIGHT
    match = after(begin("wins", 2, seats=3), 12, 12)._replace(turn=holding(9, 1))
    assert explain(match).claim is Claim.NO_DIFFERENCE
