"""Several processes on one PostgreSQL."""

import asyncio

import asyncpg

from bot.platform.emoji import STANDARD
from tests.bot.hosting.test_run import failure
from tests.support.players import Duel, command, press, reply_to, words
from tests.support.world import eventually


async def test_two_processes_play_one_is_killed_and_the_shard_count_changes(
    server, new_process, postgres_url
):
    def shard(ids, count="2"):
        return new_process(DATABASE_URL=postgres_url, SHARD_COUNT=count, SHARD_IDS=ids)

    even, odd = shard("0"), shard("1")
    try:
        await asyncio.gather(even.start(), odd.start())
        assert server.requests["PUT applications"] == 1
        assert len(server.emoji) == len(STANDARD)
        here, there, later = [
            await Duel.begin(server, server.new_place(server.guilds[n % 2])) for n in range(3)
        ]
        for duel in (here, there, later):
            await reply_to(await duel.move())
        assert "already running shard 1" in (await failure(shard("1")))[1]
        assert "same SHARD_COUNT" in (await failure(shard("2", count="3")))[1]

        await odd.kill()
        await here.play_out()
        await odd.start()
        await eventually(lambda: odd.log.count("1 servers, 1 tables"))
        await reply_to(await there.move())

        # Asked in one process, and forgotten at a table in the other.
        gone = there.players[0]
        card = await reply_to(await command(server, gone, here.board.place, "privacy"))
        await press(server, gone, card, "ship:forget_yes")
        await eventually(lambda: "Former player forfeited" in words(there.board))
    finally:
        await asyncio.gather(even.kill(), odd.kill())
    assert "Traceback" not in even.log + odd.log

    async with new_process(DATABASE_URL=postgres_url) as whole:  # it takes Discord's two shards
        await eventually(lambda: len(server.sockets) == 2)
        await later.play_out()
        exported = (await whole.shipbot("export")).stdout
    assert len(exported.splitlines()) == 3
    assert str(gone) not in exported


async def test_play_resumes_after_the_database_goes_away(server, new_process, postgres_url):
    address, name = postgres_url.rsplit("/", 1)
    url = (
        postgres_url.replace("postgresql:", "postgres:") + "?sslmode=prefer&channel_binding=prefer"
    )
    admin = await asyncpg.connect(f"{address}/postgres")
    async with new_process(DATABASE_URL=url) as bot:
        duel = await Duel.begin(server)
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await admin.execute(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        call = await duel.move()
        await eventually(lambda: call.messages)
        assert "move was not made" in words(call.messages[0])
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        await admin.close()
        await duel.play_out()
        await eventually(lambda: "Connected to" in bot.log)
        assert "Another bot" in (await failure(new_process(DATABASE_URL=url)))[1]
    assert "Traceback" not in bot.log, bot.log
