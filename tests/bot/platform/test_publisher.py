"""A start goes on while Discord will not take the commands or the dice."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.client import ShipBot
from bot.platform import publisher
from bot.platform.emoji import STANDARD
from bot.platform.mentions import mention_commands
from bot.settings import Settings
from tests.bot.hosting.test_commands import command, scope
from tests.bot.hosting.test_run import failure
from tests.support.loopback import TOKEN
from tests.support.players import Duel
from tests.support.wire import answer, refusal
from tests.support.world import eventually

ROUTES = ["GET commands", "PUT commands", "GET emojis", "POST emojis"]


@pytest.fixture
def running(loopback_routes, migrated_url, monkeypatch):
    monkeypatch.setattr(publisher, "START_SECONDS", 0.1)
    monkeypatch.setattr("bot.client.IDENTIFY_SECONDS", 0)
    monkeypatch.setattr("bot.client.FINISH_SECONDS", 0.1)
    monkeypatch.setattr("bot.runtime.scheduler.RETRY_SECONDS", (0.05,))

    @asynccontextmanager
    async def running(**settings):
        async with ShipBot(Settings(**{"database_url": migrated_url} | settings)) as bot:
            playing = asyncio.create_task(bot.start(TOKEN))
            await eventually(lambda: bot.all_connected)
            yield bot
        playing.cancel()

    return running


def refuse(server, route, response):
    async def fault(request, handler):
        if f"{request.method} {request.path.rpartition('/')[2]}" == route:
            return response()
        return await handler(request)

    server.fault = fault


def limited(seconds):
    return lambda: answer({"message": "rate limited", "retry_after": seconds}, 429)


def has_dice(bot):
    return all(bot.services.dice[name].startswith(f"<:{name}:") for name in STANDARD)


@pytest.mark.parametrize("route", ROUTES)
async def test_matches_go_on_during_a_long_rate_limit(server, running, route):
    refuse(server, route, limited(3600))
    async with running() as bot:
        assert await (await Duel.begin(server, format="single")).play_out() >= 4
        await eventually(lambda: has_dice(bot) if "commands" in route else server.commands)


@pytest.mark.parametrize("route", ROUTES[1::2])
@pytest.mark.parametrize("response", [limited(0.2), lambda: refusal(503, 0)])
async def test_the_work_is_made_up_for_with_no_restart(server, running, route, response):
    refuse(server, route, response)
    async with running() as bot:
        assert not (has_dice(bot) and server.commands)
        server.fault = None
        await eventually(lambda: has_dice(bot) and "</ship:" in mention_commands("`/ship`"))
    assert len(server.emoji) == len(STANDARD)


async def test_the_other_processes_pick_up_the_work_of_the_first(server, running, postgres_url):
    fleet = {"database_url": postgres_url, "shard_count": 2}
    async with running(shard_ids=(1,), **fleet) as other:
        assert (server.commands, server.emoji) == ({}, [])
        async with running(shard_ids=(0,), **fleet):
            await eventually(lambda: has_dice(other) and server.commands)
    assert (server.requests["PUT applications"], len(server.emoji)) == (1, len(STANDARD))


async def test_other_commands_that_show_late_still_stop_the_bot(server, new_process, migrated_url):
    def once():
        server.fault = None
        return refusal(503, 0)

    server.commands[scope()] = [command("ban")]
    refuse(server, "GET commands", once)
    code, log = await failure(new_process(DATABASE_URL=migrated_url))
    assert (code, "globally: /ban" in log, server.requests["PUT applications"]) == (1, True, 0)
