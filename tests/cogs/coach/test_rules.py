from dataclasses import replace

from tests.support.world import refused


async def test_the_rules_are_pages_that_take_their_tips_from_the_solver(world):
    card = await world.slash(world.anne, "rules")
    assert refused(card, "The other two dice are your cargo")
    assert "<:held6:" in card.text
    for topic, words in (
        ("tips", "keep 8 or more with two rolls left, 7 or more with one"),
        ("questions", "46% of all turns"),
        ("tips", "keep 9 or more, then 8 or more"),
        ("match", "The tied leaders roll off"),
        ("ways", "Up to 500 play at once, usually 3 turns in 3 minutes"),
        ("questions", "Switch on Quick roll under More"),
        ("ways", "5 turns on your own, once a day"),
        ("match", "First to win 3 rounds"),
        ("ways", "A knockout of duels for 4 to 32"),
        ("lore", "12 is midnight"),
        ("turn", "in that order"),
    ):
        assert words not in card
        await world.pick(world.anne, card, "rules_page", topic)
        assert words in card


async def time_page(world):
    card = await world.slash(world.anne, "rules")
    await world.pick(world.anne, card, "rules_page", "time")
    return card


async def test_the_time_limits_are_those_that_the_clock_keeps(world):
    clock = world.bot.services.tables.clock
    clock.time_limits = replace(clock.time_limits, turn=45)
    card = await time_page(world)
    assert "Between people you have 45 seconds for a move" in card
    assert "Against the computer you have 24 hours for a turn, or you lose." in card
    board = await world.table(world.anne, format="single")
    await world.wait(24 * 3600 - 5)
    assert "Review" not in board.buttons
    await world.wait(10)
    assert "Computer won after a forfeit" in await world.press(world.anne, board, "Review")

    await world.store.servers.change(world.env.guild.id, turn_seconds=120)
    assert "Between people you have 2 minutes" in await time_page(world)
    clock.time_limits = None
    assert "not timed" in await time_page(world)


async def test_how_to_play_is_a_private_message_of_its_own(world):
    stats = await world.slash(world.anne, "stats")
    assert refused(await world.press(world.anne, stats, "How to play"), "in that order")
    assert "No matches here yet" in stats
