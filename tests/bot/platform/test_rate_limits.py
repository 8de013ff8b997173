"""Our time limit on a request, against the library's waits for Discord's rate limits."""

import asyncio

import pytest

from bot.platform import failures
from bot.platform.failures import with_timeout
from tests.support.players import Duel, buttons, command, reply_to
from tests.support.wire import answer
from tests.support.world import eventually


@pytest.fixture
def bot(bot_in_process, monkeypatch):
    monkeypatch.setattr(failures, "REQUEST_SECONDS", 0.5)
    return bot_in_process


@pytest.fixture
async def channel(server, bot):
    place = server.new_place()
    await reply_to(await command(server, 1, place, "rules"))
    return bot.get_partial_messageable(place.channel_id)


def empty_the_bucket(server, seconds):
    async def last_one(request, handler):
        response = await handler(request)
        limit = {"Limit": "5", "Remaining": "0", "Reset-After": str(seconds), "Bucket": "slow"}
        response.headers.update({f"X-RateLimit-{name}": value for name, value in limit.items()})
        return response

    server.fault = last_one


async def test_after_a_long_global_429_requests_go_on_but_not_those_given_up(server, channel):
    async def limit_once(request, handler):
        server.fault = None
        return answer({"message": "Slow down", "retry_after": 1.5, "global": True}, 429)

    server.fault = limit_once
    for _ in ("the one that was refused", "one that waits behind it"):
        with pytest.raises(TimeoutError):
            await with_timeout(channel.send("stale"))
    assert server.requests["POST channels"] == 1
    await asyncio.wait_for(channel.send("fresh"), 10)
    assert server.requests["POST channels"] == 2


async def test_a_success_that_empties_a_slow_bucket_is_a_success(server, channel):
    empty_the_bucket(server, 300)
    assert (await with_timeout(channel.send("last"))).id in server.messages
    with pytest.raises(TimeoutError):
        await with_timeout(channel.send("one too many"))
    assert server.requests["POST channels"] == 1


async def test_an_emptied_bucket_refills(server, channel):
    empty_the_bucket(server, 0.1)
    await asyncio.wait_for(asyncio.gather(*(channel.send("more") for _ in range(3))), 10)
    assert server.requests["POST channels"] == 3


async def test_a_reply_that_empties_its_tokens_bucket_is_a_success(server, bot):
    empty_the_bucket(server, 300)
    duel = await Duel.begin(server)
    await eventually(lambda: "roll" in buttons(duel.board))
    await eventually(lambda: sum(bot.services.metrics.replies) == 2)
    assert bot.services.metrics.errors["discord"] == 0


async def test_a_request_that_hangs_does_not_hold_up_the_next(server, channel):
    async def hang_once(request, handler):
        server.fault = None
        await asyncio.Event().wait()

    server.fault = hang_once
    with pytest.raises(TimeoutError):
        await with_timeout(channel.send("lost"))
    assert (await asyncio.wait_for(channel.send("next"), 10)).id in server.messages
