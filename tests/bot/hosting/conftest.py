import pytest

from bot.client import ShipBot
from bot.hosting.connection import explaining_failures
from bot.hosting.doctor import examine
from bot.settings import NAMES, load_settings
from tests.support.loopback import TOKEN


@pytest.fixture
def configure(server, loopback_routes, database_url, tmp_path, monkeypatch):
    """Sets this process's environment to the loopback server's, with these settings added."""
    monkeypatch.chdir(tmp_path)

    def configure(**settings):
        for name in NAMES:
            monkeypatch.delenv(name, raising=False)
        for name, value in (server.environment | {"DATABASE_URL": database_url} | settings).items():
            monkeypatch.setenv(name, str(value))

    return configure


@pytest.fixture
def start(configure):
    """Takes the bot as far as the gateway, and stops it."""

    async def start(**given):
        configure(**given)
        settings, _ = load_settings()
        async with ShipBot(settings) as bot:
            await bot.open_store()
            with explaining_failures(settings):
                await bot.login(TOKEN)

    return start


@pytest.fixture
def doctor(configure):
    async def doctor(**settings):
        configure(**settings)
        return "\n".join([" ".join(finding) async for finding in examine()])

    return doctor
