import asyncio
import time

import pytest

from data.records import DAY, Shards
from data.store import Store
from tests.support.players import buttons, command, press, reply_to, words
from tests.support.world import eventually


@pytest.mark.parametrize("landed", [False, True])
async def test_a_kill_while_posting_leaves_one_post(server, new_process, database_url, landed):
    place = server.new_place()
    server.places[place.channel_id] = place
    await server.gateway.show(place)
    async with Store(database_url) as store:
        await store.database.open(Shards())
        await store.servers.move_daily_post(
            place.guild_id, place.channel_id, int(time.time() * 1000) // DAY
        )
    sent, killed, sent_again = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def hang(request, handler):
        if not request.path.endswith("/messages"):
            return await handler(request)
        if killed.is_set():
            answer = await handler(request)
            sent_again.set()
            return answer
        if landed:
            await handler(request)
        sent.set()
        await killed.wait()
        raise asyncio.CancelledError

    server.fault = hang
    async with new_process(DATABASE_URL=database_url) as process:
        await eventually(sent.is_set)
        await process.kill()
        killed.set()
        await process.start()
        await eventually(sent_again.is_set)
    (post,) = server.messages.values()
    assert "Daily voyage" in words(post)


async def test_a_double_tap_shares_once(server, bot_in_process):
    board = await reply_to(await command(server, 1, server.new_place(), "daily"))
    await eventually(lambda: "roll" in buttons(board))
    while "share" not in (offered := buttons(board)):
        await reply_to(await press(server, 1, board, offered.get("keep") or offered["roll"]))
    taps = [await press(server, 1, board, offered["share"]) for _ in range(2)]
    answers = [words(await reply_to(tap)) for tap in taps]
    assert sorted("already shared" in answer for answer in answers) == [False, True]
