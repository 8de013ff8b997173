import discord
import pytest

from tests.support.game_night import nights, stamp
from tests.support.joining import add_bot_again
from tests.support.world import refused


async def begin(world, channel=None):
    panel = await world.slash(world.admin, "shipadmin", channel)
    return await world.pick(world.admin, panel, "admin_page", "setup")


async def search(world, page, typed):
    asked = await world.admin.click(page, label="Find my time zone")
    await world.admin.submit_modal(asked, {"answer": typed})


def picked(page, action):
    return next(each["label"] for each in page.menu(action)["options"] if each["default"])


def server(world):
    return world.store.servers[world.guild.id]


@pytest.mark.both_databases
async def test_two_presses_from_the_welcome_give_a_daily_post_and_a_game_night(world):
    await world.wait(60)
    add_bot_again(world.env, world.guild)
    await world.env.settle()
    page = await world.press(world.admin, world.posts()[0], "Set up")
    assert page.ephemeral
    assert picked(page, "setup_zone") == "19:01 · New York, United States"
    await world.press(world.admin, page, "Start")
    assert f"Today's voyage is in <#{world.channel.id}>" in page
    assert stamp("2026-01-01 05:00", "R") in page
    assert f"Next game night: {stamp('2026-01-03 01:00')}" in page
    assert f"Next crowning: {stamp('2026-01-01 05:00')}" in page
    _welcome, post = world.posts()
    assert "Dec 31" in post  # and none went out for the date in UTC
    assert server(world).language == "en"
    await world.wait_until("2026-01-03 01:01")
    assert len(nights(world)) == 1


async def test_the_answers_outlast_restarts_and_are_stored_only_by_start(world):
    assert "Set up" in (await world.slash(world.admin, "shipadmin")).buttons
    before, deck = server(world), world.guild.create_text_channel("deck")
    page = await begin(world)
    await world.pick(world.admin, page, "setup_channel", deck)
    for action, value in (("day", "1"), ("time", "1080"), ("time", "1110"), ("language", "de")):
        await world.pick(world.admin, page, f"setup_{action}", value)
    asked = await world.admin.click(page, label="Find my time zone")
    await world.restart()
    await world.admin.submit_modal(asked, {"answer": "India"})
    await world.restart()
    assert server(world) == before
    await world.press(world.admin, page, "Start")
    assert f"Next game night: {stamp('2026-01-06 13:00')}" in page
    assert "Tagesfahrt" in world.posts(deck)[0]
    again = await begin(world)
    assert [picked(again, f"setup_{each}") for each in ("zone", "day", "time")] == [
        "05:30 · Kolkata, India",
        "Every Tuesday",
        "At 18:30",
    ]
    await world.press(world.admin, again, "Start")
    assert (len(world.posts(deck)), len(world.posts())) == (1, 0)


async def test_a_search_lists_what_fits_or_says_that_nothing_does(world):
    page = await begin(world)
    await search(world, page, "Atlantis")
    assert "No zone found" in page
    await search(world, page, "Spain")
    assert "2 zones fit" in page
    await world.pick(world.admin, page, "setup_zone", "Atlantic/Canary")
    await world.pick(world.admin, page, "setup_day", "7")
    await world.press(world.admin, page, "Start")
    assert "game night" not in page
    assert (server(world).time_zone, server(world).night_channel) == ("Atlantic/Canary", None)


async def test_a_missing_permission_is_named_and_granting_it_is_all_that_is_left(world):
    page = await begin(world)
    world.deny(send_messages=True)
    await world.press(world.admin, page, "Start")
    assert f"needs Send Messages for me in <#{world.channel.id}>" in page
    assert not world.posts()
    world.deny()
    await world.wait(40)
    await world.press(world.admin, page, "Check again")
    assert "All set" in page
    assert len(world.posts()) == 1


async def test_the_default_channel_is_one_that_members_can_play_in(world):
    hidden = {world.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    hidden[world.us] = hidden[world.admin] = discord.PermissionOverwrite(send_messages=True)
    staff = world.guild.create_text_channel("staff", overwrites=hidden)
    deck = world.guild.create_text_channel("deck")
    for here, default in ((staff, world.channel), (world.thread(parent=deck), deck)):
        (shown,) = (await begin(world, here)).menu("setup_channel")["default_values"]
        assert int(shown["id"]) == default.id


async def test_a_channel_that_has_gone_is_asked_for_again(world):
    page, deck = await begin(world), world.guild.create_text_channel("deck")
    await world.pick(world.admin, page, "setup_channel", deck)
    world.env.backend.delete_channel(deck.id)
    await world.press(world.admin, page, "Start")
    assert "Pick a channel first" in page
    assert not server(world).daily_channel


async def test_the_ping_role_is_never_everyone_and_must_be_mentionable(world):
    world.deny(mention_everyone=True)
    page = await world.press(world.admin, await begin(world), "Start")
    await world.pick(world.admin, page, "setup_ping", world.guild.default_role)
    assert "I never ping everyone" in page
    assert server(world).night_role is None
    await world.pick(world.admin, page, "setup_ping", shy := world.guild.create_role("Shy"))
    assert f"I cannot ping <@&{shy.id}>" in page
    crew = world.guild.create_role("Crew", mentionable=True)
    await world.pick(world.admin, page, "setup_ping", crew)
    assert "⚠️" not in page
    await world.wait_until("2026-01-03 01:01")
    assert (
        f"<@&{crew.id}>" in list(world.env.backend.messages[world.channel.id].values())[-1].content
    )


async def test_the_champions_role_is_checked_as_in_the_panel(world):
    role = world.guild.create_role("Champion")
    page = await world.press(world.admin, await begin(world), "Start")
    await world.pick(world.admin, page, "setup_champion", role)
    assert "⚠️" in page
    assert server(world).champion_role is None
    world.env.backend.guilds[world.guild.id].owner_id = world.admin.id
    await world.restart()
    await world.pick(world.admin, page, "setup_champion", role)
    assert server(world).champion_role == role.id


async def test_the_option_takes_what_it_suggests(world):
    (choice,) = await world.admin.autocomplete(world.channel, "shipadmin", "time_zone", "Germany")
    assert (choice["name"], choice["value"]) == ("01:00 · Berlin, Germany", "Europe/Berlin")
    assert "Time zone: `UTC+2`" in await world.slash(world.admin, "shipadmin", time_zone="utc+2")
    assert refused(
        await world.slash(world.admin, "shipadmin", time_zone="USA"), "pick from the list"
    )
