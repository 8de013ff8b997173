"""A start whose SQLite file has gone."""

import logging
import re
import shutil

import aiohttp
import pytest

from bot.hosting.connection import CannotConnect
from data.errors import Unusable
from tests.bot.hosting.test_run import failure, free_port
from tests.support.wire import refusal


@pytest.fixture
def disk(tmp_path):
    return tmp_path / "disk"


@pytest.fixture
def database_path(disk):
    return disk / "data" / "bot.db"


@pytest.fixture
def refused(start, disk):
    """Starts on a wiped disk, which must fail and leave nothing, and returns the code offered."""

    async def refused(**settings):
        shutil.rmtree(disk, ignore_errors=True)
        with pytest.raises(Unusable, match=f"{disk}.* is missing") as error:
            await start(**settings)
        assert not disk.exists()
        return re.search(r"START_AFRESH=(\w+)", str(error.value))[1]

    return refused


@pytest.mark.parametrize("guild", ["", 2 << 22])
async def test_a_code_starts_afresh_once(start, refused, database_path, caplog, guild):
    caplog.set_level(logging.INFO, "bot")
    await start(DEV_GUILD_ID=guild, START_AFRESH="true")
    first = await refused(DEV_GUILD_ID=guild, START_AFRESH="true")
    for _ in range(2):
        await start(DEV_GUILD_ID=guild, START_AFRESH=first)
    second = await refused(DEV_GUILD_ID=guild, START_AFRESH=first)
    await start(DEV_GUILD_ID=guild, START_AFRESH=second)
    assert await refused(DEV_GUILD_ID=guild, START_AFRESH=first) not in (first, second)
    told = re.findall(rf"Using the (\w+) database {re.escape(str(database_path))}", caplog.text)
    assert told == ["new", "new", "existing", "new"]


async def test_a_code_that_was_not_needed_does_not_serve_later(
    start, refused, database_path, tmp_path
):
    await start()
    backup = shutil.copy(database_path, tmp_path / "backup.db")
    code = await refused()
    await start(DATABASE_URL=f"sqlite:///{backup}", START_AFRESH=code)
    assert await refused(START_AFRESH=code) != code


async def test_no_other_setting_gets_round_it(start, refused):
    await start()
    await refused(DEV_GUILD_ID=2 << 22, REPLACE_COMMANDS="true")


async def test_an_empty_file_counts_as_missing(start, refused, database_path):
    database_path.parent.mkdir(parents=True)
    database_path.touch()  # as a kill during the first start can leave it
    await start()
    await refused()
    database_path.parent.mkdir(parents=True)
    database_path.touch()
    with pytest.raises(Unusable, match="missing or empty"):
        await start()
    assert [(each.name, each.stat().st_size) for each in database_path.parent.iterdir()] == [
        ("bot.db", 0)
    ]


@pytest.mark.parametrize("route", ["GET @me", "GET commands", "POST emojis"])
async def test_no_file_is_made_while_discord_cannot_say(server, start, refused, disk, route):
    async def unavailable(request, handler):
        if f"{request.method} {request.path.rpartition('/')[2]}" == route:
            return refusal(503, 0)
        return await handler(request)

    await start()
    code = await refused()
    server.fault = unavailable
    with pytest.raises(CannotConnect, match="503"):
        await start(START_AFRESH=code)
    assert not disk.exists()


async def test_doctor_tells_what_a_start_would_do_and_uses_up_nothing(start, refused, doctor, disk):
    assert "ok data none is missing" in await doctor()
    await start()
    code = await refused()
    assert re.search(f"(?s)FAILED data The database .*START_AFRESH={code}", await doctor())
    assert "note data With START_AFRESH" in await doctor(START_AFRESH=code)
    assert not disk.exists()
    await start(START_AFRESH=code)


async def test_a_real_start_stops_and_a_health_check_meanwhile_makes_no_file(
    server, start, new_process, database_url, database_path
):
    async def check_health(request, handler):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/healthz") as answer:
            health.add(answer.status)
        return await handler(request)

    await start()
    for file in database_path.parent.iterdir():
        file.unlink()
    port, health, server.fault = free_port(), set(), check_health
    code, log = await failure(new_process(DATABASE_URL=database_url, HEALTH_PORT=str(port)))
    assert (code, health, server.gateway.identifies) == (1, {503}, 0)
    assert str(database_path) in log and "persistent volume" in log
    assert list(database_path.parent.iterdir()) == []
