import asyncio
import time

from cogs.delivery.pacer import BACKLOG_SECONDS, BURST, INTERVAL, LATE_SECONDS, Pacer
from tests.support.countdowns import reach_halfway
from tests.support.players import Duel, command
from tests.support.wire import refusal
from tests.support.world import eventually


async def test_redraws_after_a_restart_are_spread_out(server, bot):
    for _ in range(30):
        await Duel.begin(server)
    await bot.kill()
    await bot.start()
    await eventually(lambda: server.requests["PATCH channels"] >= 30)
    first, *_, last = server.own_token_times[-30:]
    assert last - first > (30 - BURST) * INTERVAL / 2  # a slow machine only spreads them more


async def test_a_reminder_is_dropped_under_a_backlog(server, bot_in_process):
    bot = bot_in_process
    late, prompt = await Duel.begin(server), await Duel.begin(server)
    pacer = bot.get_cog("PlayCog").boards.context.pacer
    for duel, queued in ((late, 10 * BACKLOG_SECONDS), (prompt, 0)):
        pacer._next = time.monotonic() + queued
        reach_halfway(bot.services, bot.services.tables.at(duel.board.place.channel_id))
        await asyncio.sleep(0.05)
    await bot.services.tasks.finish(5)
    _, _, reminder = server.messages.values()
    assert (reminder.place, reminder.pings) == (prompt.board.place, [prompt.mover])


async def test_those_who_waited_through_a_stall_do_not_all_go_at_once():
    pacer, went = Pacer(), []

    async def request():
        await pacer.wait()
        went.append(time.monotonic())

    waiting = asyncio.gather(*(request() for _ in range(BURST + 21)))
    await asyncio.sleep(0)
    time.sleep(20 * INTERVAL + LATE_SECONDS + 0.1)
    await waiting
    assert went[-1] - went[-20] > (20 - BURST) * INTERVAL / 2


async def test_after_a_restart_a_winners_message_waits_for_no_board(server, bot):
    for _ in range(30):
        await Duel.begin(server)

    async def refuse_posts(request, handler):
        return refusal(503, 0) if "channels" in request.path else await handler(request)

    server.fault = refuse_posts
    await (await Duel.begin(server, format="single")).play_out()
    await bot.kill()
    server.fault = None
    await bot.start()
    edits = server.requests["PATCH channels"]
    await eventually(lambda: len(server.messages) == 32)
    assert server.requests["PATCH channels"] - edits < 25


async def test_a_start_does_not_redraw_a_table_whose_first_reply_is_under_way(server, bot):
    async def hold_until_ready(request, handler):
        if request.path.endswith("/callback"):
            await eventually(lambda: "Ready as" in bot.log)
            await asyncio.sleep(0.3)
        return await handler(request)

    await asyncio.sleep(1)  # of the two seconds in which the library waits for more servers
    server.fault = hold_until_ready
    await command(server, 1, server.new_place(), "ship")
    await eventually(lambda: server.messages)
    assert server.requests["GET channels"] == server.requests["POST channels"] == 0
