"""What Discord is told about the commands, and what is learnt from its answer."""

import discord
import pytest

from bot.platform.mentions import learn_commands
from bot.platform.registration import Registration


async def tips(world):
    return await world.pick(
        world.anne, await world.slash(world.anne, "rules"), "rules_page", "tips"
    )


def mention(world, name, guild_id=None):
    return f"</{name}:{world.env.backend.commands[guild_id][name, 1]['id']}>"


async def test_commands_in_text_are_mentions_after_a_sync_and_after_a_fetch(world):
    assert f"Ask {mention(world, 'odds')} for more" in await tips(world)
    learn_commands([])
    assert "Ask `/odds` for more" in await tips(world)
    await world.restart()
    assert f"Ask {mention(world, 'odds')} for more" in await tips(world)


async def test_a_development_server_has_its_own_ids(world):
    await Registration(world.bot, world.store, world.guild.id).update()
    assert mention(world, "odds", world.guild.id) != mention(world, "odds")
    assert mention(world, "odds", world.guild.id) in await tips(world)


@pytest.mark.parametrize("nick", ["`/ship`", "\\`/ship`", "/ship", "`/ship\\`"])
async def test_a_name_never_turns_into_a_command(world, nick):
    member = world.member("someone", nick=nick)
    await world.beat(member, world.ben)
    for screen in (*world.posts(), await world.slash(member, "leaderboard")):
        assert "/ship" in screen
        assert mention(world, "ship") not in screen


async def test_every_number_has_a_range(world):
    ranges = {
        (name, option["name"]): (option.get("min_value"), option.get("max_value"))
        for (name, _type), command in world.env.backend.commands[None].items()
        for option in command["options"]
        if option["type"] == discord.AppCommandOptionType.integer.value
    }
    assert ranges == {
        **{(name, "length"): (1, 200) for name in ("ship", "challenge", "tournament", "odds")},
        ("allhands", "turns"): (1, 5),
        ("allhands", "minutes"): (1, 1440),
        ("odds", "cargo"): (2, 12),
        ("odds", "rolls_left"): (1, 2),
        ("odds", "round"): (1, None),  # tied rounds can go on for ever
        ("odds", "mine"): (0, 228),
        ("odds", "theirs"): (0, 228),
        ("odds", "facing"): (0, 12),
        ("odds", "high_die"): (1, 6),
    }
