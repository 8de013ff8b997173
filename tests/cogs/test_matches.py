"""Whole matches, as members play them."""

import pytest

from bot.demo import walk
from tests.support.world import BUST, cargo, refused

pytestmark = pytest.mark.both_databases


async def test_a_challenge_played_to_a_winner_is_on_the_leaderboard_after_a_restart(world):
    board = await world.slash(world.anne, "ship", opponent=world.ben)
    assert board.pinged == [world.ben.id]
    await world.press(world.ben, board, "Accept")
    assert "First to 3 round wins" in board
    await world.turns(board, 8, 5, 0, 9, 7, 3)

    assert "Anne wins!" in board
    assert "Head to head: Anne 1–0 Ben" in board
    _, announcement = world.posts()
    assert "Anne wins! Rounds: 3 to 0." in announcement
    assert announcement.pinged == []

    await world.restart()
    assert len(world.posts()) == 2
    leaderboard = await world.slash(world.ben, "leaderboard")
    assert "🥇 Anne · 1 win · 1 played · 100%" in leaderboard
    assert "`2.` Ben · 0 wins · 1 played · 0% ◂" in leaderboard


@pytest.mark.parametrize(
    ("options", "scores", "result"),
    [
        ({"format": "single"}, (4, 9), "Ben wins! Cargo: 9 to 4."),
        ({"format": "total", "length": 2}, (12, 5, 6, 0), "Anne wins! Cargo: 12 to 11."),
        ({"format": "wins", "length": 1}, (6, 6, 3, 2), "Ben wins! Rounds: 1 to 0."),
        ({"format": "target", "length": 10}, (9, 4, 8, 2), "Ben wins! Cargo: 12 to 11."),
        ({"format": "total", "length": 1}, (7, 7, 2, 3), "Anne wins! Won the roll-off"),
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
    assert "Roll-off! Anne, Cleo, Emre tied at 9" in board
    assert "Ben · out" in board
    assert world.mover(board) is world.cleo
    assert refused(await world.press(world.ben, board, "Roll"), "You are out")
    await world.turns(board, 6, 6, 5)
    assert "Roll-off! Cleo, Emre tied at 6" in board
    await world.turns(board, 0, 0)
    assert "Roll-off! Cleo, Emre tied at 0" in board
    await world.turns(board, 3, 11)
    assert "Emre wins!" in board


async def test_a_tied_round_in_wins_counts_for_nobody(world):
    board = await world.duel()
    await world.turns(board, 8, 8)
    assert "Tie at 8! That round counts for nobody, and everyone rolls again." in board
    assert "Anne · 0 wins" in board
    assert world.mover(board) is world.ben


async def test_the_board_shows_the_turn_and_how_the_last_one_ended(world):
    board = await world.duel(format="single")
    world.dice.load((6, 4, 4, 2, 1), (5, 3, 2, 1), (4, 6, 3), (2, 6, 5, 1, 3))
    await world.press(world.anne, board, "Roll")
    assert "Ship 6 · Captain – · Crew –\nFree dice 4 4 2 1 · Cargo –\nRolls left 2" in board
    assert "<:held6:" in board.text
    assert "<:slot5:" in board.text
    await world.press(world.anne, board, "Roll")
    await world.press(world.anne, board, "Roll")
    await world.press(world.ben, board, "Roll")
    assert "6 5 4 6 3 → cargo 9" in board
    assert f"{world.ben.mention}, your turn" in board
    assert "To beat 9" in board


async def test_the_computer_shows_its_turns_roll_by_roll(world):
    board = await world.table(world.anne, level="mate", length=2, format="total")
    world.dice.load((6, 1, 1, 2, 2), (5, 4, 1, 2), (5, 5), *BUST)
    await world.turns(board, 4)
    for line in ("6 1 1 2 2\n", "6 5 4 1 2 → rerolls", "6 5 4 5 5 → cargo 10", "→ no cargo"):
        assert line in board
    assert "To beat 10 (6 behind)" in board
    await world.turns(board, 7)
    assert "Your record against the Mate: 1–0" in board
    assert "Nobody is on this board" in await world.slash(world.anne, "leaderboard")

    world.dice.leader = 1
    world.dice.load(cargo(12))
    rematch = await world.press(world.anne, board, "Rematch")
    assert "Computer (Mate) · 12" in rematch
    assert "Round 1 of 2" in rematch


async def test_a_forfeit_asks_first_and_the_others_play_on(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 12)
    question = await world.press(world.anne, board, "Forfeit")
    assert question.ephemeral
    assert "forfeited" not in board
    await world.press(world.anne, question, "Yes, forfeit")
    assert "Anne · forfeited" in board
    question = await world.press(world.ben, board, "Forfeit")
    await world.press(world.ben, question, "Yes, forfeit")
    assert "Cleo wins! Ben forfeited." in world.posts()[-1]


async def test_a_restart_in_mid_turn_keeps_the_message_and_the_dice(world):
    board = await world.duel(format="single")
    lobby = await world.slash(world.cleo, "ship", world.guild.create_text_channel("other"))
    world.dice.load(cargo(11))
    await world.press(world.anne, board, "Roll")
    before = board.text
    await world.restart()
    assert board.text == before
    await world.press(world.dev, lobby, "Join")
    assert "Cleo (host), Dev" in lobby
    await world.press(world.anne, board, "Keep")
    await world.turns(board, 10)
    assert "Anne wins!" in board


async def test_a_double_tap_spends_one_roll_and_cannot_land_on_reroll(world):
    board = await world.duel()
    world.dice.load(cargo(12))
    shown = board.components
    await world.press(world.anne, board, "Roll")
    answer = await world.press_stale(world.anne, board, shown, "Roll")
    assert answer.id == board.id
    assert "Cargo 12\nRolls left 2" in board
    for components in (shown, board.components):
        assert [c["label"] for c in walk(components) if "label" in c][:3] == [
            "Roll",
            "Keep",
            "Reroll",
        ]


async def test_a_rematch_offers_the_same_players_the_same_rules(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="total", length=1)
    await world.turns(board, 5, 6, 7)
    assert refused(await world.press(world.dev, board, "Rematch"), "not playing")
    offer = await world.press(world.ben, board, "Rematch")
    assert sorted(offer.pinged) == [world.anne.id, world.cleo.id]
    await world.press(world.cleo, offer, "Accept")
    assert "Accepted: Cleo" in offer
    new = await world.press(world.anne, board, "Rematch")
    assert "Round 1 of 1" in new
    assert all(name in new for name in ("Anne", "Ben", "Cleo"))
    assert not offer.exists


async def test_the_house_rule_lets_one_die_lie(world):
    board = await world.duel(format="single", house_rule=True)
    world.dice.load((6, 5, 4, 6, 1), (3,))
    await world.press(world.anne, board, "Roll")
    assert board.buttons == ["Keep", "Reroll", "Reroll the 1", "Reroll the 6", "Forfeit"]
    await world.press(world.anne, board, "Reroll the 1")
    await world.restart()
    assert "Free dice 6 3 · Cargo 9\nRolls left 1" in board
