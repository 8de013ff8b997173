"""People walk away."""

import pytest

from bot.services import now
from tests.support.world import BUST, cargo


async def test_one_ping_at_halfway_which_goes_when_the_player_acts(world):
    board = await world.duel()
    with world.env.time_context():
        assert f"<t:{now() // 1000 + 60}:R>" in board
    requests = len(world.env.http_requests)
    await world.wait(29)
    assert len(world.env.http_requests) == requests
    await world.wait(25)
    _, reminder = world.posts()
    assert reminder.pinged == [world.anne.id]
    assert len(world.env.http_requests) == requests + 1
    await world.press(world.anne, board, "Roll")
    assert not reminder.exists
    await world.wait(59)
    assert "⏰" not in board


async def test_a_ping_from_before_a_restart_goes_too(world):
    board = await world.duel()
    await world.wait(31)
    await world.restart()
    await world.wait(31)
    assert len(world.posts()) == 2
    await world.press(world.anne, board, "Roll")
    assert len(world.posts()) == 1


async def test_the_clock_rolls_and_keeps_the_first_cargo(world):
    board = await world.duel(format="total")
    world.dice.load((6, 1, 1, 1, 1), (5, 4, 1, 1))
    await world.wait(60)
    assert "# {6} {5} {4} [1] [1]\n-# ⏰ Time ran out for Anne: cargo 2." in board.with_dice
    assert world.mover(board) is world.ben
    assert [post.pinged for post in world.posts()[1:]] == [[world.ben.id]]  # and Anne's has gone


async def test_two_missed_turns_forfeit_and_the_others_play_on_without_the_host(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="total", length=3)
    await world.wait(60)
    await world.turns(board, 5, 6, 5, 6)
    await world.wait(60)
    assert "Anne forfeited" in board
    await world.turns(board, 6, 5)
    assert "🏆 Cleo wins" in board


async def test_a_turn_played_in_between_clears_the_count(world):
    board = await world.duel(format="total")
    await world.wait(60)
    await world.turns(board, 5, 5, 5)
    await world.wait(60)
    assert "Round 3" in board
    assert "forfeited" not in board


async def test_no_absentee_wins(world):
    board = await world.duel(format="single")
    world.dice.load(cargo(12), *BUST)
    await world.wait(120)
    assert "No result" in board
    assert len(world.posts()) == 1
    assert "Nobody is on this board" in await world.slash(world.anne, "leaderboard")
    assert "Cleo is looking for a game" in await world.slash(world.cleo, "ship")


async def test_walking_away_from_the_computer_is_a_loss(world):
    board = await world.table(world.anne, format="single")
    world.dice.load(cargo(12))
    await world.press(world.anne, board, "Roll")
    await world.wait(86_399)
    assert not board.over
    await world.wait(1)
    assert "Anne ran out of time." in board
    assert "🏆 Computer wins" in board
    totals = await world.store.stats.totals(world.guild.id, world.anne.id, ["captain"])
    assert (totals["captain"].played, totals["captain"].won) == (1, 0)


async def test_tables_and_challenges_expire_and_free_the_channel(world):
    for options, seconds in (({}, 600), ({"opponent": world.ben}, 300)):
        board = await world.slash(world.anne, "ship", **options)
        await world.wait(seconds - 1)
        assert "More" in board.buttons
        await world.wait(1)
        assert "expired" in board
    assert len(world.tables) == 0


async def test_a_press_just_after_the_timeout_makes_no_second_move(world):
    board = await world.duel(format="total")
    await world.turns(board, 5)
    shown = board.components
    world.dice.load(cargo(7))
    await world.wait(60)
    await world.press_stale(world.ben, board, shown, "Roll")
    assert "Ben 7" in board
    assert f"{world.ben.mention}, you start round 2" in board


async def test_neither_ship_nor_a_hint_buys_time(world):
    await world.table(world.anne)
    world.dice.load(cargo(5))
    await world.press(world.anne, world.posts()[0], "Roll")
    await world.wait(290)
    board = await world.slash(world.anne, "ship")
    await world.wait(86_100)
    await world.press(world.anne, board, "Hint")
    await world.wait(10)
    assert board.over


async def test_a_timeout_long_after_the_last_interaction_still_updates_the_board(world):
    await world.setting("admin_clock", "300")
    board = await world.table(world.anne, world.ben, world.cleo, world.dev, world.emre)
    await world.wait(20 * 60)
    assert "⏰" in board
    assert (await world.more(world.anne, board, "Every turn so far")).plain.count("⏰") == 4
    assert world.mover(board) is world.emre


async def test_downtime_costs_nobody_their_turn(world):
    board = await world.duel()
    await world.wait(50)
    await world.restart(lambda: world.env.backend.advance_clock(3600))
    await world.wait(59)
    assert "⏰" not in board
    await world.wait(1)
    assert "⏰" in board


async def test_a_player_who_rolls_and_is_slow_to_choose_is_not_forfeited(world):
    board = await world.duel(format="total")
    await world.turns(board, 5)
    for _ in range(2):
        world.dice.load(cargo(8))
        await world.press(world.ben, board, "Roll")
        await world.wait(60)
    assert "Ben 16" in board
    assert not board.over


@pytest.mark.parametrize(("rolled", "result"), [(True, "🏆 Anne wins"), (False, "No result")])
async def test_a_forfeit_gives_the_win_to_a_slow_opponent_but_not_to_an_absent_one(
    world, rolled, result
):
    board = await world.duel(format="single")
    world.dice.load(cargo(12))
    if rolled:
        await world.press(world.anne, board, "Roll")
    await world.wait(60)
    await world.forfeit(world.ben, board)
    assert result in board


async def test_a_turn_in_which_the_gateway_was_down_starts_afresh(world):
    board = await world.table(world.anne)
    await world.wait(86_395)
    world.bot.dispatch("shard_disconnect", 0)
    await world.wait(15)
    world.env.backend.emit("RESUMED", {"__shard_id__": 0})
    await world.env.settle()
    await world.wait(86_395)
    assert not board.over
    await world.wait(20)
    assert board.over
