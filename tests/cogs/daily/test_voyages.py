import pytest

from bot.solver.strategy import percentile
from data.records import DAY
from tests.support.world import cargo, refused

pytestmark = pytest.mark.both_databases


async def test_a_voyage_is_private_resumes_and_has_no_second_try(world):
    board = await world.slash(world.anne, "daily")
    assert board.ephemeral
    assert board.buttons == ["Roll", "More"]
    assert "Anne is looking for a game" in await world.slash(world.anne, "ship")
    await world.turns(board, 12, 0)
    world.dice.load(cargo(9))
    await world.press(world.anne, board, "Roll")
    await world.wait(3 * 3600)
    await world.restart()

    board = await world.slash(world.anne, "daily")
    assert "Turn 3 of 5" in board
    assert "Keep 9" in board.buttons
    await world.press(world.anne, board, "Keep")
    await world.turns(board, 10, 11)
    again = await world.slash(world.anne, "daily")
    for result in (board, again):
        assert "42 cargo · 12+0+9+10+11" in result
        assert f"Beats {percentile(42, 5):.0%} of a good player's voyages" in result
        assert "Place 1 of 1 so far · Streak: 1 day" in result
        assert f"Next voyage <t:{(world.now // DAY + 1) * 86400}:f>" in result
    stats = await world.slash(world.anne, "stats")
    assert ("1 voyage" in stats, "No matches" in stats) == (True, False)

    world.env.inject_error("POST", "*/callback", status=400, code=200000)
    assert refused(await world.press(world.anne, again, "Share"), "AutoMod")
    shared = await world.press(world.anne, again, "Share")
    assert not shared.ephemeral
    assert "Anne's daily voyage: 42 cargo" in shared
    assert "Accuracy 100%" in shared
    await world.restart()
    assert refused(await world.press(world.anne, board, "Share"), "already shared")
    assert "Roll" in (await world.press(world.ben, shared, "Play")).buttons


async def test_todays_board_and_the_streak(world):
    async def sail(member, *scores):
        await world.turns(board := await world.slash(member, "daily"), *scores)
        return board

    await sail(world.anne, 8, 8, 8, 8, 8)
    board = await sail(world.ben, 2, 12, 12, 12, 12)
    assert "-# Place 1 of 2 so far" in board
    assert "Rerolling was better: cargo 8.0 on average, not 2.0." in await world.press(
        world.ben, board, "Review"
    )
    await sail(world.cleo, 8)
    today = await world.slash(world.anne, "leaderboard", board="daily")
    assert "🥇 Ben · 50\n🥈 Anne · 40 ◂" in today
    assert "Cleo" not in today

    for days, streak in ((1, "2 days"), (2, "1 day")):
        await world.wait(days * 86400)
        assert "Nobody is on this board" in await world.slash(
            world.anne, "leaderboard", board="daily"
        )
        assert f"Streak: {streak}" in await sail(world.anne, 8, 8, 8, 8, 8)
    assert len(world.tables) == 0


async def test_a_voyage_of_0_beats_nothing(world):
    board = await world.slash(world.anne, "daily")
    await world.turns(board, 0, 0, 0, 0, 0)
    for screen in (board, await world.press(world.anne, board, "Share")):
        assert ("0 cargo" in screen, "Beats" in screen) == (True, False)
