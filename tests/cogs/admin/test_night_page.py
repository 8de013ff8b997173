from tests.support.game_night import nights, stamp


async def test_an_admin_moves_skips_and_stops_the_game_night(world):
    assert "Game night: off" in await world.slash(world.admin, "shipadmin")
    page = await world.setting("admin_night", world.channel)
    assert f"Next: {stamp('2026-01-02 20:00')}" in page
    for action, value in (("day", "5"), ("time", "1380"), ("time", "1410"), ("length", "10")):
        await world.pick(world.admin, page, f"admin_night_{action}", value)
    first, second = stamp("2026-01-03 23:30"), stamp("2026-01-10 23:30")
    assert f"Next game night: {first}" in await world.slash(world.admin, "shipadmin")
    before = page.components
    await world.press(world.admin, page, "Skip next")
    await world.press_stale(world.admin, page, before, "Skip next")
    assert f"Next: {second}" in page
    assert f"Skipped: {first}" in page
    await world.press(world.admin, page, "Undo skip")
    assert f"Next: {first}" in page
    await world.press(world.admin, page, "Skip next")
    await world.wait_until("2026-01-10 23:31")
    (night,) = nights(world)
    assert stamp("2026-01-10 23:40", "")[:-1] in night
    page = await world.admin_page("Skip next")
    assert "Skipped" not in page
    await world.press(world.admin, page, "Stop")
    await world.wait_until("2026-01-18 00:00")
    assert len(world.posts()) == 1


async def test_the_page_says_that_it_rests_and_can_end_the_rest(world):
    await world.setting("admin_night", world.channel)
    await world.wait_until("2026-01-17 00:00")
    assert "rests until someone sails" in await world.slash(world.admin, "shipadmin")
    page = await world.press(world.admin, await world.admin_page("Resume"), "Resume")
    assert f"Next: {stamp('2026-01-23 20:00')}" in page


async def test_the_page_says_what_is_in_the_way(world):
    deck = world.guild.create_text_channel("deck")
    world.deny(deck, send_messages=True)
    assert "Game night needs Send Messages" in await world.setting("admin_night", deck)
    assert world.store.servers[world.guild.id].night_channel is None
    await world.setting("admin_night", world.channel)
    assert "never ping" in await world.setting("admin_night_role", world.guild.default_role)
    world.deny(send_messages=True)
    assert "Game night is paused" in await world.slash(world.admin, "shipadmin")
    assert "Game night needs Send Messages" in await world.admin_page("admin_night")
    world.deny()
    await world.setting("admin_channels", deck)
    page = await world.admin_page("admin_night")
    assert "among the allowed channels" in page
    assert "Next:" not in page
