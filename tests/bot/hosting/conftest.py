import pytest

from bot.hosting.doctor import examine
from bot.platform import internals
from bot.settings import NAMES


@pytest.fixture
def configure(server, database_url, tmp_path, monkeypatch):
    """Sets this process's environment to the loopback server's, with these settings added."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(internals.Route, "BASE", server.environment["DISCORD_API_URL"])
    gateway = internals.yarl.URL(server.environment["DISCORD_GATEWAY_URL"])
    monkeypatch.setattr(internals.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)

    def configure(**settings):
        for name in NAMES:
            monkeypatch.delenv(name, raising=False)
        for name, value in (server.environment | {"DATABASE_URL": database_url} | settings).items():
            monkeypatch.setenv(name, str(value))

    return configure


@pytest.fixture
def doctor(configure):
    async def doctor(**settings):
        configure(**settings)
        return "\n".join([" ".join(finding) async for finding in examine()])

    return doctor
