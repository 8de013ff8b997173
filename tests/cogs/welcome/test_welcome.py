import discord
import pytest
from sqlalchemy import delete

from data.queries.welcomes import MARK
from data.schema import metadata
from tests.support.joining import add_bot_again
from tests.support.world import refused

READ_ONLY = discord.PermissionOverwrite(send_messages=False)


def new_server(world):
    return world.env.create_guild("New").create_text_channel("general")


def added_unheard(world):
    """A server that the running bot is not told of."""
    subscribers = world.env.backend.subscribers
    heard, subscribers[:] = list(subscribers), []
    channel = new_server(world)
    subscribers[:] = heard
    return channel


@pytest.mark.both_databases
async def test_a_server_gets_one_welcome_whose_buttons_work(world):
    channel = new_server(world)
    await world.env.settle()
    await world.restart()
    (welcome,) = world.posts(channel)
    assert welcome.buttons == ["Play", "Today's voyage", "Set up"]
    assert "Roll a 6, a 5 and a 4" in welcome
    assert not welcome.pinged
    member = world.member("Fay", channel.guild)
    assert refused(await world.press(member, welcome, "Set up"), "Manage Server")
    assert "Roll" in (await world.press(member, welcome, "Today's voyage")).buttons
    assert "Join" in (await world.press(member, welcome, "Play")).buttons


@pytest.mark.parametrize(("system", "chosen"), [(None, 2), (3, 3), (1, 2)])
async def test_it_goes_to_the_system_channel_or_the_first_open_one(world, system, chosen):
    guild = world.env.create_guild("New")
    bots = {world.us: discord.PermissionOverwrite(send_messages=True)}
    channels = [
        guild.create_text_channel("rules", overwrites={guild.default_role: READ_ONLY} | bots),
        *map(guild.create_text_channel, ("no-bots", "general", "arrivals")),
    ]
    world.deny(channels[1], send_messages=True)
    world.env.backend.guilds[guild.id].system_channel_id = system and channels[system].id
    add_bot_again(world.env, guild)
    await world.env.settle()
    assert [len(world.posts(each)) for each in channels] == [n == chosen for n in range(4)]


async def test_a_server_that_added_the_bot_while_it_was_down_gets_one(world):
    added = []
    await world.restart(lambda: added.append(new_server(world)), down=3 * 86_400)
    assert len(world.posts(added[0])) == 1
    assert not world.posts()  # which had no channel when it added the bot


async def test_adding_the_bot_again_brings_a_new_one(world):
    channel = new_server(world)
    await world.wait(60)
    add_bot_again(world.env, channel.guild)
    await world.env.settle()
    await world.restart()
    assert len(world.posts(channel)) == 2


async def test_servers_from_before_the_upgrade_get_none(world):
    channel = added_unheard(world)
    await world.store.drop_note(MARK)
    await world.restart(down=60)
    assert not world.posts(channel)


async def test_a_new_database_welcomes_only_the_servers_of_the_last_day(world):
    old = added_unheard(world)
    await world.wait(2 * 3600)
    recent = added_unheard(world)
    await world.wait(23 * 3600)
    for table in reversed(metadata.sorted_tables):
        await world.store.database.execute(delete(table))
    await world.restart()
    assert (len(world.posts(old)), len(world.posts(recent))) == (0, 1)


async def test_a_server_that_was_only_welcomed_is_erased_after_it_removes_the_bot(world):
    channel = new_server(world)
    await world.env.settle()
    world.env.backend.remove_guild(channel.guild.id)
    await world.env.settle()
    assert (await world.store.servers.removals())[channel.guild.id]
