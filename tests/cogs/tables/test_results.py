"""How a result reads: the winner, ties, the ranking and the big moments."""

import re

from bot.demo import walk
from tests.support.world import cargo

MOMENTS = ("Midnight", "personal best", "Comeback", "last roll")


def moments(board):
    assert board.over
    return [moment for moment in MOMENTS if moment in board]


async def win_on_the_last_roll(world, board, *dice):
    mover = world.mover(board)
    world.dice.load(cargo(2), (1, 1), dice)
    for label in ("Roll", "Reroll", "Reroll"):
        await world.press(mover, board, label)


async def test_the_winners_message_links_to_the_board_and_the_computer_needs_none(world):
    board = await world.duel(format="single")
    await world.turns(board, 9, 3)
    assert "Anne wins 9–3" in board.plain.splitlines()[0]
    assert "Anne: cargo 9" in board
    assert "Ben: cargo 3" in board
    assert not moments(board)
    _, message = world.posts()
    (url,) = (part["url"] for part in walk(message.components) if "url" in part)
    assert url.endswith(f"/{world.channel.id}/{board.id}")
    assert (await world.press(world.ben, message, "Rematch")).pinged == [world.anne.id]

    posts = len(world.posts())
    await world.play_out(await world.table(world.cleo, format="single"))
    assert len(world.posts()) == posts + 1


async def test_a_tie_is_told_in_play_and_stays_on_the_result(world):
    board = await world.duel(format="wins", length=1)
    await world.turns(board, 7, 7)
    assert "Anne and Ben tied at 7" in board
    assert world.mover(board) is world.ben
    await world.turns(board, 8, 3)
    assert "1 round was tied" in board

    board = await world.table(world.anne, world.ben, world.cleo, world.dev)
    await world.turns(board, 4, 9, 9, 6)
    assert "Ben and Cleo tied at 9" in board
    assert world.mover(board) is world.ben
    await world.turns(board, 5, 5)
    assert "tied again, at 5" in board
    await world.turns(board, 3, 2)
    assert "Cleo wins the roll-off 3–2" in board
    assert "Ben and Cleo tied" in board
    ranking = board.plain.partition("🥇")[2]
    assert re.findall(r"([A-Z]\w+)\s(\d+)", ranking) == [
        ("Cleo", "9"),
        ("Ben", "9"),
        ("Dev", "6"),
        ("Anne", "4"),
    ]


async def test_each_big_moment_gets_a_line_and_never_two(world):
    board = await world.duel(format="single")
    await world.turns(board, 9)
    await win_on_the_last_roll(world, board, 5, 5)
    assert moments(board) == ["last roll"]

    board = await world.duel(format="single")
    await world.turns(board, 9)
    await win_on_the_last_roll(world, board, 6, 6)
    assert moments(board) == ["Midnight"]

    board = await world.duel(world.cleo, world.dev)
    await world.turns(board, 9, 3, 3, 9, 3, 9, 9, 3, 3)
    await win_on_the_last_roll(world, board, 5, 5)
    assert "Dev wins 3–2" in board
    assert moments(board) == ["Comeback"]


async def test_a_personal_best_beats_an_earlier_total_without_its_roll_off(world):
    async def match(*scores):
        board = await world.duel(format="total", length=1)
        await world.turns(board, *scores)
        return board

    assert not moments(await match(7, 7, 2, 8))
    assert not moments(await match(7, 2))
    best = await match(9, 2)
    assert moments(best) == ["personal best"]
    assert "It was 7" in best
    assert not moments(await match(8, 2))


async def test_a_roll_off_that_is_forfeited_keeps_its_tie(world):
    board = await world.duel(format="single")
    await world.turns(board, 8, 8)
    await world.forfeit(world.ben, board)
    assert "Anne and Ben tied at 8" in board
    assert "Ben forfeited" in board


async def test_one_forfeit_in_a_group_leaves_the_others_their_result(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.forfeit(world.cleo, board)
    await world.turns(board, 12, 7)
    assert moments(board) == ["Midnight"]
    assert "-# Cleo forfeited" in board.text.splitlines()
    review = await world.press(world.anne, board, "Review")
    assert ("Someone left early" in review, "You won." in review) == (True, True)


async def test_a_groups_result_shows_the_dice_of_the_runner_up(world):
    board = await world.table(world.anne, world.ben, world.cleo, world.dev)
    await world.turns(board, 9, 8, 3, 2)
    assert re.findall(r"(\w+): cargo", board.plain) == ["Anne", "Ben", "Dev"]


async def test_a_tie_leaves_out_someone_who_forfeited_on_the_same_score(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.forfeit(world.cleo, board)
    await world.turns(board, 0, 0)
    assert "⚔️ Anne and Ben tied at 0" in board
