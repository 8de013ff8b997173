"""An event's first message goes out once, however slow its commit or its posting is."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.runtime import scheduler
from bot.tables.table import Ending
from cogs.delivery import event_message
from cogs.tables import board, boards
from tests.support.players import Duel, buttons, command, press, reply_to
from tests.support.wire import refusal
from tests.support.world import all_delivered, eventually

OPENED_BY = {"ship": "tables", "allhands": "contests", "tournament": "tournaments"}


@pytest.fixture
def bot(bot_in_process):
    return bot_in_process


def public(server):
    return [message for message in server.messages.values() if not message.private]


async def a_while():
    """Long enough for the bot to send what it should not."""
    await asyncio.sleep(0.3)


@asynccontextmanager
async def slow_disk(bot):
    go_on = asyncio.Event()

    async def stall(connection):
        await go_on.wait()

    writing = asyncio.create_task(bot.services.store.database.write(stall))
    try:
        yield
    finally:
        go_on.set()
        await writing


@pytest.mark.parametrize("name", OPENED_BY)
@pytest.mark.parametrize("meanwhile", ["the bot gets ready", "another asks"])
async def test_nothing_is_shown_of_an_event_until_it_is_stored(server, bot, name, meanwhile):
    place, runner = server.new_place(), getattr(bot.services, OPENED_BY[name])
    await server.channels.enter(place)
    async with slow_disk(bot):
        await command(server, 1, place, name)
        await eventually(lambda: len(runner))
        if meanwhile == "another asks":
            await (await command(server, 2, place, name)).seconds()
        else:
            bot.get_cog("DeliveryListener")._context.on_ready()
        await a_while()
        assert public(server) == []
    (session,) = runner
    await eventually(lambda: session.state.message_id)
    await a_while()
    assert [m.id for m in public(server) if buttons(m)] == [session.state.message_id]


async def test_a_board_that_is_on_its_way_is_not_posted_again(server, bot):
    place, go_on, held = server.new_place(), asyncio.Event(), []

    async def hold_the_answer(request, handler):
        if "callback" in request.path:
            held.append(request)
            await go_on.wait()
        return await handler(request)

    server.fault = hold_the_answer
    call = await command(server, 1, place, "ship")
    await eventually(lambda: held)
    bot.get_cog("DeliveryListener")._context.on_ready()
    await a_while()
    assert public(server) == []
    go_on.set()
    assert [await reply_to(call)] == public(server)


async def test_a_board_that_is_asked_for_while_it_comes_back_stands_once(server, bot):
    place, go_on, held = server.new_place(), asyncio.Event(), []
    first = await reply_to(await command(server, 1, place, "ship"))
    (session,) = bot.services.tables
    await eventually(lambda: session.state.message_id)

    async def hold_the_post(request, handler):
        if request.method == "POST" and "channels" in request.path:
            held.append(request)
            await go_on.wait()
        return await handler(request)

    server.fault = hold_the_post
    del server.messages[first.id]
    await command(server, 2, place, "ship")
    await eventually(lambda: held)
    call = await command(server, 1, place, "ship")
    await a_while()
    go_on.set()
    await call.seconds()
    await a_while()
    await eventually(lambda: [m.id for m in public(server)] == [session.state.message_id])


async def test_access_that_returns_during_a_try_brings_no_second_board(server, bot, monkeypatch):
    monkeypatch.setattr(event_message, "LATE_EDIT_SECONDS", 0.01)
    place = server.new_place()
    await server.channels.deny(place, "view_channel")

    async def lose_the_answer_and_let_the_bot_in(request, handler):
        if "channels" in request.path:
            await server.channels.restore(place)
        response = await handler(request)
        return refusal(503, 0) if "callback" in request.path else response

    server.fault = lose_the_answer_and_let_the_bot_in
    call = await command(server, 1, place, "ship", opponent=2, pace="day")
    await eventually(lambda: any(each.state.message_id for each in bot.services.tables))
    assert public(server) == [call.original]


async def test_a_board_that_lands_after_its_table_has_closed_says_so(server, bot):
    place, tables = server.new_place(), bot.services.tables
    first = await reply_to(await command(server, 1, place, "ship"))
    (session,) = tables
    await eventually(lambda: session.state.message_id)

    async def close_the_table_meanwhile(request, handler):
        if request.method == "POST" and "channels" in request.path:
            await tables.change(session, lambda table: table.call_off(Ending.EXPIRED))
        return await handler(request)

    server.fault = close_the_table_meanwhile
    del server.messages[first.id]
    await command(server, 2, place, "ship")
    await eventually(lambda: not len(tables))
    await all_delivered(bot.services)
    assert [list(buttons(message)) for message in public(server)] == [["play"]]


async def test_a_burst_of_taps_brings_a_board_down_once(server, bot):
    duel = await Duel.begin(server)
    (session,), posted = bot.services.tables, set()
    server.on_shown = lambda message: posted.add(message.id)
    down = f"ship:down:{session.state.id}"
    calls = [await press(server, duel.mover, duel.board, down) for _ in range(5)]
    assert None not in [await call.seconds() for call in calls]
    await eventually(lambda: duel.board.id not in server.messages)
    assert posted - {duel.board.id} == {session.state.message_id}


async def test_a_board_that_lands_long_after_its_answer_failed_is_taken_down(
    server, bot, monkeypatch
):
    for module in (board, boards):
        monkeypatch.setattr(module, "LATE_EDIT_SECONDS", 2)
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0.5,))
    duel, late = await Duel.begin(server), []
    await a_while()
    (session,) = bot.services.tables

    async def land_later(request, handler):
        await asyncio.sleep(1)
        await handler(request)
        return len(public(server))

    async def fail_the_answer(request, handler):
        if "callback" not in request.path:
            return await handler(request)
        await request.read()
        if not late:
            late.append(asyncio.create_task(land_later(request, handler)))
        return refusal(400, 10062)  # as the library's own second try would be told

    server.fault = fail_the_answer
    await press(server, duel.mover, duel.board, f"ship:down:{session.state.id}")
    await eventually(lambda: late)
    assert await late[0] == 2
    await eventually(lambda: len(public(server)) == 1)
    assert public(server)[0].id == session.state.message_id
