import json

import pytest

from bot.records.record import record
from bot.tables.slow_limits import MOST_SLOW
from tests.support.game_night import match_id, stamp, void
from tests.support.world import refused

HOUR, DAY = 3600, 86_400


async def slow(world, one=None, other=None, channel=None, **options):
    """Anne leads off, and has not pressed for a while."""
    other = other or world.ben
    board = await world.slash(
        one or world.anne, "challenge", channel, opponent=other, pace="day", **options
    )
    await world.wait(120)
    await world.press(other, board, "Accept")
    return board


def pinged(world, channel=None):
    names = {member.id: member.name for member in world.members}
    calls = [post for post in world.posts(channel) if "Show the board" in post.buttons]
    return [names[id] for post in calls for id in post.pinged]


@pytest.mark.both_databases
async def test_a_match_over_several_days(world):
    board = await slow(world, format="wins", length=2)
    assert pinged(world) == ["Anne"]
    assert stamp("2026-01-02 00:02", "R") in board
    await world.wait(20 * HOUR)
    assert len(world.tables) == 0
    requests = len(world.env.http_requests)
    await world.restart()
    assert not [r for r in list(world.env.http_requests)[requests:] if "/messages" in r.path]
    assert stamp("2026-01-02 00:02", "R") in board

    await world.turns(board, 5)
    assert (pinged(world), len(world.posts())) == (["Ben"], 2)
    await world.wait(23 * HOUR)
    old, board = board, await world.press(world.ben, world.posts()[-1], "Show the board")
    assert not old.exists
    await world.turns(board, 8)
    assert (pinged(world), world.mover(board)) == ([], world.ben)
    await world.turns(board, 7)
    assert (pinged(world), len(world.posts())) == (["Anne"], 2)
    assert "Round 1: Ben 8, Anne 5" in board
    assert "Ben kept cargo 7." in board

    await world.wait(23 * HOUR)
    await world.turns(board, 3)
    assert "Ben wins 2–0" in board
    assert ["Ben wins" in post for post in world.posts()] == [True, True]
    assert "🥇 Ben · 1–0" in await world.slash(world.anne, "leaderboard")
    assert "slow" not in json.dumps(record((await world.tables.find(match_id(board))).table))
    for screen in (
        await world.press(world.ben, board, "Review"),
        await world.more(world.ben, board, "Verify"),
    ):
        assert screen.ephemeral
    await void(world, match_id(board))
    assert "voided" in board


async def test_whoever_has_only_just_pressed_gets_no_ping(world):
    board = await slow(world)
    await world.turns(board, 5)
    assert pinged(world) == []


async def test_the_clock_plays_a_turn_and_two_in_a_row_forfeit(world):
    board = await slow(world, format="total")
    await world.turns(board, 5)
    await world.wait(DAY - 10)
    assert world.mover(board) == world.ben
    await world.wait(20)
    assert "Time ran out for Ben" in board
    assert (pinged(world), len(world.posts())) == (["Ben"], 2)
    await world.wait(DAY)
    assert "Ben ran out of time" in board
    assert pinged(world) == []


@pytest.mark.parametrize(("down", "afresh"), [(23 * HOUR, False), (25 * HOUR, True)])
async def test_a_deadline_that_passes_in_downtime_starts_the_turn_afresh(world, down, afresh):
    board = await slow(world)
    await world.wait(600)
    await world.restart(down=down)
    await world.wait(2 * HOUR)
    assert ("Time ran out for Anne" in board) != afresh
    if afresh:
        _board, ping = world.posts()
        assert all(stamp("2026-01-03 01:12", "R") in each for each in (board, ping))


async def test_an_offer_waits_three_days_and_a_table_starts_when_someone_joins(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben, pace="day")
    table = await world.slash(world.cleo, "ship", pace="day")
    assert all("a day a turn" in each for each in (offer, table))
    await world.wait(3 * DAY - 60)
    await world.press(world.dev, table, "Join")
    assert "First to win 3 rounds" in table
    assert pinged(world) == ["Cleo"]
    await world.wait(120)
    assert offer.buttons == ["Challenge back"]
    assert "a day a turn" in await world.press(world.ben, offer, "Challenge back")


async def test_an_expired_live_challenge_becomes_slow_and_its_rematch_stays_so(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben, format="single")
    await world.wait(301)
    board = await world.press(world.ben, offer, "Play a day a turn")
    await world.press(world.anne, board, "Accept")
    await world.wait(HOUR)
    await world.turns(board, 9, 3)
    assert "a day a turn" in await world.press(world.anne, board, "Rematch")
    await world.wait(HOUR)
    assert "Roll" in (await world.press(world.ben, board, "Rematch")).buttons


async def test_it_never_stands_in_the_way_of_live_play(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.cleo, pace="day")
    await slow(world)
    live = await world.duel()
    await world.press(world.cleo, offer, "Accept")
    assert ("Roll" in live.buttons, "Roll" in offer.buttons) == (True, True)
    assert not world.channel.threads


@pytest.mark.both_databases
async def test_ten_in_a_server_and_one_with_each_rival(world):
    async def challenge(one, other, **options):
        await world.wait(121)
        return await world.slash(one, "challenge", opponent=other, pace="day", **options)

    received = await challenge(world.ben, world.anne, format="total")
    assert refused(await challenge(world.anne, world.ben), "already have a slow match")
    table = await world.slash(world.ben, "ship", pace="day")
    assert refused(await world.press(world.anne, table, "Join"), "already have a slow match")
    offers = [await challenge(world.anne, world.member(f"R{n}")) for n in range(MOST_SLOW)]
    assert all("Accept" in offer.buttons for offer in offers)
    assert refused(await challenge(world.anne, world.cleo), "10 slow matches and offers")
    full = await world.press(world.anne, received, "Accept")
    assert refused(full, "10 slow matches")
    page = await world.press(world.anne, full, "My matches")
    assert page.plain.index("Challenges you") < page.plain.index("Not begun")
    assert page.buttons == ["1. Ben", "2.", "3.", "4.", "5.", "▶"]
    await world.press(world.anne, offers[0], "Withdraw")
    assert "Roll" in (await world.press(world.anne, received, "Accept")).buttons


async def test_matches_lists_those_that_wait_first_and_a_voyage_mentions_them(world):
    assert "no open match" in await world.slash(world.anne, "matches")
    await world.turns(await slow(world), 5)
    await slow(world, other=world.cleo)
    await world.wait(HOUR)
    page = await world.slash(world.anne, "matches")
    assert page.ephemeral
    assert [line.split(" · ")[0] for line in page.plain.splitlines()[1:]] == [
        "`1.` Cleo",
        "-# Your turn",
        "`2.` Ben",
        "-# Their turn",
    ]
    assert len(world.tables) == 0
    assert "1 match waits" in await world.sail(world.anne, 7)
    assert "waits" not in await world.sail(world.cleo, 7)


async def test_it_outlasts_its_thread_being_archived(world):
    thread = world.thread()
    board = await slow(world, channel=thread)
    world.env.backend.edit_channel(thread.id, {}, thread_metadata={"archived": True})
    await world.wait(DAY + 60)
    assert "Time ran out for Anne" in board
    assert pinged(world, thread) == ["Ben"]


async def test_it_ends_with_no_result_when_its_channel_is_deleted(world):
    channel = world.guild.create_text_channel("side")
    await slow(world, channel=channel)
    await world.wait(HOUR)
    world.env.backend.delete_channel(channel.id)
    await world.wait(5)
    assert "no open match" in await world.slash(world.anne, "matches")


async def test_where_the_bot_cannot_post_it_says_so_and_goes_on(world):
    world.deny(view_channel=True, send_messages=True)
    board = await slow(world, format="total")
    assert "No pings here" in board
    await world.wait(DAY + 60)
    await world.press(world.ben, board, "Roll")
    assert "Time ran out for Anne" in board
    assert len(world.posts()) == 1


async def test_a_board_that_the_clock_redraws_still_says_that_there_are_no_pings(world):
    world.deny(send_messages=True)
    board = await slow(world, format="total")
    await world.wait(DAY + 60)
    assert "Time ran out for Anne" in board
    assert "No pings here" in board


@pytest.mark.both_databases
async def test_forgetting_reaches_the_tables_that_rest(world):
    await world.turns(board := await slow(world), 5)
    offer = await world.slash(world.cleo, "challenge", opponent=world.anne, pace="day")
    await world.wait(HOUR)
    await world.inside(world.bot.services.forgetting.forget(world.anne.id))
    assert "Ben wins!" in board
    assert "Anne" not in board
    assert "Accept" not in offer.buttons
    assert pinged(world) == []


async def test_the_computer_waits_a_day_without_a_ping_and_gives_way_to_a_new_table(world):
    board = await world.table(world.anne)
    await world.turns(board, 5)
    await world.wait(200)
    board = await world.slash(world.anne, "ship")
    assert "Computer" in board
    await world.wait(320)
    offer = await world.slash(world.anne, "ship")
    assert ("Join" in world.posts()[-1].buttons, offer.buttons) == (True, ["Resume it"])
    board = await world.press(world.anne, offer, "Resume it")
    await world.wait(DAY - 600)
    assert (board.over, pinged(world)) == (False, [])
    await world.wait(100)
    assert "Anne ran out of time" in board
