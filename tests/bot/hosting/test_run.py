import asyncio
import json
import shutil
import socket
import sqlite3
import sys
from contextlib import closing

import aiohttp
import pytest

from tests.support.loopback import TOKEN
from tests.support.players import Duel, command, reply_to, words
from tests.support.world import eventually


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def failure(process):
    process.launch()
    code = await process.exit_code()
    assert "Traceback" not in process.log, process.log
    assert TOKEN not in process.log
    return code, process.log


@pytest.mark.both_databases
async def test_a_match_survives_a_kill_and_is_exported_backed_up_and_restored(
    server, bot, new_process, tmp_path
):
    assert "https://discord.com/oauth2/authorize?client_id=" in bot.log
    first, second = await Duel.begin(server), await Duel.begin(server)
    await reply_to(await first.move())
    await bot.kill()
    await bot.start()
    assert server.requests["PUT applications"] == 1
    assert len(server.emoji) == 19
    await first.play_out()

    await reply_to(await second.move())
    exported, backed_up = await asyncio.gather(
        bot.shipbot("export"), bot.shipbot("backup", "copy.db")
    )
    (record,) = map(json.loads, exported.stdout.splitlines())
    assert record["players"] == list(map(str, first.players))
    assert record["message_id"] == str(first.board.id)
    assert backed_up.returncode == 0, backed_up.stderr
    await bot.kill()

    shutil.copy(tmp_path / "copy.db", tmp_path / "restored.db")
    async with new_process(DATABASE_URL=f"sqlite:///{tmp_path / 'restored.db'}"):
        await second.play_out()
        board = await reply_to(await command(server, 1, first.board.place, "leaderboard"))
        assert (words(board).count("1–0"), words(board).count("0–1")) == (2, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
async def test_sigterm_finishes_what_is_in_flight_and_a_second_bot_is_refused(
    server, bot, new_process
):
    duel = await Duel.begin(server)
    code, log = await failure(new_process())
    assert (code, "Another bot is already running" in log) == (1, True)

    async def stop_in_mid_reply(request, handler):
        if "callback" in request.path:
            bot.running.terminate()
            await eventually(lambda: "Stopping" in bot.log)
        return await handler(request)

    server.fault = stop_in_mid_reply
    await duel.move()
    assert await bot.exit_code() == 0
    assert "2 rolls left" in words(duel.board)
    assert "failed" not in bot.log


async def test_health_metrics_doctor_and_a_development_server(server, new_process, tmp_path):
    port, guild = free_port(), server.guilds[0]
    process = new_process(HEALTH_PORT=str(port), DEV_GUILD_ID=str(guild), LOG_LEVEL="debug")
    before = await process.shipbot("doctor")
    assert "note   commands: missing" in before.stdout
    assert list(tmp_path.iterdir()) == []
    (secrets := tmp_path / ".env").touch()
    secrets.chmod(0o644)
    async with process, aiohttp.ClientSession(f"http://127.0.0.1:{port}") as web:
        assert secrets.stat().st_mode & 0o777 == 0o600
        await reply_to(await (await Duel.begin(server)).move())
        assert [path.split("/")[2:4] for path in server.commands] == [["guilds", str(guild)]]
        doctor = await process.shipbot("doctor")
        assert doctor.returncode == 0
        assert [line.split()[0] for line in doctor.stdout.splitlines()] == ["ok", "note"] + [
            "ok"
        ] * 6
        assert "permissions=309237746688" in doctor.stdout

        await eventually(lambda: "Ready as" in process.log)
        assert (await web.get("/healthz")).status == 200
        metrics = await (await web.get("/metrics")).text()
        for line in (
            "presses_total 2.0",
            "open_tables 1.0",
            "reply_seconds_count 3.0",
            'reply_seconds_bucket{le="3.0"} 3.0',
            'errors_total{kind="bug"} 0.0',
            "gateway_latency_seconds ",
        ):
            assert f"shipbot_{line}" in metrics
        await server.sockets[0].close()
        assert (await web.get("/healthz")).status == 503
    assert TOKEN not in process.log


@pytest.mark.parametrize(
    ("settings", "code", "message"),
    [
        ({"DISCORD_TOKEN": ""}, 2, "press Reset Token"),
        ({"DISCORD_TOKEN": "wrong"}, 1, "Discord rejected DISCORD_TOKEN"),
        ({"DISCORD_API_URL": "http://127.0.0.1:{closed}"}, 1, "Cannot reach Discord at 127.0.0.1"),
        ({"DISCORD_GATEWAY_URL": "ws://127.0.0.1:{closed}"}, 1, "Cannot reach Discord's gateway"),
        ({"DATABASE_URL": "sqlite:///a-file/bot.db"}, 1, "Cannot write the database"),
        ({"DATABASE_URL": "postgres://me:hunter2@127.0.0.1:{closed}/x"}, 1, "Cannot connect to"),
        ({"SHARD_IDS": "0"}, 2, "SHARD_IDS needs SHARD_COUNT"),
    ],
)
async def test_a_failed_start_gives_one_clear_message(
    new_process, tmp_path, settings, code, message
):
    (tmp_path / "a-file").touch()
    with socket.socket() as unused:  # ours, and not listening
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        result, log = await failure(
            new_process(**{k: v.format(closed=port) for k, v in settings.items()})
        )
    assert result == code
    assert message in log
    assert "hunter2" not in log


async def test_failed_starts_cannot_use_up_the_daily_logins(server, new_process):
    server.logins = 50
    code, log = await failure(new_process())
    assert (code, server.gateway.identifies) == (1, 0)
    assert "Start again in 61 minutes" in log


async def test_a_database_from_a_newer_release_is_refused_and_left_alone(
    new_process, database_path
):
    with closing(sqlite3.connect(database_path)) as database, database:
        database.execute("CREATE TABLE alembic_version AS SELECT '99' AS version_num")
    before = database_path.read_bytes()
    code, log = await failure(new_process())
    assert (code, "newer release" in log) == (1, True)
    assert database_path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
async def test_sigterm_during_the_imports_exits_with_0(new_process):
    process = new_process(PYTHONPROFILEIMPORTTIME="1")
    process.launch()
    await eventually(lambda: "discord" in process.log)
    process.running.terminate()
    assert await process.exit_code() == 0


async def test_it_plays_where_there_is_no_uvloop(server, new_process, tmp_path):
    (tmp_path / "uvloop.py").write_text("open('asked', 'w').close()\nraise ImportError")
    async with new_process():
        assert await (await Duel.begin(server, format="single")).play_out() >= 4
    assert (tmp_path / "asked").exists()
