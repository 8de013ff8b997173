"""Time in which nobody could press, and a host whose clock is set."""

from datetime import timedelta

import aiohttp
import discord
import msgspec
import pytest

from bot.hosting.health import health_port
from bot.services import now
from tests.bot.hosting.test_run import free_port
from tests.support.players import Duel, command, reply_to
from tests.support.world import eventually, refused

HOUR = 3600


@pytest.fixture
def set_clock(monkeypatch):
    def step(seconds):
        true = discord.utils.utcnow
        monkeypatch.setattr(discord.utils, "utcnow", lambda: true() + timedelta(seconds=seconds))

    return step


async def announce(world, event, payload):
    world.env.backend.emit(event, payload)
    await world.env.settle()


async def outage(world, seconds):
    id = str(world.guild.id)
    await announce(world, "GUILD_DELETE", {"id": id, "unavailable": True})
    await world.wait(seconds)
    await announce(world, "GUILD_CREATE", {"id": id, "unavailable": False})


async def test_a_turn_in_which_the_server_was_unavailable_starts_afresh(world):
    board = await world.duel()
    await outage(world, 10 * 60 + 5)
    await world.wait(55 + 59)
    assert "⏰" not in board
    await world.wait(1)
    assert "⏰" in board


@pytest.mark.parametrize(("challenge", "seconds"), [(True, 300), (False, 600)])
async def test_so_does_the_wait_for_players(world, challenge, seconds):
    board = await world.slash(world.anne, "ship", **({"opponent": world.ben} if challenge else {}))
    await outage(world, seconds + 5)
    await world.wait(2 * seconds - 6)
    assert "More" in board.buttons
    await world.wait(1)
    assert "expired" in board


async def test_a_sign_up_that_runs_out_in_an_outage_is_given_more_time(world):
    bracket = await world.slash(world.anne, "tournament")
    await world.wait(2 * HOUR - 60)
    await outage(world, 120)
    await world.wait(600)
    assert "Join" in bracket.buttons
    await world.wait(600)
    assert "expired" in bracket


async def test_a_reconnection_does_not_keep_a_voyage_for_another_day(world):
    await world.slash(world.anne, "daily")
    await world.wait(HOUR)
    await outage(world, 5)
    await world.wait(23 * HOUR + 600)
    assert len(world.tables) == 0


@pytest.mark.parametrize("step", [-HOUR, HOUR])
async def test_a_turn_lasts_a_minute_after_the_hosts_clock_is_set(world, set_clock, step):
    set_clock(step)
    board = await world.duel()
    await world.wait(59)
    assert ("⏰" in board, len(world.posts())) == (False, 2)  # with the reminder
    await world.wait(1)
    assert "⏰" in board


@pytest.mark.parametrize("step", [-HOUR, HOUR])
async def test_so_does_a_limit_keep_its_length(world, set_clock, step):
    for _ in range(20):
        await world.slash(world.anne, "rules")
    set_clock(step)
    await world.wait(29)
    with world.env.time_context():
        free_at = -(-now() // 1000) + 1
    assert refused(await world.slash(world.anne, "rules"), f"<t:{free_at}:")
    await world.wait(1)
    assert not refused(await world.slash(world.anne, "rules"), "<t:")


async def test_health_holds_after_the_clock_is_set_back_and_in_one_servers_outage(
    server, bot_in_process, set_clock
):
    bot, (down, up) = bot_in_process, server.guilds
    duel = await Duel.begin(server, server.new_place(down))
    await bot.wait_until_ready()
    set_clock(-HOUR)
    await server.gateway.begin_outage(down)
    await reply_to(await command(server, 1, server.new_place(up), "rules"))
    assert (bot.uptime(down) >= 0, bot.uptime(up) >= 0) == (False, True)
    bot.settings = msgspec.structs.replace(bot.settings, health_port=(port := free_port()))
    async with health_port(bot), aiohttp.request("GET", f"http://127.0.0.1:{port}/healthz") as got:
        assert got.status == 200
    await server.gateway.end_outage(down)
    await eventually(lambda: bot.uptime(down) >= 0)
    assert bot.uptime(down) < bot.uptime(up)
    await duel.play_out()
