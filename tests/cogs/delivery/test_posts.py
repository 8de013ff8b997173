"""A message that is due stands exactly once, and follows its state with no press."""

import pytest
from discord import ChannelType

from tests.cogs.all_hands.test_faults import failing
from tests.cogs.daily.test_post import choose, next_day
from tests.cogs.delivery.test_outages import outage
from tests.cogs.tournaments.test_plans import HOUR, MINUTE, be_away, calls
from tests.cogs.tournaments.test_tournaments import hold, live_boards
from tests.support import payloads, players
from tests.support.all_hands import TAKE, announcements, assert_won, call, play, run_out
from tests.support.payloads import BOT_ID
from tests.support.players import Duel, buttons, words
from tests.support.world import all_delivered, eventually

pytestmark = pytest.mark.usefixtures("restless_card")


async def give_back(world):
    world.env.backend.delete_overwrite(world.channel.id, world.us.id)
    await world.wait(1)


async def test_the_daily_post_outlasts_minutes_of_503(world):
    await choose(world, world.channel)
    world.env.inject_error("*", "/channels/*", status=503, times=None)
    await next_day(world)
    await world.wait(70)
    world.env.backend.faults.clear()
    await world.wait(30)
    assert len(world.posts()) == 2


async def test_the_rest_between_edits_holds_up_no_new_post(world):
    await choose(world, world.channel)
    await world.wait_until("2026-01-01 23:59:58")
    await outage(world, 4)
    await world.wait(2)
    assert len(world.posts()) == 2


async def test_a_daily_post_whose_day_has_passed_is_no_longer_due(world):
    await choose(world, world.channel)
    world.deny(send_messages=True)
    await next_day(world, 2)
    await give_back(world)
    assert [post.plain.partition("\n")[0][-5:] for post in world.posts()] == ["Jan 1", "Jan 3"]


async def test_no_post_waits_for_an_edit(world):
    card = await call(world)
    await play(world, card, 9, 5, 4)
    world.env.inject_error("PATCH", "*", status=429, code=30046, times=None)
    await run_out(world)
    assert (len(announcements(world)), TAKE in card.buttons) == (1, True)
    world.env.backend.faults.clear()
    await world.wait(10)
    assert TAKE not in card.buttons
    await assert_won(world, world.anne)


@pytest.mark.both_databases
@pytest.mark.parametrize("restart", [False, True])
async def test_a_contest_that_closed_while_its_channel_was_lost(world, restart):
    card = await call(world, minutes=20)
    await play(world, card, 9, 5, 4)
    world.deny(view_channel=True)
    await world.wait(2 * HOUR)
    if restart:
        await world.restart()
    before = len(world.env.http_requests)
    await world.wait(24 * HOUR)
    assert (TAKE in card.buttons, announcements(world)) == (True, [])
    assert world.env.http_requests[before:] == []  # refusals count towards a ban
    await give_back(world)
    assert TAKE not in card.buttons
    await assert_won(world, world.anne)


@pytest.mark.parametrize(("lost_for", "held"), [(45 * MINUTE, True), (3 * HOUR, False)])
async def test_a_planned_start_waits_for_its_channel(world, lost_for, held):
    bracket, entrants = await hold(world, 4, start=False, starts_in="30m")
    world.deny(view_channel=True)
    await world.wait(lost_for)
    await give_back(world)
    await world.wait(5 * MINUTE if held else 0)
    _, told = world.posts()
    assert set(told.pinged) == {each.id for each in entrants}
    assert "Join" not in bracket.buttons
    assert ("has started" in told, "could not post" in told) == (held, not held)
    assert bool(live_boards(world)) == held


@pytest.mark.parametrize("called", [False, True])
async def test_the_entrants_of_a_cancelled_plan_are_told_and_its_call_goes(world, called):
    bracket, entrants = await hold(world, 4, start=False, starts_in="30m")
    await world.wait(26 * MINUTE * called)
    assert len(calls(world)) == called
    question = await world.press(world.admin, bracket, "Cancel")
    await world.press(world.admin, question, "Yes, cancel it")
    await be_away(world, HOUR)
    _, told = world.posts()
    assert ("was cancelled" in bracket, "was cancelled" in told) == (True, True)
    assert set(told.pinged) == {each.id for each in entrants}


async def test_a_call_follows_the_sign_up(world):
    bracket, _ = await hold(world, 3, start=False, starts_in="30m")
    await world.wait(26 * MINUTE)
    (ping,) = calls(world)
    assert "1 more player" in ping
    await world.press(world.anne, bracket, "Join")
    assert ("1 more player" in ping, world.anne.mention in ping.content) == (False, True)


async def test_a_winner_is_not_announced_for_a_match_that_was_voided_first(world):
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    board = await world.beat(world.anne, world.ben)
    (match,) = await world.store.matches.latest(world.guild.id, "won", 1)
    asked = await world.slash(world.admin, "shipadmin", match=str(match.row.id))
    await world.press(world.admin, asked, "Yes, void it")
    world.env.backend.faults.clear()
    await world.wait(HOUR)
    assert [post.id for post in world.posts()] == [board.id]


async def test_a_challenge_moves_to_a_thread_in_one_commit(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben)
    await world.slash(world.cleo, "ship")
    async with failing(world, "INSERT ON matches"):
        assert "was not made" in await world.press(world.ben, offer, "Accept")
    await world.restart()
    await world.press(world.ben, offer, "Accept")
    assert len(live_boards(world)) == 1


async def test_a_contest_ends_in_a_thread_that_was_archived(server, bot_in_process):
    thread = await server.new_thread(server.new_place(), ChannelType.public_thread)
    card = await players.reply_to(await players.command(server, 1, thread, "allhands"))
    await server.channels.archive(thread)
    (contest,) = contests = bot_in_process.services.contests
    await contests.close_early(contest)
    await eventually(lambda: "Nobody played" in words(card))


async def test_a_board_in_a_thread_that_ended_its_match_waits_until_that_is_open(
    server, bot_in_process
):
    thread = await server.new_thread(server.new_place(), ChannelType.public_thread)
    duel, services = await Duel.begin(server, thread), bot_in_process.services
    await bot_in_process.wait_until_ready()
    await server.channels.archive(thread)
    await eventually(lambda: not services.tables and not services.tasks._tasks)
    assert (server.archived, "roll" in buttons(duel.board)) == ({thread.channel_id}, True)
    await server.channels.unarchive(thread)
    await all_delivered(services)
    assert "archived or locked" in words(duel.board)


async def test_a_match_goes_on_in_the_bots_own_thread_that_was_archived_while_it_was_down(
    server, bot
):
    made = await server.channels.new_thread(
        server.new_place(), ChannelType.public_thread, "side", owner=BOT_ID
    )
    duel = await Duel.begin(server, made)
    await bot.kill()
    await server.channels.archive(made)
    await bot.start()
    await eventually(lambda: not server.archived)
    await duel.play_out()
    assert "wins" in words(duel.board)


async def test_access_that_returns_with_no_event_is_found_within_the_hour(world):
    world.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    for _ in range(3):
        await world.beat(world.anne, world.ben)
        await world.wait(MINUTE)
    assert sum(each.path.endswith("/messages") for each in world.env.http_requests) == 2
    world.env.backend.faults.clear()
    await world.wait(HOUR)
    assert len(world.posts()) == 6


async def test_a_call_that_automod_refuses_does_not_stop_the_start(world):
    await hold(world, 4, start=False, starts_in="30m")
    world.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await world.wait(30 * MINUTE + 1)
    assert len(live_boards(world)) == 2


async def test_a_short_outage_over_a_planned_start_puts_nothing_off(world):
    await hold(world, 4, start=False, starts_in="30m")
    await world.wait(30 * MINUTE - 5)
    await outage(world, 80)
    await world.wait(10)
    assert live_boards(world)


async def test_without_the_history_an_unrecorded_card_is_not_posted_again(world):
    world.deny(read_message_history=True)
    async with failing(world, "UPDATE ON all_hands"):
        await call(world)
    await be_away(world, 130)
    (card,) = world.posts()
    await play(world, card, 9)
    assert "🥇 Anne · 9" in card


async def test_a_challenge_that_expired_out_of_reach_says_so(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben)
    world.env.inject_error("PATCH", "*", status=403, code=50001, times=None)
    await world.wait(6 * MINUTE)
    await world.restart(world.env.backend.faults.clear)
    assert offer.buttons == ["Challenge back", "Play a day a turn"]


async def test_a_contest_that_closed_while_the_server_had_only_the_commands(server, bot_in_process):
    place, services = server.new_place(), bot_in_process.services
    card = await players.reply_to(await players.command(server, 1, place, "allhands"))
    await bot_in_process.wait_until_ready()
    server.gateway.guilds.remove(place.guild_id)
    await server.gateway.dispatch(place.guild_id, "GUILD_DELETE", {"id": str(place.guild_id)})
    await players.reply_to(await players.command(server, 1, place, "rules"))
    server.calls.clear()
    await services.contests.close_early(*services.contests)
    await eventually(lambda: not services.contests and not services.tasks._tasks)
    server.gateway.guilds.add(place.guild_id)
    joined = payloads.guild(place.guild_id, [payloads.channel(place)])
    del joined["unavailable"]
    await server.gateway.dispatch(place.guild_id, "GUILD_CREATE", joined)
    await eventually(lambda: "Nobody played" in words(card))
