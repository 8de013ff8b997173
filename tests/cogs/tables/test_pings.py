"""Who is called to a table, when, and how the call goes away."""

import asyncio

from tests.support.world import cargo


def pings(world):
    return [post for post in world.posts() if "Show the board" in post.buttons]


def pinged(world):
    return [ping.pinged for ping in pings(world)]


def is_plain_text(ping):
    """Whether a phone's notification would have words."""
    return ping.pinged and all(f"<@{id}>" in ping.content for id in ping.pinged)


async def late_duel(world):
    """Anne has gone away by the time that Ben accepts."""
    board = await world.slash(world.anne, "challenge", opponent=world.ben, format="total")
    assert is_plain_text(board)
    await world.wait(61)
    await world.press(world.ben, board, "Accept")
    return board


async def test_brisk_players_get_no_ping_and_a_press_is_one_request(world):
    board = await world.duel(format="total")
    requests = len(world.env.http_requests)
    for _ in range(6):
        await world.wait(20)
        await world.turns(board, 7)
    assert len(world.env.http_requests) == requests + 12


async def test_whoever_is_away_is_pinged_once_in_a_turn_until_they_move(world):
    board = await late_duel(world)
    assert not board.content
    (ping,) = pings(world)
    assert ping.pinged == [world.anne.id]
    assert is_plain_text(ping)
    await world.wait(45)
    assert [each.id for each in pings(world)] == [ping.id]

    world.dice.load(cargo(7))
    await world.press(world.anne, board, "Roll")
    assert not pings(world)
    await world.wait(45)
    assert not pings(world)
    await world.press(world.anne, board, "Keep")
    assert pinged(world) == [[world.ben.id]]

    # Ben leads off the next round. He has just pressed, so he keeps the halfway reminder.
    await world.turns(board, 5)
    await world.wait(29)
    assert not pings(world)
    await world.wait(2)
    assert pinged(world) == [[world.ben.id]]
    await world.press(world.ben, await world.more(world.ben, board, "Forfeit"), "Yes, forfeit")
    assert not pings(world)


async def test_a_start_calls_all_who_are_away_and_its_button_brings_the_board_down(world):
    board = await world.slash(world.anne, "ship")
    for guest in (world.ben, world.cleo):
        await world.press(guest, board, "Join")
    await world.wait(61)
    await world.press(world.anne, board, "Start")
    (ping,) = pings(world)
    assert sorted(ping.pinged) == [world.ben.id, world.cleo.id]
    assert is_plain_text(ping)

    assert (await world.press(world.dev, ping, "Show the board")).ephemeral
    assert board.exists
    await world.press(world.ben, ping, "Show the board")
    assert ping.exists
    lower = await world.press(world.cleo, ping, "Show the board")
    assert [post.id for post in world.posts()] == [lower.id]
    await world.turns(lower, 5, 6, 7)
    assert "Cleo wins" in lower


async def test_a_restart_neither_repeats_a_ping_nor_leaves_it_behind(world):
    board = await late_duel(world)
    (ping,) = pings(world)
    await world.restart()
    await world.wait(45)
    assert [each.id for each in pings(world)] == [ping.id]
    await world.press(world.anne, board, "Roll")
    assert not pings(world)


async def test_pings_are_dropped_under_a_backlog(world):
    pacer = world.bot.get_cog("PlayCog").boards.context.pacer
    queue = [asyncio.create_task(pacer.wait()) for _ in range(2500)]  # 100 seconds' worth
    await asyncio.sleep(0)
    for request in queue:
        request.cancel()
    board = await late_duel(world)
    await world.wait(31)
    assert [post.id for post in world.posts()] == [board.id]
    await world.turns(board, 7)
    assert world.mover(board) is world.ben


async def test_a_match_that_begins_by_itself_calls_both_players_once(world):
    challenge = await world.slash(world.anne, "challenge", opponent=world.ben)
    await world.slash(world.cleo, "ship")
    await world.press(world.ben, challenge, "Accept")
    await world.wait(31)
    _board, ping = world.posts(*world.channel.threads)
    assert (sorted(ping.pinged), is_plain_text(ping)) == ([world.anne.id, world.ben.id], True)
