import re
from datetime import timedelta

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.tournaments.durations import read_duration
from tests.cogs.tournaments.test_tournaments import failing, hold, live_boards
from tests.support.world import refused

MINUTE, HOUR, DAY = 60, 3600, 86400
TYPED = {
    90: ["90", "90m", " 90 MIN. ", "1h30", "1h 30m", "1.5h", "1,5 Std", "in 1 hour and 30 minutes"],
    120: ["2h", "2 hours", "dans 2 heures"],
    4320: ["3d", "3 Tage", "3 días", "2 days, 24 hours"],
    10080: ["1 week", "a week", "1w", "uma semana", "10080"],
    None: ["", "soon", "8pm", "20:30", "-5", "1 month", "30s", "1 30", "1d12", "1,440", "9" * 400],
}
TYPED[None] += ["20.30", "25.12."]  # a time of day and a date


def test_a_length_of_time_is_read_as_people_type_it():
    for minutes, ways in TYPED.items():
        for typed in ways:
            assert read_duration(typed) == (minutes and timedelta(minutes=minutes)), typed


def calls(world):
    return [post for post in world.posts() if "your tournament" in post]


async def be_away(world, seconds):
    """Stop the bot, let time pass, and start it again."""
    world.bot.services.tasks.closing = True
    await world.wait(seconds)
    await world.restart()
    await world.wait(11)


@pytest.mark.both_databases
async def test_a_week_ahead_entrants_are_pinged_once_and_it_starts_by_itself(world):
    due = world.env.now().timestamp() + 7 * DAY
    bracket, entrants = await hold(world, 3, start=False, starts_in="1 week")
    assert abs(int(re.search(r"Tournament <t:(\d+):R>", bracket.plain)[1]) - due) < MINUTE
    await be_away(world, 7 * DAY - 7 * MINUTE)
    assert ("Join" in bracket.buttons, calls(world)) == (True, [])
    await world.wait(3 * MINUTE)
    (call,) = calls(world)
    assert set(call.pinged) == {each.id for each in entrants}
    assert "1 more player" in call
    await world.press(world.anne, bracket, "Join")
    await world.restart()
    await world.wait(3 * MINUTE)
    assert live_boards(world) == []
    await world.wait(MINUTE)
    assert (len(live_boards(world)), len(calls(world))) == (2, 1)
    assert "Semi-finals" in bracket


async def test_with_too_few_it_says_why_it_did_not_start(world):
    for typed, why in {"soon": "could not read", "8d": "and a week", "0": "a minute and"}.items():
        assert refused(await world.slash(world.anne, "tournament", starts_in=typed), why)
    bracket, _ = await hold(world, 3, start=False, starts_in="1")
    await world.wait(61)
    _, last = world.posts()  # the call has been taken down
    assert len(last.pinged) == 3
    for post in (bracket, last):
        assert "fewer than 4 players" in post
        assert post.buttons == ["New tournament", "Play"]


async def test_only_the_organiser_or_an_admin_starts_early_and_is_asked_first(world):
    bracket, (organiser, guest, *_) = await hold(world, 4, start=False, starts_in="10m")
    await world.wait(2 * MINUTE)
    assert refused(await world.press(guest, bracket, "Start early"), "starts by itself")
    question = await world.press(organiser, bracket, "Start early")
    assert live_boards(world) == []
    await world.press(organiser, question, "Yes, start now")
    assert len(live_boards(world)) == 2
    await world.wait(10 * MINUTE)
    assert calls(world) == []


@pytest.mark.parametrize("up", [0, 6 * MINUTE])
async def test_after_downtime_across_the_start_entrants_get_fresh_notice(world, up):
    bracket, _ = await hold(world, 4, start=False, starts_in="10m")
    await world.wait(up)
    await be_away(world, 20 * MINUTE)
    await world.wait(4 * MINUTE)
    assert (len(calls(world)), live_boards(world)) == (1, [])
    assert re.search(r"<t:\d+:R>", calls(world)[-1].plain)[0] in bracket
    await world.wait(MINUTE)
    assert len(live_boards(world)) == 2


async def test_after_hours_of_downtime_it_is_called_off(world):
    bracket, _ = await hold(world, 4, start=False, starts_in="10m")
    await be_away(world, 3 * HOUR)
    assert ["I was offline" in post for post in world.posts()] == [True, True]
    assert "New tournament" in bracket.buttons


async def test_a_ping_that_fails_is_tried_again_and_links_to_a_sign_up_that_exists(world):
    bracket, _ = await hold(world, 4, start=False, starts_in="30m")
    world.env.backend.delete_message(world.channel.id, bracket.id)
    world.env.inject_error("POST", "/channels/*", status=503, times=None)
    await world.wait(26 * MINUTE)
    world.env.backend.faults.clear()
    await world.wait(MINUTE)
    sign_up, call = world.posts()
    assert str(sign_up.id) in str(call.components)


async def test_a_restart_between_the_ping_and_its_record_leaves_one(world, database_path):
    await hold(world, 4, start=False, starts_in="30m")
    with failing(database_path, "UPDATE OF message_id ON posts"):
        await world.wait(25 * MINUTE + 1)
        (call,) = calls(world)
        await world.restart()
    await world.wait(5 * MINUTE)
    assert [each.id for each in calls(world)] == [call.id]
    assert "has started" in call
    assert len(live_boards(world)) == 2


async def test_ship_and_play_point_to_a_waiting_match_and_allow_other_play(world):
    bracket, (organiser, *_) = await hold(world, 4, start=False)
    await world.press(organiser, bracket, "Start")
    board, _ = live_boards(world)
    player = world.mover(board)
    pointer = await world.slash(player, "ship")
    assert refused(pointer, f"waiting in <#{board.channel_id}>")
    assert str(board.id) in str(pointer.components)
    table = await world.press(player, pointer, "Play here")
    assert "Join" in table.buttons
    assert not (await world.slash(player, "ship", opponent=world.us)).ephemeral

    spectating = await world.press(player, live_boards(world)[-1], "Roll")
    assert refused(await world.press(player, spectating, "Play"), "tournament match is waiting")
    thread = next(each for each in world.channel.threads if each.id == board.channel_id)
    board = await world.slash(player, "ship", thread)
    await world.turns(board, 2, 12)
    assert "tournament match" not in await world.slash(player, "ship")


async def test_threads_are_archived_after_a_restart_unless_they_are_in_use_again(world):
    # SimCord asks even a thread's creator for this permission. Discord does not.
    allowed = discord.Permissions(manage_channels=True).value
    world.env.backend.set_overwrite(world.channel.id, Overwrite(world.us.id, 1, allowed, 0))
    await hold(world, 4)
    idle, reused = world.channel.threads
    for board in live_boards(world):
        await world.turns(board, 12, 2)
    table = await world.slash(world.anne, "ship", reused)
    await world.restart()
    threads = [world.env.backend.get_channel(each.id) for each in (idle, reused)]
    await world.wait(4 * MINUTE)
    assert [each.thread_metadata.archived for each in threads] == [False, False]
    await world.wait(MINUTE + 1)
    assert [each.thread_metadata.archived for each in threads] == [True, False]
    assert "Join" in table.buttons
