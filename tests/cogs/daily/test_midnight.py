"""A day does not close on a voyage that is still being stored."""

import asyncio

from bot.daily import days
from tests.cogs.delivery.test_first_message import a_while, slow_disk
from tests.support.players import command
from tests.support.world import eventually


async def test_a_voyage_begun_just_before_midnight_holds_its_day_open(
    server, bot_in_process, monkeypatch
):
    services, place = bot_in_process.services, server.new_place()
    today = days.today
    async with slow_disk(bot_in_process):
        await command(server, 1, place, "daily")
        await eventually(lambda: len(services.tables))
        (day,) = (session.table.day for session in services.tables)
        monkeypatch.setattr(days, "today", lambda *when: today(*when) + 1)
        closed = asyncio.create_task(services.closing.is_closed(place.guild_id, day))
        await a_while()
    assert not await closed
    assert await services.closing.is_closed(place.guild_id, day - 1)
