"""Guests, servers without the bot, private threads and announcement channels."""

import pytest
from discord import ChannelType

from bot.platform.registration import invite_link
from data.queries.commands_only import CommandsOnlyServers
from data.records import DAY, NO_SERVER
from tests.support import payloads
from tests.support.countdowns import run_out
from tests.support.payloads import BOT_ID, Place
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.world import eventually

NO_BOT = 9 << 22


@pytest.fixture
def bot(bot_in_process):
    return bot_in_process


def with_bot_token(server):
    return [route for route in server.requests if "channels" in route]


async def finished(server, bot, place):
    duel = await Duel.begin(server, place, format="single")
    await duel.play_out()
    await eventually(lambda: len(bot.services.tables) == 0)
    return duel


async def sweep(bot, days_later=0):
    now = bot.services.now
    bot.services.now = lambda: now() + days_later * DAY
    await bot.get_cog("UpkeepCog")._sweep()


async def run_out_with_no_token(server, bot, duel):
    session = bot.services.tables.at(duel.board.place.channel_id)
    server.calls.clear()
    run_out(bot.services, session)
    await eventually(lambda: session.deadline is None)
    return session


async def start_tournament(server, place):
    cup = await reply_to(await command(server, 1, place, "tournament"))
    for user in (1, 2, 3, 4):
        await reply_to(await press(server, user, cup, buttons(cup)["cup_join"]))
    await reply_to(await press(server, 1, cup, buttons(cup)["cup_start"]))


def live_boards(server):
    return [message for message in server.messages.values() if "roll" in buttons(message)]


async def test_the_second_player_of_a_user_install_is_a_guest(server, bot, monkeypatch):
    member = payloads.member
    monkeypatch.setattr(payloads, "member", lambda *args: member(*args) | {"nick": "Nickname"})
    place = Place(NO_BOT, server.new_id(), guest=True)
    duel = await finished(server, bot, place)
    assert "Nickname" not in words(duel.board)
    await reply_to(await press(server, duel.players[1], duel.board, buttons(duel.board)["rematch"]))
    (offer,) = bot.services.tables.in_channel(place.channel_id)
    assert offer.table.guild_id == NO_SERVER
    assert await bot.services.store.servers.removals() == {}


async def test_a_server_without_the_bot_plays_through_tokens_and_is_told_how_to_add_it(server, bot):
    place = server.new_place(NO_BOT)
    assert invite_link(BOT_ID) in words(await reply_to(await command(server, 1, place, "ship")))
    await eventually(lambda: bot.services.tables.at(place.channel_id).table.message_id)
    busy = await reply_to(await command(server, 2, place, "ship"))
    assert list(buttons(busy)) == ["solo"]
    refused = await reply_to(await command(server, 1, place, "tournament"))
    assert refused.private
    assert "not my bot" in words(refused)
    assert invite_link(BOT_ID) in words(refused)

    duel = await Duel.begin(server, server.new_place(NO_BOT), format="single")
    await duel.play_out()
    await eventually(lambda: sum("🏆" in words(m) for m in server.messages.values()) == 2)
    assert "1–0" in words(await reply_to(await command(server, 1, place, "leaderboard")))
    assert not with_bot_token(server)


@pytest.mark.both_databases
async def test_a_server_without_the_bot_keeps_its_data_until_a_year_without_use(server, bot):
    await finished(server, bot, server.new_place(NO_BOT))
    servers = bot.services.store.servers
    bot.services.commands_only = CommandsOnlyServers(bot.services.store.database)
    await bot.services.restore()  # as a restart does
    for days in (0, 31, 333):
        await sweep(bot, days)
        assert await servers.removals() == {NO_BOT: None}
    await sweep(bot, 2)
    assert (await servers.removals())[NO_BOT]
    await sweep(bot, 30)
    assert await servers.removals() == {}
    assert await bot.services.store.note(f"commands_only:{NO_BOT}") is None


async def test_a_server_that_was_taken_for_gone_is_back_at_its_next_command(server, bot):
    servers = bot.services.store.servers
    await servers.change(NO_BOT, hints=False)
    await sweep(bot)
    assert (await servers.removals())[NO_BOT]
    await reply_to(await command(server, 1, server.new_place(NO_BOT), "rules"))
    await bot.services.tasks.finish(5)
    assert await servers.removals() == {NO_BOT: None}


async def test_once_the_bot_is_added_the_warning_goes_and_its_token_is_used(server, bot):
    duel = await Duel.begin(server, server.new_place(NO_BOT), format="single")
    await eventually(bot.is_ready)
    server.gateway.guilds.add(NO_BOT)
    joined = payloads.guild(NO_BOT, [])
    del joined["unavailable"]
    await server.gateway.dispatch(NO_BOT, "GUILD_CREATE", joined)
    await eventually(lambda: NO_BOT not in bot.services.commands_only)
    assert "⚠️" not in words(await reply_to(await duel.move()))
    await duel.play_out()
    await eventually(lambda: server.requests["POST channels"] == 1)


async def test_a_tournament_in_a_private_thread_needs_the_bot_in_it(server, bot):
    thread = await server.new_thread(server.new_place(), ChannelType.private_thread)
    refused = await reply_to(await command(server, 1, thread, "tournament"))
    assert refused.private
    assert "not in this private thread" in words(refused)
    await server.gateway.show(thread)
    await start_tournament(server, thread)
    await eventually(lambda: live_boards(server))
    assert "⚠️" not in words(live_boards(server)[0])


async def test_a_bot_that_was_removed_from_a_private_thread_knows_it(server, bot):
    thread = await server.new_thread(server.new_place(), ChannelType.private_thread)
    await server.gateway.show(thread)
    removal = payloads.channel(thread) | {"removed_member_ids": [str(BOT_ID)]}
    await eventually(lambda: bot.get_channel(thread.channel_id))
    await server.gateway.dispatch(thread.guild_id, "THREAD_MEMBERS_UPDATE", removal)
    await eventually(lambda: not bot.get_channel(thread.channel_id))
    refused = await reply_to(await command(server, 1, thread, "tournament"))
    assert "not in this private thread" in words(refused)


async def test_a_match_in_a_private_thread_outlasts_its_token(server, bot):
    thread = await server.new_thread(server.new_place(), ChannelType.private_thread)
    duel = await Duel.begin(server, thread, format="single")
    assert "not in this private thread" in words(duel.board)
    session = await run_out_with_no_token(server, bot, duel)
    assert (session.table.ending, session.table.version) == (None, 0)
    await duel.play_out()
    await eventually(lambda: sum("🏆" in words(m) for m in server.messages.values()) == 2)


async def test_an_announcement_channel_gets_announcement_threads(server, bot):
    place = server.new_place(kind=ChannelType.news)
    await reply_to(await command(server, 8, place, "ship"))
    busy = await reply_to(await command(server, 9, place, "ship"))
    await reply_to(await press(server, 9, busy, buttons(busy)["thread"]))
    assert "Your table is ready" in words(busy)
    await start_tournament(server, place)
    await eventually(lambda: len(live_boards(server)) == 2)
    kinds = [each.kind for each in server.places.values() if each.parent_id]
    assert kinds == [ChannelType.news_thread] * 3
