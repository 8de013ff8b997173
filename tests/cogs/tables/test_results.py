"""How a result reads: the winner, ties, the ranking and the big moments."""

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
    assert "Anne · cargo 9\nBen · cargo 3" in board
    assert board.buttons == ["Review", "More", "Rematch"]
    assert not moments(board)
    _, message = world.posts()
    (url,) = (part["url"] for part in walk(message.components) if "url" in part)
    assert url.endswith(f"/{world.channel.id}/{board.id}")
    assert (await world.press(world.ben, message, "Rematch")).pinged == [world.anne.id]

    posts = len(world.posts())
    await world.play_out(await world.table(world.cleo, format="single"))
    assert len(world.posts()) == posts + 1


async def test_a_tie_is_told_in_play_and_a_roll_off_stays_on_the_result(world):
    board = await world.duel(format="wins", length=1)
    await world.turns(board, 7, 7)
    assert "Anne and Ben tied at 7" in board
    assert world.mover(board) is world.ben
    await world.turns(board, 8, 3)

    board = await world.table(world.anne, world.ben, world.cleo, world.dev)
    await world.turns(board, 4, 9, 9, 6)
    assert "Tied at 9!" in board
    assert world.mover(board) is world.ben
    await world.turns(board, 5, 5)
    assert "Tied again, at 5!" in board
    await world.turns(board, 3, 2)
    assert "Cleo wins the roll-off 3–2" in board
    assert "🥇 Cleo · 9 · roll-off 5, 3\n🥈 Ben · 9 · roll-off 5, 2\n🥉 Dev · 6\n" in board
    assert "Cleo wins the roll-off 3–2\n⚔️ Ben and Cleo tied again, at 5." in world.posts()[-1]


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


async def test_a_personal_best_in_a_group_is_in_the_winners_message(world):
    for best, said in ((7, False), (9, True)):
        board = await world.table(world.anne, world.ben, world.cleo, format="total", length=1)
        await world.turns(board, best, 3, 2)
        assert ("A personal best! It was 7" in world.posts()[-1]) == said


async def test_a_roll_off_that_is_forfeited_keeps_its_tie(world):
    board = await world.duel(format="single")
    await world.turns(board, 8, 8)
    await world.forfeit(world.ben, board)
    assert "Anne 8\nBen 8" in board
    assert "Anne and Ben tied at 8" in world.posts()[-1]
    assert "Ben forfeited" in board


async def test_one_forfeit_in_a_group_leaves_the_others_their_result(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.forfeit(world.cleo, board)
    await world.turns(board, 12, 7)
    assert "Midnight" in world.posts()[-1]
    assert "-# Cleo forfeited" in board.text.splitlines()
    review = await world.press(world.anne, board, "Review")
    assert ("Someone left early" in review, "You won." in review) == (True, True)


async def test_a_groups_result_has_a_podium_and_the_last_dice_with_their_owner(world):
    board = await world.table(world.anne, world.ben, world.cleo, world.dev)
    await world.turns(board, 9, 8, 8, 2)
    shown = "🥇 Anne · 9\n🥈 Ben and Cleo · 8\n# {6} {5} {4} [1] [1]\n-# Dev kept cargo 2."
    assert shown in board.with_dice


async def test_a_tie_leaves_out_someone_who_forfeited_on_the_same_score(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.forfeit(world.cleo, board)
    await world.turns(board, 0, 0)
    assert "Tied at 0!" in board
    await world.turns(board, 5, 2)
    assert "⚔️ Anne and Ben tied at 0" in world.posts()[-1]
