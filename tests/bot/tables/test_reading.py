import asyncio

import pytest

from bot.rules import Format


@pytest.mark.both_databases
async def test_a_table_that_is_read_as_it_ends_is_read_whole(game):
    async def look(session):
        while session in game.tables:
            assert await game.tables.look_at([session.table.id])

    for channel in range(1, 9):
        session = await game.open(1, 2, channel=channel, format=Format.SINGLE)
        await asyncio.gather(game.turns(session, 9, 5), *(look(session) for _ in range(3)))
