"""A tournament match's thread is archived, and no other."""

import asyncio

import pytest
from discord import ChannelType

from bot.runtime import scheduler
from cogs.tournaments import threads as bout_threads
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.world import eventually


@pytest.fixture
def bot(bot_in_process, monkeypatch):
    monkeypatch.setattr(bout_threads, "LINGER_SECONDS", 0)
    monkeypatch.setattr(scheduler, "RETRY_SECONDS", (0.2,))
    return bot_in_process


def boards(server):
    return [each for each in server.messages.values() if "roll" in buttons(each)]


async def start(server, home, at_once):
    bracket = await reply_to(await command(server, 11, home, "tournament", format="single"))
    for user, action in ((12, "cup_join"), (13, "cup_join"), (14, "cup_join"), (11, "cup_start")):
        await reply_to(await press(server, user, bracket, buttons(bracket)[action]))
    await eventually(lambda: len(boards(server)) == at_once)
    return [Duel(server, board, (0, 0)) for board in boards(server)]


async def test_a_thread_is_archived_after_its_winner_is_announced(server, bot):
    duel, _ = await start(server, server.new_place(), 2)
    thread, shown = duel.board.place, []

    async def look_first(request, handler):
        if request.method == "POST" and request.path.endswith("/messages"):
            await asyncio.sleep(0.3)
        if request.method == "PATCH" and request.path.endswith(str(thread.channel_id)):
            shown.extend(words(m) for m in server.messages.values() if m.place == thread)
        return await handler(request)

    server.fault = look_first
    await duel.play_out()
    await eventually(lambda: server.archived)
    assert server.archived == {thread.channel_id}
    assert [" wins" in each for each in shown] == [True, True]


async def test_the_bracket_stays_in_sight_and_each_ping_keeps_its_words(server, bot):
    duels = await start(server, server.new_place(), 2)

    def pings():
        return [each for each in server.messages.values() if each.pings]

    await eventually(lambda: len(pings()) == 2 and not server.channels.thread_lines)
    assert {ping.place for ping in pings()} == {duel.board.place for duel in duels}
    assert sorted(int(user) for ping in pings() for user in ping.pings) == [11, 12, 13, 14]
    assert all("has started" in ping.content for ping in pings())


async def test_the_thread_that_a_tournament_was_held_in_is_left_open(server, bot):
    home = await server.new_thread(server.new_place(), ChannelType.public_thread)
    (duel,) = await start(server, home, 1)
    (session,) = bot.services.tables
    await duel.play_out()
    assert await bot.services.store.tournaments.thread_of(session.table.id) is None
