"""The portal's Installation page, as registration and `doctor` find it."""

import pytest

from bot.hosting.doctor import examine
from bot.platform import internals
from bot.platform.permissions import PERMISSIONS

COMMANDS = "applications.commands"


def defaults(*scopes, permissions=PERMISSIONS.value):
    return {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}


@pytest.fixture
def user_install_off(server):
    del server.application["integration_types_config"]["1"]


async def test_commands_register_with_user_install_off(server, user_install_off, bot_in_process):
    (commands,) = server.commands.values()
    assert {tuple(command["integration_types"]) for command in commands} == {(0,)}
    assert {tuple(command["contexts"]) for command in commands} == {(0,), (0, 1)}
    assert await bot_in_process.registration().is_current()


@pytest.mark.parametrize(
    ("config", "verdict", "words"),
    [
        ({"0": defaults(COMMANDS, "bot"), "1": {}}, None, None),
        ({"0": defaults(COMMANDS, "bot", permissions=8), "1": {}}, None, None),
        ({"0": defaults(COMMANDS, "bot")}, "note", "tick Installation > User Install"),
        ({"0": defaults(COMMANDS), "1": {}}, "note", "add the scope bot"),
        ({"0": defaults(COMMANDS, "bot", permissions=0), "1": {}}, "note", "permissions"),
        ({"1": {}}, "FAILED", "tick Installation > Guild Install"),
    ],
)
async def test_doctor(server, database_url, tmp_path, monkeypatch, config, verdict, words):
    server.application["integration_types_config"] = config
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(internals.Route, "BASE", server.environment["DISCORD_API_URL"])
    for name, value in (server.environment | {"DATABASE_URL": database_url}).items():
        monkeypatch.setenv(name, value)
    findings = [finding async for finding in examine()]
    assert findings[-1].subject == "invite link"
    found = [(f.verdict, words in f.words) for f in findings if f.subject == "application"]
    assert found == ([(verdict, True)] if verdict else [])
