"""What needs real sockets: races, slow replies, user installs and locales."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import discord
import pytest

from bot.demo import labels_of
from bot.rules import Roll
from bot.tables.time_limits import TimeLimits
from tests.support.countdowns import run_out
from tests.support.payloads import EVERYTHING, Place
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.world import all_delivered, eventually


@pytest.fixture
def bot(bot_in_process):
    return bot_in_process


def table_of(bot, duel):
    return bot.services.tables.at(duel.board.place.channel_id).table


async def test_a_burst_of_identical_presses_spends_one_roll_and_all_are_answered(server, bot):
    duel = await Duel.begin(server)
    mover, roll = duel.mover, duel.next_press()
    calls = [await press(server, mover, duel.board, roll) for _ in range(20)]
    assert None not in [await call.seconds() for call in calls]
    await eventually(lambda: "2 rolls left" in words(duel.board))
    assert table_of(bot, duel).match.throws == 1


async def test_people_who_act_at_once(server, bot):
    place = server.new_place()
    calls = [await command(server, user, place, "ship") for user in range(1, 6)]
    (board,) = [message for call in calls if not (message := await reply_to(call)).private]
    join = buttons(board)["join"]
    calls = [await press(server, user, board, join) for user in range(10, 22)]
    await eventually(lambda: words(board).count("sailor") == 10)
    assert None not in [await call.seconds() for call in calls]
    assert sum(len(call.messages) for call in calls) == 3  # told that it is full


async def test_a_reply_that_hangs_holds_up_no_other_press(server, bot):
    duel, let_through = await Duel.begin(server), asyncio.Event()
    hanging = []

    async def hang_once(request, handler):
        response = await handler(request)
        if not hanging:
            hanging.append(request)
            await let_through.wait()
        return response

    server.fault = hang_once
    await reply_to(await duel.move())
    second = await duel.move()
    assert await second.seconds() is not None
    assert second.kind == 6
    version = table_of(bot, duel).version
    let_through.set()
    await eventually(lambda: duel.next_press().endswith(f":{version}"))
    assert version == 2


async def test_a_queue_of_reviews_holds_up_no_move(server, bot):
    finished, duels = await Duel.begin(server), [await Duel.begin(server) for _ in range(3)]
    await finished.play_out()
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
    review = buttons(finished.board)["review"]
    reviews = [await press(server, user, finished.board, review) for user in range(1, 13)]
    for _ in range(2):  # writes that overlap make the writer pause, in a thread
        for call in [await duel.move() for duel in duels]:
            await reply_to(call)
    assert not reviews[-3].messages
    await eventually(lambda: all(call.messages for call in reviews))


async def test_a_dropped_connection(server, bot):
    duel = await Duel.begin(server)

    async def drop(request, handler):
        if "callback" in request.path:
            request.transport.abort()
            raise asyncio.CancelledError
        return await handler(request)

    server.fault = drop
    await duel.move()
    await eventually(lambda: "2 rolls left" in words(duel.board))
    assert table_of(bot, duel).match.throws == 1


async def test_a_slow_database_still_gets_every_interaction_answered(server, bot):
    duel, let_through = await Duel.begin(server), asyncio.Event()
    blocking = asyncio.create_task(bot.services.store.database.write(lambda _: let_through.wait()))
    calls = [await duel.move()]
    calls += [await command(server, 1, server.new_place(), name) for name in ("ship", "daily")]
    await eventually(lambda: [call.kind for call in calls] == [6, 5, 5])
    let_through.set()
    await blocking
    await eventually(lambda: "2 rolls left" in words(duel.board))
    await eventually(lambda: any(not message.private for message in calls[1].messages))
    assert "join" in buttons(calls[1].messages[-1])
    await eventually(lambda: "roll" in buttons(calls[2].original))
    assert [message.private for message in calls[2].messages] == [True]


@pytest.mark.parametrize("press_first", [True, False])
async def test_a_press_and_a_timeout_at_the_same_moment_give_one_move(server, bot, press_first):
    duel, let_through = await Duel.begin(server, format="total"), asyncio.Event()
    session, roll, mover = (
        bot.services.tables.at(duel.board.place.channel_id),
        duel.next_press(),
        duel.mover,
    )

    async def time_out():
        run_out(bot.services, session)

    # Both arrive while the other's move is waiting to be committed.
    blocking = asyncio.create_task(bot.services.store.database.write(lambda _: let_through.wait()))
    both = [lambda: press(server, mover, duel.board, roll), time_out]
    first, second = both if press_first else reversed(both)
    await first()
    await eventually(session.lock.locked)
    await second()
    await eventually(lambda: session.lock._waiters)
    let_through.set()
    await blocking
    await eventually(lambda: not session.lock.locked() and not session.lock._waiters)
    by_clock = {event.by_clock for event in session.table.events if isinstance(event, Roll)}
    assert by_clock == {not press_first}
    await eventually(lambda: duel.next_press().endswith(f":{session.table.version}"))


@pytest.mark.parametrize(("guild_id", "context"), [(None, 2), (9 << 22, 0)])
async def test_a_user_install_plays_anywhere_and_stays_off_the_leaderboards(
    server, bot, guild_id, context
):
    place = Place(guild_id, server.new_id(), guest=True, context=context)
    duel = await Duel.begin(server, place, format="single")
    await duel.play_out()
    assert "stay off the leaderboards" in words(duel.board)
    await all_delivered(bot.services)
    assert sum("🏆" in words(message) for message in server.messages.values()) == 2
    assert not [route for route in server.requests if "channels" in route]
    added = server.new_place(9 << 22)
    assert "Nobody is on" in words(await reply_to(await command(server, 1, added, "leaderboard")))


@pytest.mark.parametrize(
    "place",
    [
        Place(None, 5, guest=True, context=1),
        Place(9 << 22, 5, True, EVERYTHING & ~discord.Permissions(use_external_apps=True).value),
    ],
)
async def test_where_replies_are_private_only_the_computer_is_offered(server, bot, place):
    refusal = await reply_to(await command(server, 1, place, "ship", opponent=2))
    assert "only play the computer" in words(refusal)
    board = await reply_to(await command(server, 1, place, "ship"))
    assert "join" not in buttons(board)
    assert "Computer (Admiral)" in words(board)
    await reply_to(await press(server, 1, board, buttons(board)["start"]))
    assert "roll" in buttons(board)
    tables, soon = bot.services.tables, bot.services.now() + 200
    session = tables.at(place.channel_id, 1)
    await tables.change(session, lambda table: table._replace(due_at=soon))
    tables.reschedule(session)
    await eventually(lambda: "ran out of time" in words(board))
    assert not server.requests["POST webhooks"]  # no ping, and no winner's message


@pytest.mark.parametrize("then", ["press", "ship"])
async def test_with_no_token_left_the_next_interaction_settles_an_overdue_clock(server, bot, then):
    place = Place(None, server.new_id(), guest=True, context=2)
    duel = await Duel.begin(server, place)
    server.calls.clear()
    bot.services.tables.clock.time_limits = TimeLimits(turn=0.1)
    bot.services.tables.clock.restart(bot.services.tables.at(place.channel_id))
    await eventually(lambda: len(bot.services.tables) == 0)
    assert not duel.over
    if then == "press":
        await duel.move()
        await eventually(lambda: "No result" in words(duel.board))
    else:
        assert "join" in buttons(await reply_to(await command(server, 1, place, "ship")))


@pytest.mark.parametrize(("guild_locale", "join"), [("de", "Beitreten"), ("en-US", "Rejoindre")])
async def test_boards_follow_a_community_or_their_opener_and_private_replies_the_reader(
    server, bot, guild_locale, join
):
    place = server.new_place(9 << 22)._replace(locale="fr", guild_locale=guild_locale)
    board = await reply_to(await command(server, 1, place, "ship"))
    assert join in labels_of(board.components)
    call = await press(server, 1, board, buttons(board)["join"])
    await call.seconds()
    assert "déjà" in words(call.messages[0])


async def test_nobody_times_out_while_the_gateway_is_down(server, bot):
    duel = await Duel.begin(server)
    session = bot.services.tables.at(duel.board.place.channel_id)
    await server.sockets[0].close()
    await eventually(lambda: not bot.all_connected)
    edits = server.requests["PATCH webhooks"]
    run_out(bot.services, session)
    await eventually(lambda: server.requests["PATCH webhooks"] > edits)
    await bot.services.tasks.finish(5)
    assert session.table.version == 0


def hold_next_reply(server):
    """Its message appears, and the bot hears of that only once the event is set."""
    let_through = asyncio.Event()

    async def hold(request, handler):
        server.fault = None
        response = await handler(request)
        await let_through.wait()
        return response

    server.fault = hold
    return let_through


def boards(server, action):
    return [message for message in server.messages.values() if action in buttons(message)]


async def test_two_presses_of_rematch_at_once_start_one_match(server, bot):
    duel = await Duel.begin(server, format="single")
    await duel.play_out()
    await eventually(lambda: len(bot.services.tables) == 0)
    let_through = hold_next_reply(server)
    for player in duel.players:
        await reply_to(await press(server, player, duel.board, buttons(duel.board)["rematch"]))
    await eventually(lambda: boards(server, "roll"))
    let_through.set()
    await eventually(lambda: not boards(server, "accept"))
    assert len(boards(server, "roll")) == 1


async def test_rematches_and_challenges_in_the_same_instant_refuse_nobody(server, bot):
    duel = await Duel.begin(server, format="single")
    await duel.play_out()
    rematch = buttons(duel.board)["rematch"]
    calls = [await press(server, player, duel.board, rematch) for player in duel.players]
    assert [(await reply_to(call)).private for call in calls] == [False, False]
    await eventually(lambda: boards(server, "roll") and not boards(server, "accept"))

    place = server.new_place()
    calls = [await command(server, one, place, "ship", opponent=one + 1) for one in (1, 3)]
    offers = [await reply_to(call) for call in calls]
    await eventually(lambda: all(session.table.message_id for session in bot.services.tables))
    for invited, offer in zip((2, 4), offers, strict=True):
        await press(server, invited, offer, buttons(offer)["accept"])
    await eventually(lambda: len(boards(server, "roll")) == 3)
    places = [board.place for board in boards(server, "roll")]
    assert places.count(place) == [each.parent_id for each in places].count(place.channel_id) == 1


async def test_ship_at_the_moment_a_match_ends_leaves_the_result_standing(server, bot):
    duel = await Duel.begin(server, format="single")
    let_through = hold_next_reply(server)
    await reply_to(await command(server, duel.players[0], duel.board.place, "ship"))
    await duel.play_out()
    let_through.set()
    await eventually(lambda: boards(server, "more") == [duel.board])
    assert duel.over


async def test_two_dailies_at_once_are_one_voyage(server, bot):
    place = server.new_place()
    calls = [await command(server, 1, place, "daily") for _ in range(2)]
    assert ["database" in words(await reply_to(call)) for call in calls] == [False, False]
    await eventually(lambda: len(server.messages) == len(boards(server, "roll")) == 1)
    assert len(bot.services.tables) == 1


async def test_a_table_whose_first_reply_is_in_flight_is_not_posted_a_second_time(server, bot):
    place, let_through = server.new_place(), hold_next_reply(server)
    board = await reply_to(await command(server, 1, place, "ship"))
    await reply_to(await command(server, 2, place, "ship"))
    await eventually(bot.is_ready)  # which starts the redraws after a restart
    let_through.set()
    await bot.services.tasks.finish(5)
    assert boards(server, "join") == [board]
