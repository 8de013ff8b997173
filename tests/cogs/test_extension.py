from tests.support.world import cargo

EXTENSION = "cogs.extension"


async def test_an_unload_leaves_nothing_behind_and_costs_no_turn(world):
    board = await world.duel()
    with world.env._bot_scope():
        await world.bot.unload_extension(EXTENSION)
    assert (dict(world.bot.cogs), world.bot.tree.get_commands()) == ({}, [])
    assert not world.bot.extra_events["on_interaction"]
    await world.wait(600)
    assert [session.table.version for session in world.tables] == [0]
    assert world.posts()[-1].id == board.id


async def test_play_goes_on_through_a_reload_and_nothing_happens_twice(world):
    board = await world.duel(format="single")
    cup = await world.slash(world.cleo, "tournament")
    await world.turns(board, 9)
    for _ in range(2):
        with world.env._bot_scope():
            await world.bot.reload_extension(EXTENSION)
        await world.wait(11)
    await world.press(world.dev, cup, "Join")
    assert "Cleo and Dev" in cup
    await world.wait(30)
    assert [post.pinged for post in world.posts()[2:]] == [[world.ben.id]]
    world.dice.load(cargo(3))
    await world.wait(30)
    assert ["🏆 Anne wins" in post for post in world.posts()] == [True, False, True]
    assert "challenges you" in world.shown(
        await world.anne.context_menu(world.channel, "Challenge", world.ben)
    )
