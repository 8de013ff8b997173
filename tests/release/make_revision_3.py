"""Writes `fixtures/revision_3/`. It is run on that release, and never to make a failing test pass.

Copy this file and `snapshots.py` into `tests/release` of a checkout of commit 08b4004, and run

    python -m tests.release.make_revision_3

Each scene plays up to the moment at which its snapshot is taken. The dice are loaded, so these
matches do not verify.
"""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime

from tests.release import snapshots
from tests.support.all_hands import call, play, run_out, take, tie
from tests.support.world import World, cargo

MIDNIGHT_IN_TOKYO = datetime(2026, 1, 1, 15, tzinfo=UTC)
SCENES = []


def scene(function):
    SCENES.append(function)
    return function


def refuse_posts(world):
    """Have Discord fail every new message in the main channel."""
    world.env.inject_error("POST", f"/channels/{world.channel.id}/messages", status=503, times=None)


def refuse_update(world, table, condition):
    """Have the database fail one kind of change, so that the bot gets no further than a kill."""
    with closing(sqlite3.connect(world.database_url.removeprefix("sqlite:///"))) as database:
        database.execute(
            f"CREATE TRIGGER fault BEFORE UPDATE ON {table} WHEN NEW.{condition} "
            "BEGIN SELECT RAISE(FAIL, 'no'); END"
        )


@scene
async def round_live(world):
    card = await call(world, turns=2, minutes=10)
    await take(world, world.anne, card, 8, 9)
    board = await take(world, world.ben, card, 12)
    world.dice.load(cargo(7))
    await world.press(world.ben, board, "Roll")
    await world.wait(30)


@scene
async def round_in_roll_off(world):
    await tie(world, 9, 9, 4)
    await world.wait(5)


async def finish_round(world):
    await play(world, await call(world), 9, 7, 4)
    await run_out(world)


@scene
async def round_retired(world):
    await finish_round(world)
    await world.wait(30)


@scene
async def round_sent(world):
    refuse_update(world, "all_hands", "retired")
    await finish_round(world)


@scene
async def round_unsent(world):
    refuse_posts(world)
    await finish_round(world)


@scene
async def round_unclaimed(world):
    refuse_update(world, "all_hands", "announced_at IS NOT NULL")
    await finish_round(world)


@scene
async def duel_retired(world):
    await world.beat(world.anne, world.ben)
    await world.wait(30)


@scene
async def duel_sent(world):
    refuse_update(world, "matches", "retired_at IS NOT NULL")
    await world.beat(world.anne, world.ben)


@scene
async def duel_unsent(world):
    refuse_posts(world)
    await world.beat(world.anne, world.ben)


async def sign_up(world, **options):
    bracket = await world.slash(world.anne, "tournament", format="single", **options)
    for member in (world.ben, world.cleo, world.dev):
        await world.press(member, bracket, "Join")
    return bracket


@scene
async def tournament_planned(world):
    await sign_up(world, starts_in="30m")
    await world.wait(60)


@scene
async def tournament_called(world):
    await sign_up(world, starts_in="30m")
    await world.wait(26 * 60)


async def finish_tournament(world):
    await world.press(world.anne, await sign_up(world), "Start")
    for bout in range(3):
        await world.wait(3)  # new threads are paced
        board = world.posts(world.channel.threads[bout])[0]
        anne_leads_off = world.mover(board) is world.anne
        await world.turns(board, *((12, 2) if anne_leads_off else (2, 12)))
    await world.wait(1)


@scene
async def tournament_retired(world):
    await finish_tournament(world)
    await world.wait(30)


@scene
async def tournament_sent(world):
    refuse_update(world, "tournaments", "retired")
    await finish_tournament(world)


@scene
async def tournament_unsent(world):
    refuse_posts(world)
    await finish_tournament(world)


async def sail_in_tokyo(world):
    await world.slash(world.admin, "shipadmin", time_zone="Asia/Tokyo")
    await world.setting("admin_daily", world.channel)
    await world.turns(voyage := await world.slash(world.anne, "daily"), *[8] * 5)
    await world.wait(60)
    return voyage


@scene
async def daily_posted(world):
    await world.press(world.anne, await sail_in_tokyo(world), "Share")


async def reach_the_next_day(world):
    await snapshots.wait_until(world, MIDNIGHT_IN_TOKYO)
    await world.wait(1)


@scene
async def daily_sent(world):
    await sail_in_tokyo(world)
    refuse_update(world, "servers", "post_id IS NOT NULL")
    await reach_the_next_day(world)


@scene
async def daily_unsent(world):
    await sail_in_tokyo(world)
    refuse_posts(world)
    await reach_the_next_day(world)


async def record(scene):
    with tempfile.TemporaryDirectory() as folder, snapshots.honouring_nonces() as nonces:
        world = World(f"sqlite:///{folder}/bot.db")
        await world.start()
        try:
            await snapshots.found_server(world)
            await scene(world)
            snapshots.save(scene.__name__, world, nonces)
        finally:
            await world.stop()
        world.env.raise_errors()


if __name__ == "__main__":
    snapshots.FOLDER.mkdir(exist_ok=True)
    for each in SCENES:
        asyncio.run(record(each))
