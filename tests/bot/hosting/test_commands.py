"""What a start does to the commands that an application already has."""

import shutil

import pytest

from bot.hosting.connection import CannotConnect
from tests.support.payloads import BOT_ID
from tests.support.wire import answer, refusal

FIRST, SECOND = 2 << 22, 3 << 22


def scope(guild=None):
    return f"applications/{BOT_ID}/{f'guilds/{guild}/' if guild else ''}commands"


def command(name, kind=1):
    return {"id": "7", "application_id": str(BOT_ID), "name": name, "description": "", "type": kind}


@pytest.mark.parametrize("guild", ["", FIRST])
async def test_other_commands_stop_the_start_until_the_host_says_so(
    server, start, doctor, guild, tmp_path
):
    theirs = [command("ban"), command("stats"), command("Report", 3)]
    server.commands[scope(guild)] = list(theirs)
    named = '"Report" .in Apps., /ban, /stats'
    with pytest.raises(CannotConnect, match=f"{named}.*REPLACE_COMMANDS=true"):
        await start(DEV_GUILD_ID=guild)
    assert (server.commands, server.emoji) == ({scope(guild): theirs}, [])
    assert list(tmp_path.iterdir()) == []
    assert "FAILED commands This application has other" in await doctor(DEV_GUILD_ID=guild)
    await start(DEV_GUILD_ID=guild, REPLACE_COMMANDS="true")
    assert {"ship", "ban"} & {each["name"] for each in server.commands[scope(guild)]} == {"ship"}


async def test_an_earlier_release_is_not_foreign_to_a_new_database(
    server, start, tmp_path, migrated_file
):
    await start()
    today = server.commands[scope()]
    earlier = [each for each in today if each["name"] != "allhands"]
    server.commands[scope()] = [*earlier, command("ban")]
    with pytest.raises(CannotConnect, match=r"globally: /ban\. "):
        await start()
    server.commands[scope()] = earlier
    await start(DATABASE_URL=f"sqlite:///{shutil.copy(migrated_file, tmp_path / 'new.db')}")
    assert server.commands[scope()] == today


@pytest.mark.parametrize("others", [[], [command("ban")]])
async def test_an_entry_point_command_stays_as_it_is(server, start, doctor, others):
    launch = command("launch", 4) | {"handler": 2, "name_localizations": {"de": "starten"}}
    server.commands[scope()] = [launch, *others]
    await start(REPLACE_COMMANDS=bool(others))
    assert launch in server.commands[scope()]
    assert {"ship", "ban"} & {each["name"] for each in server.commands[scope()]} == {"ship"}
    await start()
    assert server.requests["PUT applications"] == 1
    assert "ok commands registered and up to date" in await doctor()


async def test_the_commands_follow_the_development_server(server, start, caplog):
    for guild in (FIRST, SECOND, ""):
        await start(DEV_GUILD_ID=guild)
        assert [path for path, listed in server.commands.items() if listed] == [scope(guild)]
    assert "twice" not in caplog.text
    await start(DEV_GUILD_ID=FIRST)
    assert server.commands[scope()] and "lists each twice" in caplog.text
    await start()  # as the release left it: both are registered, and the global ones are current
    assert server.commands[scope(FIRST)] == []


async def test_leaving_a_server_is_tried_again_and_spares_other_commands(server, start):
    await start(DEV_GUILD_ID=FIRST)
    listed = server.commands[scope(FIRST)]
    listed.append(command("ban"))
    for number, each in enumerate(listed):
        each.update(id=str(number), guild_id=str(FIRST))
    refusals = [refusal(400, 0)]

    async def deleting(request, handler):
        if request.method != "DELETE":
            return await handler(request)
        if refusals:
            return refusals.pop()
        listed[:] = [each for each in listed if each["id"] != request.path.rpartition("/")[2]]
        return answer({})

    server.fault = deleting
    await start()
    await start()
    assert [each["name"] for each in listed] == ["ban"]
