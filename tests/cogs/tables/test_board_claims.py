"""Whatever a board claims must follow from the rules, in seeded matches of every kind."""

import random
import re
from itertools import pairwise, product

import pytest

from bot.demo import walk
from bot.rules import KEEP, REROLL, Choice, Format, Keep, Roll, Rules, Turn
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
PLAYERS = tuple(Player(seat + 1, f"P{seat}") for seat in range(10))
KINDS = ("die", "held", "slot", "stay")
EMOJI = {f"{kind}{face}": f"<{kind}{face}>" for kind in KINDS for face in (0, *FACES)}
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


def every_position():
    for rules, (seats, matches) in product(RULES, ((2, 20), (3, 6), (10, 2))):
        yield from tables(rules, seats, matches, forfeits=0.005)
    yield from tables(Rules(Format.TOTAL, 12), 2, 2)
    for voyage in tables(Rules(Format.TOTAL, 5), 1, 10):
        if not voyage.ending:
            yield voyage._replace(kind=Kind.VOYAGE)


def rows_of_buttons(table):
    parts = walk(board_view(table, EMOJI, NOW).to_components())
    return [part["components"] for part in parts if part["type"] == 1]


def action(button):
    return button["custom_id"].split(":")[1]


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
    if found := claim(r"Keeping it loses the match. You need (\d+)"):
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


def test_a_board_offers_every_move_and_no_button_that_does_not_work():
    referee = Referee(LoadedDice())
    for table in every_position():
        buttons = [button for row in rows_of_buttons(table) for button in row]
        assert len(buttons) <= (6 if table.rules.house_rule else 4)
        assert not any(button.get("disabled") for button in buttons)
        if table.ending:
            assert sorted(map(action, buttons)) == ["more", "rematch", "review"]
            continue
        match, offered = table.match, []
        for button in buttons:
            _id, *arguments = map(int, button["custom_id"].split(":")[2:])
            at = (table, table.players[match.mover].id, *arguments[:1])
            if action(button) == "hint":
                assert referee.hint(*at).match.hinted
            elif action(button) != "more":
                offered.append(KEEP if action(button) == "keep" else Choice(True, *arguments[1:]))
                assert referee.move(*at, offered[-1]).match.version > match.version
        assert offered == list(match.choices or [REROLL])


def test_a_second_tap_makes_no_choice_takes_no_hint_and_starts_nothing():
    landed = set()
    for before, after in pairwise(every_position()):
        event = after.events[-1]
        if before.ending or not isinstance(event, Roll | Keep):
            continue
        move = "keep:" if isinstance(event, Keep) else "hold:" if event.hold else "roll:"
        ending = f":{event.hold}" if move == "hold:" else ""
        ((row, place),) = (
            (row, place)
            for row, buttons in enumerate(rows_of_buttons(before))
            for place, button in enumerate(buttons)
            if move in button["custom_id"] and button["custom_id"].endswith(ending)
        )
        for buttons in rows_of_buttons(after)[row : row + 1]:
            landed.update(map(action, buttons[place : place + 1]))
    assert landed == {"roll", "more", "review"}  # Roll is offered only where there is no choice


def test_the_scorecard_adds_up():
    checked = set()
    for table in every_position():
        match, shown = table.match, "\n".join(lines(table))
        last_round = match.round - match.roll_off
        turns = {
            seat: [p.turn.score for p in match.turns if p.seat == seat and p.round <= last_round]
            for seat in range(match.seats)
        }
        for seat, total, terms in re.findall(r"(?m)^(?:P(\d)|Total) (\d+) · ([\d…].*)", shown):
            own, latest = turns[int(seat or 0)], [int(n) for n in re.findall(r"\d+", terms)]
            assert (int(total), latest) == (sum(own), own[-len(latest) :]), shown
            assert ("…" in terms) == (latest != own), shown
            checked.add("a long sum" if "…" in terms else "a sum")
        for seat, won, to_win in re.findall(r"(?m)^P(\d) (?=[●○])(●*)(○*)", shown):
            assert len(won) == sum(each.top == (int(seat),) for each in match.rounds), shown
            assert len(won + to_win) == match.rules.length
            checked.add("rounds")
        for seat, score in re.findall(r"(?m)^P(\d)[ ●○]* · cargo (\d+)", shown):
            latest = match.latest_turn(int(seat))
            assert (latest.round, latest.turn.score) == (match.round, int(score)), shown
            checked.add("a cargo")
        if match.seats > 1 and not table.ending:
            listed = [int(seat) for seat in re.findall(r"(?m)^P(\d)", shown)]
            more = sum(map(int, re.findall(r"and (\d+) more", shown)))
            assert len(set(listed)) + more == len(match.playing), shown
            assert match.mover in listed
            assert max(match.standings[s] for s in listed) == max(
                match.standings[s] for s in match.playing
            )
    assert len(checked) == 4


def test_the_one_row_of_dice_is_the_latest_roll_and_the_words_agree_with_it():
    for table in every_position():
        match, shown = table.match, lines(table)
        rows = [line for line in shown if re.search(r"<[a-z]+\d>", line)]
        assert len(rows) == (not match.won_by_forfeit), shown
        if not (rows and (match.turn.rolls or match.turns)):
            continue
        turn = match.turn if match.turn.rolls else match.turns[-1].turn
        dice = re.findall(r"<([a-z]+)(\d)>", rows[0])
        assert sorted(int(face) for _, face in dice) == sorted(turn.rolls[-1]), shown
        assert sum(kind == "held" for kind, _ in dice) == turn.held
        free = [face for kind, face in dice if kind != "held"]
        below = shown[shown.index(rows[0]) + 1]
        if not match.turn.rolls:
            assert f"P{match.turns[-1].seat} " in below, shown
            assert re.search(rf"(cargo|got|:) {turn.score}\.", below), shown
        elif turn.cargo:
            assert f"{'+'.join(free)} = {turn.cargo}." in below, shown


def test_a_die_that_stays_is_marked_where_it_lay():
    places = set()
    for before, after in pairwise(tables(RULES[2], 2, 30)):
        event = after.events[-1]
        if isinstance(event, Roll):
            old, new = (re.findall(r"<([a-z]+)(\d)>", str(lines(t))) for t in (before, after))
            marked = [at for at, (kind, _) in enumerate(new) if kind == "stay"]
            assert len(marked) == (event.hold is not None)
            assert all(old[at][1] == new[at][1] == str(event.hold) for at in marked)
            places.update(marked)
    assert places == {3, 4}


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.format)
def test_a_groups_result_leads_with_the_winner_and_gives_equals_the_same_medal(rules):
    for table in tables(rules, 4, 50, forfeits=0.02):
        if not table.ending:
            continue
        match, shown = table.match, lines(table)
        assert f"P{table.winner} wins" in shown[0]
        assert shown[1].startswith(f"🥇 P{table.winner} · ")
        merits = {
            seat: (
                score,
                [
                    p.turn.score
                    for p in match.turns
                    if p.seat == seat and p.round > match.round - match.roll_off
                ],
            )
            for seat, score in enumerate(match.scores)
            if seat not in match.forfeited
        }
        best = sorted(merits.values(), reverse=True)
        medals = [
            ("🥇🥈🥉".index(medal), int(score))
            for medal, names, score in re.findall(r"([🥇🥈🥉]) (.+?) · (\d+)", "\n".join(shown))
            for _ in range(names.count("P") + sum(map(int, re.findall(r"(\d) more", names))))
        ]
        assert medals == [(best.index(each), each[0]) for each in best if best.index(each) < 3]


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
