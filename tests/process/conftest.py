"""The real `shipbot` process, on a loopback stand-in for Discord."""

import asyncio

import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bench.loopback import TOKEN, Loopback
from bench.process import Process
from bot.client import ShipBot
from bot.settings import Settings
from tests.world import eventually


@pytest.fixture
async def server():
    async with Loopback([2 << 22, 3 << 22]) as server:
        yield server


@pytest.fixture
def new_process(server, tmp_path):
    return lambda **settings: Process(server, tmp_path, **settings)


@pytest.fixture
async def bot(new_process, database_url):
    async with new_process(DATABASE_URL=database_url) as process:
        yield process
    assert "Traceback" not in process.log, process.log


@pytest.fixture
async def bot_in_process(server, database_url, monkeypatch, caplog):
    """So that a test can shorten its clock."""
    monkeypatch.setattr(Route, "BASE", server.environment["DISCORD_API_URL"])
    monkeypatch.setattr(
        DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.environment["DISCORD_GATEWAY_URL"])
    )
    async with ShipBot(Settings(database_url=database_url)) as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await eventually(lambda: bot.hears_all)
        yield bot
    running.cancel()
    assert "ERROR" not in [record.levelname for record in caplog.get_records("call")]
