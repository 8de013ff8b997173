import re

import discord
import pytest

from bot.daily import days
from tests.support.world import refused


async def sail(world, member, cargo):
    await world.turns(board := await world.slash(member, "daily"), *[cargo] * 5)
    await world.wait(40)  # for the post's rest to end
    return board


async def next_day(world, count=1):
    for _ in range(count):
        now = world.now
        await world.wait((days.next_voyage(server(world), now) - now) / 1000 + 60)


def server(world):
    return world.store.servers[world.guild.id]


def date(world, days_on=0):
    day = days.date_of(days.today(server(world), world.now) + days_on)
    return f"{day:%b} {day.day}"


async def choose(world, *channel):
    return await world.setting("admin_daily", *channel)


@pytest.fixture
async def news(world):
    channel = world.guild.create_text_channel("news")
    await next_day(world)
    return channel


@pytest.mark.both_databases
async def test_the_post_follows_the_day_and_every_correction(world, news):
    assert "Today's post is in" in await choose(world, news)
    await sail(world, world.anne, 8)
    await sail(world, world.ben, 9)
    (post,) = world.posts(news)
    assert "🥇 Ben · 45\n-# 2 have sailed" in post
    await world.restart()
    await next_day(world)
    await sail(world, world.anne, 7)
    yesterdays, post = world.posts(news)
    assert (
        f"Ben won {date(world, -1)} with 45.\n-# Anne\xa040\n-# 🔥 This server has sailed 2 days"
        in post
    )
    assert not post.pinged
    assert "35 cargo · " in await world.press(world.anne, post, "Play today's")
    assert "🥇 Ben · 45" in await world.slash(world.anne, "leaderboard", board="yesterday")
    streaks = await world.slash(world.anne, "leaderboard", board="voyage_streak")
    assert "🥇 Anne · 2 days ◂\n🥈 Ben · 1 day" in streaks

    first = await world.store.stats.voyage(
        world.guild.id, world.anne.id, days.today(server(world), world.now) - 1
    )
    asked = await world.slash(world.admin, "shipadmin", match=str(first))
    await world.press(world.admin, asked, "Yes, void it")
    await world.wait(40)
    assert "1 has sailed" in yesterdays
    assert "Anne\xa040" not in post
    assert "Anne · 1 day" in await world.slash(world.anne, "leaderboard", board="voyage_streak")
    await world.slash(world.admin, "shipadmin", member=world.ben)
    await world.wait(40)
    assert "Ben" not in post and "Anne · 35" in post
    asked = await world.press(world.anne, await world.slash(world.anne, "privacy"), "Forget me")
    await world.press(world.anne, asked, "Yes, forget me")
    await world.wait(40)
    assert "Anne" not in post
    assert len(world.posts(news)) == 2


async def test_it_rests_after_three_quiet_days_and_comes_back_once_if_deleted(world, news):
    await choose(world, news)
    await sail(world, world.anne, 8)
    await next_day(world, 5)
    assert len(world.posts(news)) == 4
    for member, posts in ((world.anne, 5), (world.ben, 5), (world.cleo, 4)):
        await sail(world, member, 8)
        assert len(world.posts(news)) == posts
        world.env.backend.delete_message(news.id, world.posts(news)[-1].id)
    world.env.backend.delete_channel(news.id)
    await world.wait(40)
    assert server(world).daily_channel is None


async def test_the_admin_is_told_what_keeps_it_from_a_channel(world, news):
    world.deny(news, send_messages=True)
    assert "needs Send Messages for me" in await choose(world, news)
    assert server(world).daily_channel is None
    await choose(world, world.channel)
    await world.setting("admin_channels", news)
    assert "among the allowed channels" in await world.slash(world.admin, "shipadmin")
    await next_day(world)
    assert len(world.posts()) == 1
    await world.setting("admin_channels")
    await world.wait(40)
    assert len(world.posts()) == 2
    assert "The daily post is off" in await choose(world)
    assert len(world.posts()) == 1


async def test_it_comes_back_when_a_role_gives_the_permission_back(world, news):
    await choose(world, news)
    backend = world.env.backend
    roles = backend.get_guild(world.guild.id).roles.values()
    granted = {role.id: role.permissions for role in roles}
    for id in granted:
        backend.edit_role(world.guild.id, id, {"permissions": discord.Permissions.none().value})
    await next_day(world)
    assert len(world.posts(news)) == 1
    for id, permissions in granted.items():
        backend.edit_role(world.guild.id, id, {"permissions": permissions})
    await world.wait(40)
    assert len(world.posts(news)) == 2


async def test_a_post_that_an_outage_held_up_goes_out_once(world, news):
    await choose(world, news)
    world.env.inject_error("POST", "*/messages", status=503, times=5)
    await next_day(world)
    assert len(world.posts(news)) == 1
    await world.wait(900)
    assert len(world.posts(news)) == 2


@pytest.mark.both_databases
async def test_a_change_of_zone_gives_no_second_try_and_breaks_no_streak(world, news):
    for typed, first in (("", "UTC"), ("new y", "America/New_York"), ("\0(zzz", None)):
        offered = await world.admin.autocomplete(news, "shipadmin", "time_zone", typed)
        assert next((each["value"] for each in offered), None) == first
    assert refused(await world.slash(world.admin, "shipadmin", time_zone="Mars"), "not sure which")
    await world.wait(20 * 3600)
    await sail(world, world.anne, 8)
    for zone in ("pacific/honolulu", "asia/TOKYO", "utc", "Asia/Tokyo"):
        panel = await world.slash(world.admin, "shipadmin", time_zone=zone)
        assert "40 cargo · " in await world.slash(world.anne, "daily")
    assert "Time zone: `Asia/Tokyo`" in panel
    await world.restart()
    await world.wait(24 * 3600)  # over the whole of a short day
    assert "Anne · 1 day" in await world.slash(world.anne, "leaderboard", board="voyage_streak")
    assert "Streak: 2 days" in await sail(world, world.anne, 9)
    assert "2 days in a row" in await world.slash(world.anne, "stats")


async def test_a_paused_post_goes_out_when_the_bot_is_given_a_role(world, news):
    await choose(world, news)
    backend, guild_id = world.env.backend, world.guild.id
    for id in list(backend.get_guild(guild_id).roles):
        backend.edit_role(guild_id, id, {"permissions": 0})
    allowed = discord.Permissions(view_channel=True, send_messages=True)
    role = world.guild.create_role("Poster", permissions=allowed)
    await next_day(world)
    assert len(world.posts(news)) == 1
    backend.add_member_role(guild_id, world.us.id, role.id)
    # Discord tells a bot of its own roles whatever its intents, and SimCord does not.
    us = {"id": str(world.us.id), "username": "Bot", "discriminator": "0", "avatar": None}
    update = {"guild_id": str(guild_id), "roles": [str(role.id)], "flags": 0, "user": us}
    with world.env._bot_scope():
        world.bot._connection.parse_guild_member_update(update)
    await world.wait(60)
    assert len(world.posts(news)) == 2


@pytest.mark.both_databases
async def test_more_are_tied_than_a_page_holds(world, news):
    await choose(world, news)
    for sailor in [*world.members[:5], *map(world.member, "FGHIJKL")]:
        await world.turns(await world.slash(sailor, "daily"), *[8] * 5)
    await world.wait(40)
    await next_day(world)
    yesterdays, post = world.posts(news)
    for screen, row in (
        (yesterdays, r"🥇 (.+) and (\d+) more · 40"),
        (post, r"(.+) and (\d+) more shared"),
    ):
        named, more = re.search(row, screen.plain).groups()
        assert len(named.split(", ")) + int(more) == 12
    assert "🥈" not in yesterdays


async def test_messages_that_stay_have_dates_and_no_countdown(world, news):
    await choose(world, news)
    await world.press(world.anne, await sail(world, world.anne, 8), "Share")
    await world.beat(world.anne, world.ben)
    for board in ("daily", "yesterday", "voyage_streak"):
        await world.slash(world.anne, "leaderboard", board=board)
    for period in ("week", "month"):
        await world.slash(world.anne, "leaderboard", period=period)
    first = date(world)
    await next_day(world, 2)
    posts = [*world.posts(news), *world.posts()]
    assert len(posts) == 3 + 8
    assert sum(first in post for post in posts) >= 5
    for post in posts:
        assert not re.search(r"(?i)today|yesterday|this (week|month)|:R>", post.text), post
