"""A gateway connection that stalls, and one that has to log in again."""

import asyncio

import asyncpg
import pytest

from bot.client import ShipBot
from bot.platform import uptime
from bot.settings import Settings
from tests.support.countdowns import run_out
from tests.support.loopback import TOKEN
from tests.support.players import Duel
from tests.support.world import eventually


@pytest.fixture
def bot(bot_in_process, monkeypatch):
    monkeypatch.setattr(uptime, "PROBE_GAP_SECONDS", 0.05)
    return bot_in_process


async def test_a_stall_costs_no_turn_and_the_clock_plays_once_it_is_over(server, bot, monkeypatch):
    duel = await Duel.begin(server)
    session = bot.services.tables.at(duel.board.place.channel_id)
    with monkeypatch.context() as patch:
        patch.setattr(uptime, "STALL_SECONDS", 0.05)
        server.gateway.flowing.clear()
        run_out(bot.services, session)
        ran_out = session.countdown
        await eventually(lambda: session.countdown is not ran_out)
        assert (session.table.version, session.countdown.seconds) == (0, 60)
        assert not bot.all_connected

        server.gateway.flowing.set()
        await eventually(lambda: bot.all_connected)
    run_out(bot.services, session)  # this turn began during the stall
    ran_out = session.countdown
    await eventually(lambda: session.countdown is not ran_out)
    assert session.table.version == 0
    run_out(bot.services, session)
    await eventually(lambda: session.table.version)
    assert session.table.match.turns[0].by_clock


async def test_a_press_that_was_on_its_way_comes_before_the_clock(server, bot):
    duel = await Duel.begin(server)
    session = bot.services.tables.at(duel.board.place.channel_id)
    server.gateway.flowing.clear()
    pressing = asyncio.create_task(duel.move())
    run_out(bot.services, session)
    await asyncio.sleep(0.1)
    server.gateway.flowing.set()
    await (await pressing).seconds()
    await bot.services.tasks.finish(5)
    assert (session.table.version, len(session.table.match.turns)) == (1, 0)


async def test_many_deadlines_share_their_heartbeats(server, bot):
    await eventually(lambda: server.gateway.heartbeats)
    before = server.gateway.heartbeats
    await asyncio.gather(*(bot.uptime.probe(server.guilds[0]) for _ in range(500)))
    assert 1 <= server.gateway.heartbeats - before <= 2
    assert bot.all_connected


async def test_a_shard_logs_in_again_while_the_database_is_away(
    server, postgres_url, loopback_routes, monkeypatch
):
    monkeypatch.setattr("bot.client.IDENTIFY_SECONDS", 0)
    address, name = postgres_url.rsplit("/", 1)
    settings = Settings(database_url=postgres_url, shard_count=1, shard_ids=(0,))
    async with ShipBot(settings) as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await eventually(lambda: bot.all_connected)
        admin = await asyncpg.connect(f"{address}/postgres")
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await admin.close()
        await server.sockets[0].send_json({"op": 9, "d": False})  # the session is not valid
        await eventually(lambda: server.gateway.identifies == 2 or running.done())
        assert not running.done()
    running.cancel()
