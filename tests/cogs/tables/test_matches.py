"""Whole matches, as members play them."""

import pytest

from bot.demo import labels_of
from tests.support.world import BUST, cargo, refused

pytestmark = pytest.mark.both_databases


async def test_a_challenge_played_to_a_winner_is_on_the_leaderboard_after_a_restart(world):
    board = await world.slash(world.anne, "ship", opponent=world.ben)
    assert board.pinged == [world.ben.id]
    await world.press(world.ben, board, "Accept")
    assert "First to win 3 rounds" in board
    await world.turns(board, 8, 5, 0, 9, 7, 3)

    assert "🏆 Anne wins 3–0" in board
    _, announcement = world.posts()
    assert "Anne wins 3–0" in announcement
    assert announcement.pinged == []

    await world.restart()
    assert len(world.posts()) == 2
    leaderboard = await world.slash(world.ben, "leaderboard")
    assert "🥇 Anne · 1–0" in leaderboard
    assert "`2.` Ben · 0–1 ◂" in leaderboard


@pytest.mark.parametrize(
    ("options", "scores", "result"),
    [
        ({"format": "single"}, (4, 9), "Ben wins 9–4"),
        ({"format": "total", "length": 2}, (12, 5, 6, 0), "Anne wins 12–11"),
        ({"format": "wins", "length": 1}, (6, 6, 3, 2), "Ben wins 1–0"),
        ({"format": "target", "length": 10}, (9, 4, 8, 2), "Ben wins 12–11"),
        ({"format": "total", "length": 1}, (7, 7, 2, 3), "Anne wins the roll-off 3–2"),
    ],
)
async def test_every_format(world, options, scores, result):
    board = await world.duel(**options)
    await world.turns(board, *scores)
    assert board.over
    assert result in world.posts()[-1]


async def test_a_table_of_five_with_a_repeated_roll_off(world):
    board = await world.table(world.anne, world.ben, world.cleo, world.dev, world.emre)
    await world.turns(board, 9, 0, 9, 4, 9)
    assert "Tied at 9!" in board
    assert all(f"{name} 9" in board for name in ("Anne", "Cleo", "Emre"))
    assert "Ben" not in board
    assert world.mover(board) is world.cleo
    assert refused(await world.press(world.ben, board, "Roll"), "You are out")
    await world.turns(board, 6, 6, 5)
    assert "Tied again, at 6!" in board
    assert ("Cleo 9 · roll-off 6" in board, "Emre 9 · roll-off 6" in board) == (True, True)
    await world.turns(board, 0, 0)
    assert "Tied again, at 0!" in board
    await world.turns(board, 3, 11)
    assert "🏆 Emre wins" in board


async def test_a_tied_round_in_wins_counts_for_nobody(world):
    board = await world.duel()
    await world.turns(board, 8, 8)
    assert "Anne and Ben tied at 8, so nobody won round 1." in board
    assert "Anne ○○○\nBen ○○○" in board
    assert world.mover(board) is world.ben


async def test_the_board_shows_the_turn_and_how_the_last_one_ended(world):
    board = await world.duel(format="single")
    world.dice.load((6, 4, 4, 2, 1), (5, 3, 2, 1), (4, 6, 3), (2, 6, 5, 1, 3))
    await world.press(world.anne, board, "Roll")
    assert "# {6} [4] [4] [2] [1]\n" in board.with_dice
    assert "ship aboard. Roll a 5 for the captain. The 4 came too early.\n-# 2 rolls left" in board
    await world.press(world.anne, board, "Roll")
    await world.press(world.anne, board, "Roll")
    assert f"{world.ben.mention}, your turn: roll 6-5-4. You need 10 to win." in board
    assert "# {6} {5} {4} [6] [3]\n-# Anne got cargo 9." in board.with_dice
    await world.press(world.ben, board, "Roll")
    assert "Anne · cargo 9\nBen\n# {6} {5} [2] [1] [3]\n" in board.with_dice
    assert world.mover(board) is world.ben


async def test_the_computers_turns_are_shown_and_roll_by_roll_behind_more(world):
    board = await world.table(world.anne, level="mate", length=2, format="total")
    world.dice.load((6, 1, 1, 2, 2), (5, 4, 1, 2), (5, 5), *BUST)
    await world.turns(board, 4)
    for line in (
        "# {6} {5} {4} [3] [1]\n-# Anne kept cargo 4.",
        "-# Computer rerolled a 3 and got 10.",
        "-# [1][1][2][2][3] Computer found no ship: 0.",
    ):
        assert line in board.with_dice
    turns = await world.more(world.anne, board, "Every turn so far")
    assert "{6}[1][1][2][2] › {6}{5}{4}[1][2] › {6}{5}{4}[5][5]\nComputer" in turns.with_dice
    assert "Anne 4\nComputer 10 · 10 + 0" in board
    assert "You need 7 to win" in board
    await world.turns(board, 7)
    assert "Anne wins 11–10" in board
    assert len(world.posts()) == 1
    assert "Nobody is on this board" in await world.slash(world.anne, "leaderboard")

    world.dice.leader = 1
    world.dice.load(cargo(12))
    rematch = await world.press(world.anne, board, "Rematch")
    assert "Anne 0\nComputer 12\n" in rematch
    assert "Round 1 of 2" in rematch
    await world.forfeit(world.anne, rematch)
    assert "Matches won: Anne 1, Computer (Mate) 1" in rematch


async def test_a_forfeit_asks_first_and_the_others_play_on(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 12)
    question = await world.more(world.anne, board, "Forfeit")
    assert question.ephemeral
    assert "forfeited" not in board
    await world.press(world.anne, question, "Yes, forfeit")
    assert "Anne forfeited" in board
    await world.forfeit(world.ben, board)
    assert "Cleo wins!\nBen forfeited." in world.posts()[-1]


async def test_a_restart_in_mid_turn_keeps_the_message_and_the_dice(world):
    board = await world.duel(format="single")
    lobby = await world.slash(world.cleo, "ship", world.guild.create_text_channel("other"))
    world.dice.load(cargo(11))
    await world.press(world.anne, board, "Roll")
    before = board.text
    await world.restart()
    assert board.text == before
    await world.press(world.dev, lobby, "Join")
    assert "Cleo and Dev are in" in lobby
    await world.press(world.anne, board, "Keep")
    await world.turns(board, 10)
    assert "🏆 Anne wins" in board


async def test_a_double_tap_spends_one_roll_and_cannot_land_on_reroll(world):
    board = await world.duel()
    world.dice.load(cargo(12))
    shown = board.components
    await world.press(world.anne, board, "Roll")
    answer = await world.press_stale(world.anne, board, shown, "Roll")
    assert answer.id == board.id
    assert "= 12. Keep it, or reroll both?\n-# 2 rolls left" in board
    assert (labels_of(shown), board.buttons) == (["Roll", "More"], ["More", "Keep 12", "Reroll"])


async def test_a_rematch_offers_the_same_players_the_same_rules(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="total", length=1)
    await world.turns(board, 5, 6, 7)
    assert refused(await world.press(world.dev, board, "Rematch"), "not playing")
    offer = await world.press(world.ben, board, "Rematch")
    assert sorted(offer.pinged) == [world.anne.id, world.cleo.id]
    await world.press(world.cleo, offer, "Join")
    assert "Ben and Cleo are in" in offer
    new = await world.press(world.anne, board, "Rematch")
    assert "Round 1 of 1" in new
    assert all(name in new for name in ("Anne", "Ben", "Cleo"))
    assert not offer.exists


@pytest.mark.parametrize(
    ("rerolled", "dice", "said"),
    [(1, "(6) [3]", "6+3 = 9. The 6 stayed."), (6, "[3] (1)", "3+1 = 4. The 1 stayed.")],
)
async def test_under_the_house_rule_the_die_that_stays_keeps_its_place(world, rerolled, dice, said):
    board = await world.duel(format="single", house_rule=True)
    world.dice.load((6, 5, 4, 6, 1), (3,))
    await world.press(world.anne, board, "Roll")
    assert board.buttons == ["More", "Keep 7", "Reroll", "Reroll the 1", "Reroll the 6"]
    await world.press(world.anne, board, f"Reroll the {rerolled}")
    await world.restart()
    assert "# {6} {5} {4} " + dice in board.with_dice
    assert f"{said}\n-# 1 roll left" in board
    await world.press(world.anne, board, "Keep")
    assert f"Anne rerolled only the {rerolled} and got" in board
