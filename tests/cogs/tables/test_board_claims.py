"""Whatever a board claims must follow from the rules, in seeded matches of every kind."""

import random
import re
from itertools import product

import pytest

from bot.demo import walk
from bot.rules import KEEP, REROLL, Format, Keep, Rules, Turn
from bot.rules.match import steps
from bot.rules.turn import CARGOES, FACES
from bot.tables.modes import Kind
from bot.tables.referee import Referee
from bot.tables.table import Ending, Table, Terms
from cogs.tables.views.board import Circumstances, board_view
from cogs.tables.views.sentence import sentence
from cogs.tables.views.solo import Solo
from data.records import Player
from tests.support.playouts import play_out
from tests.support.world import LoadedDice, cargo

RULES = [
    Rules(Format.SINGLE, 1),
    Rules(Format.TOTAL, 3),
    Rules(Format.WINS, 2, house_rule=True),
    Rules(Format.TARGET, 20),
]
PLAYERS = tuple(Player(seat + 1, f"P{seat}") for seat in range(4))
EMOJI = {f"{kind}{face}": "🎲" for kind in ("die", "held", "slot") for face in (0, *FACES)}
NOW = Circumstances(True, 1, None, False, None, {}, Solo())


def new_table(seats, terms):
    return Table(1, Kind.OPEN, 1, 1, "en", PLAYERS[:seats], terms, b"", 0, 1, 1)


def tables(rules, seats, matches, forfeits=0.0):
    """Every position of some matches."""
    rng = random.Random(seats)
    for _ in range(matches):
        _, events = play_out(rules, seats, rng, forfeits=forfeits)
        for count, match in enumerate(steps(rules, seats, events), 1):
            yield new_table(seats, Terms())._replace(
                events=tuple(events[:count]), match=match, ending=Ending.WON if match.over else None
            )


def lines(table):
    parts = walk(board_view(table, EMOJI, NOW).to_components())
    return "\n".join(p["content"] for p in parts if "content" in p).replace("**", "").splitlines()


def after_keeping(match, score):
    return match._replace(turn=Turn((cargo(score),))).apply(Keep(match.mover))


def margin(match, score):
    """How far ahead of the best rival a cargo would put the mover."""
    if match.counts_totals:
        rivals = (match.standings[seat] for seat in match.playing if seat != match.mover)
        return match.scores[match.mover] + score - max(rivals)
    return score - max(match.cargoes.values())


def brings(match, score, prize):
    after = after_keeping(match, score)
    if "the round" in prize:
        return not after.over and after.scores[match.mover] > match.scores[match.mover]
    if "win" in prize:
        return after.winner == match.mover
    return margin(match, score) == 0 if "tie" in prize else margin(match, score) > 0


def check_sentence(match):
    """Return the kinds of claim that it made."""
    said, held = sentence(match, "P").replace("**", ""), match.turn.cargo
    claims = set()

    def claim(pattern):
        if found := re.search(pattern, said):
            claims.add(pattern)
        return found

    if found := claim(r"You need (\d+) to (.*)"):
        least = next(score for score in CARGOES if brings(match, score, found[2]))
        assert int(found[1]) == least > (held or 0), said
    if found := claim(r"Keep it to (.*)"):
        assert brings(match, held, found[1]), said
    if found := claim(r"Any cargo (.*)"):
        assert all(brings(match, score, found[1]) for score in CARGOES), said
    if claim("That ties"):
        assert margin(match, held) == 0, said
    if found := claim(r"That loses the match. You need (\d+)"):
        assert after_keeping(match, held).winner not in (None, match.mover), said
        assert margin(match, int(found[1])) == 1, said
    if claim("out of reach"):
        assert margin(match, 12) < 0, said
    if claim("already yours"):
        assert margin(match, 0) > 0, said
        assert after_keeping(match, 2).winner == match.mover, said
    if found := claim(r"The (.*) came too early"):
        assert {int(face) for face in re.findall(r"\d", found[1])} <= set(match.turn.free), said
    if held and after_keeping(match, held).winner == match.mover:
        assert "Keep it to win!" in said
    return claims


def test_the_sentence_is_true():
    claims = set()
    for rules, seats in product(RULES, (2, 3, 4)):
        for table in tables(rules, seats, 25, forfeits=0.01):
            if not table.ending:
                claims |= check_sentence(table.match)
    assert len(claims) == 8


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.format)
def test_a_duel_takes_at_most_eight_lines_with_one_win_chance(rules):
    for table in tables(rules, 2, 20):
        shown = lines(table)
        assert len(shown) <= 8, shown
        assert "".join(shown).count("%") == (not table.ending), shown


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.format)
def test_a_groups_result_leads_with_the_winner_and_ranks_everyone_once(rules):
    for table in tables(rules, 4, 50, forfeits=0.02):
        if table.ending:
            shown = lines(table)
            assert f"P{table.winner} wins" in shown[0]
            ranking = "\n".join(shown).partition("🥇")[2]
            ranked = [int(seat) for seat in re.findall(r"P(\d)", ranking)]
            assert ranked[0] == table.winner
            assert sorted(ranked) == [0, 1, 2, 3]
            stayed = [table.match.scores[s] for s in ranked if s not in table.match.forfeited]
            assert stayed == sorted(stayed, reverse=True)


def test_quick_roll_about_halves_the_presses_of_the_same_matches():
    def play(quickly):
        referee, presses, logs = Referee(LoadedDice()), 0, []
        for _ in range(50):
            table = referee.begin(new_table(2, Terms()))
            while not table.ending:
                match = table.match
                at = (table, table.players[match.mover].id, match.version)
                if quickly and not match.choices:
                    table = referee.quick_roll(*at)
                else:
                    table = referee.move(*at, KEEP if match.turn.score > 6 else REROLL)
                presses += 1
            logs.append(table.events)
        return presses, logs

    (few, quick_logs), (many, logs) = play(quickly=True), play(quickly=False)
    assert quick_logs == logs
    assert few < 0.55 * many
