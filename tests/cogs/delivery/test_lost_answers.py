"""Discord does what it was asked, and the bot does not hear so."""

import asyncio

import pytest

from bot.runtime import scheduler
from cogs.delivery import live_message, post
from tests.support.countdowns import reach_halfway
from tests.support.payloads import Place
from tests.support.players import Duel, reply_to, words
from tests.support.wire import body_of, refusal
from tests.support.world import all_delivered, eventually


@pytest.fixture
def bot(bot_in_process, monkeypatch):
    monkeypatch.setattr(live_message, "LATE_EDIT_SECONDS", 0.5)
    return bot_in_process


def cut_off_next(server, route):
    async def cut_off(request, handler):
        response = await handler(request)
        if request.method == "POST" and route in request.path:
            server.fault = None
            request.transport.abort()
        return response

    server.fault = cut_off


async def test_an_edit_that_the_library_repeated_lands_late(server, bot, monkeypatch):
    monkeypatch.setattr(live_message, "LATE_EDIT_SECONDS", 2)
    duel = await Duel.begin(server, format="total")

    async def time_out_once(request, handler):
        server.fault = None
        return refusal(504, 0)

    server.fault = time_out_once
    late_edit = (await reply_to(await duel.move())).components
    await asyncio.sleep(0.1)
    latest = (await reply_to(await duel.move())).components
    duel.board.components = late_edit
    await eventually(lambda: duel.board.components == latest)


async def test_a_slow_discord_is_not_sent_the_same_board_for_ever(server, bot):
    duel = await Duel.begin(server)

    async def slowly(request, handler):
        await asyncio.sleep(1.05)
        return await handler(request)

    server.fault = slowly
    await reply_to(await duel.move())
    await asyncio.sleep(1)
    assert not server.requests["PATCH webhooks"]


@pytest.mark.parametrize("guest", [False, True])
async def test_the_winner_is_announced_once(server, bot, guest):
    duel = await Duel.begin(server, Place(2 << 22, server.new_id(), guest), format="single")
    cut_off_next(server, "webhooks" if guest else "channels")
    await duel.play_out()
    await all_delivered(bot.services)
    assert server.fault is None
    assert sum("🏆" in words(message) for message in server.messages.values()) == 2


async def test_a_follow_up_that_landed_behind_a_5xx_is_not_sent_again(server, bot):
    async def land_and_fail(request, handler):
        response = await handler(request)
        return (
            refusal(502, 0) if request.method == "POST" and "webhooks" in request.path else response
        )

    duel = await Duel.begin(server, Place(2 << 22, server.new_id(), guest=True), format="single")
    server.fault = land_and_fail
    await duel.play_out()
    await eventually(lambda: server.requests["POST webhooks"])
    await asyncio.sleep(1.2)  # the library would repeat it after a second
    assert server.requests["POST webhooks"] == 1


async def test_the_reminder_is_still_removed(server, bot):
    duel = await Duel.begin(server)
    cut_off_next(server, "channels")
    reach_halfway(bot.services, bot.services.tables.at(duel.board.place.channel_id))
    await eventually(lambda: server.requests["POST channels"] == 2)
    assert len(server.messages) == 2
    await duel.move()
    await eventually(lambda: len(server.messages) == 1)


async def test_a_reminder_that_lands_after_its_turn_is_still_removed(server, bot, monkeypatch):
    monkeypatch.setattr(post, "LATE_EDIT_SECONDS", 2)
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (1,))
    duel, held = await Duel.begin(server), []

    async def hold_and_hang_up(request, handler):
        if request.method == "POST" and "channels" in request.path:
            await body_of(request)
            held.append((request, handler))
            request.transport.abort()
            return refusal(502, 0)
        return await handler(request)

    server.fault = hold_and_hang_up
    reach_halfway(bot.services, bot.services.tables.at(duel.board.place.channel_id))
    await eventually(lambda: len(held) >= 2)
    await duel.move()
    await eventually(lambda: server.requests["GET channels"])
    await asyncio.sleep(0.2)
    request, land = held[0]
    await land(request)
    assert len(server.messages) == 2
    await eventually(lambda: len(server.messages) == 1)
