import asyncio

import pytest

from bot.rules import Format
from bot.tables.modes import Kind
from bot.tables.table import Ending


@pytest.mark.both_databases
async def test_a_table_that_is_read_as_it_ends_is_read_whole(game):
    async def look(session):
        while session in game.tables:
            assert await game.tables.look_at([session.table.id])

    for channel in range(1, 9):
        session = await game.open(1, 2, channel=channel, format=Format.SINGLE)
        await asyncio.gather(game.turns(session, 9, 5), *(look(session) for _ in range(3)))


@pytest.mark.both_databases
async def test_an_export_never_meets_half_of_a_table_that_is_being_discarded(game):
    async def export(session):
        while session in game.tables:
            assert all([stored.players async for stored in game.store.matches.ended()])

    for channel in range(1, 9):
        session = await game.open(1, kind=Kind.OPEN, channel=channel)
        closing = game.tables.change(session, lambda table: table.call_off(Ending.EXPIRED))
        await asyncio.gather(closing, *(export(session) for _ in range(3)))
