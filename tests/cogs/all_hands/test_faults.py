"""A round for all hands has one result and one announcement, whatever goes wrong."""

from contextlib import asynccontextmanager

import pytest

from tests.cogs.admin.test_admin import everything_stored
from tests.cogs.delivery.test_outages import outage
from tests.support.all_hands import (
    TAKE,
    announcements,
    assert_won,
    call,
    pings,
    play,
    run_out,
    take,
    tie,
    wins,
)
from tests.support.world import cargo, refused

pytestmark = pytest.mark.usefixtures("restless_card")


@asynccontextmanager
async def failing(world, write, when="1"):
    """The database refuses one kind of write."""

    async def run(statement):
        await world.store.database.write(lambda connection: connection.exec_driver_sql(statement))

    await run(f"CREATE TRIGGER no BEFORE {write} WHEN {when} BEGIN SELECT RAISE(ABORT, 'no'); END")
    yield
    await run("DROP TRIGGER no")


@pytest.mark.both_databases
async def test_a_restart_at_every_step(world):
    card = await call(world)
    await world.restart()
    await play(world, card, 9, 4)
    board = await take(world, world.cleo, card)
    await world.restart()
    world.dice.load(cargo(9))
    await world.press(world.cleo, board, "Roll")
    await world.restart()
    await run_out(world)
    await world.restart()
    assert pings(world) == [[world.anne.id, world.cleo.id]]
    await take(world, world.anne, card, 5)
    await world.restart()
    await take(world, world.cleo, card, 6)
    for _ in range(2):
        await world.restart()
        await world.wait(30)
        assert "🥇 Cleo · 9" in card
        await assert_won(world, world.cleo)


async def test_deadlines_that_pass_while_the_bot_is_off(world):
    async def stay_off(seconds):
        world.bot.services.tasks.closing = True
        await world.wait(seconds)
        await world.restart()

    card = await call(world)
    await play(world, card, 9, 9, 4)
    await stay_off(3600)
    assert pings(world) == [[world.anne.id, world.ben.id]]
    await take(world, world.anne, card, 3)
    await stay_off(3600)
    await world.wait(50)
    await take(world, world.ben, card, 4)
    await assert_won(world, world.ben)


# A kill after the announcement and before its record needs Discord's nonces, which the soak has.
@pytest.mark.parametrize(
    ("write", "killed"),
    [
        (("INSERT ON events",), False),
        (("INSERT ON events",), True),
        (("INSERT ON results",), False),
        (("INSERT ON results",), True),
        (("UPDATE ON all_hands", "NEW.retired"), False),
    ],
)
async def test_a_database_fault_at_the_deadline(world, write, killed):
    card = await call(world)
    await play(world, card, 4, 5)
    world.dice.load(cargo(9))
    await world.press(world.cleo, await take(world, world.cleo, card), "Roll")
    before = card.components
    async with failing(world, *write):
        await run_out(world)
        assert refused(await world.press_stale(world.dev, card, before, TAKE), "has closed")
        assert list(world.bot.services.contests)
    if killed:
        await world.restart()
    await world.wait(10)
    await assert_won(world, world.cleo)


async def test_a_fault_while_the_clock_rolls_off_costs_nobody_their_turn(world):
    await tie(world, 9, 9, 4)
    world.dice.load(cargo(3), *[cargo(8)] * 9)  # each try draws Ben's dice again
    bens = f"NEW.match_id IN (SELECT match_id FROM seats WHERE user_id = {world.ben.id})"
    async with failing(world, "INSERT ON events", bens):
        await world.wait(60)
    await world.wait(10)
    await assert_won(world, world.ben)


async def test_a_ping_that_could_not_be_recorded_is_not_doubled(world):
    async with failing(world, "UPDATE ON all_hands", "NEW.pinged"):
        await tie(world, 9, 9, 4)
    await world.wait(10)
    assert pings(world) == [[world.anne.id, world.ben.id]]


async def test_a_round_or_an_entry_that_cannot_be_stored_can_be_tried_again(world):
    async with failing(world, "INSERT ON all_hands"):
        assert (await call(world)).ephemeral
    card = await call(world)
    async with failing(world, "INSERT ON matches"):
        assert "Roll" not in (await take(world, world.anne, card)).buttons
    await play(world, card, 9)
    await run_out(world)
    await assert_won(world, world.anne, counted=False)


async def test_a_deleted_card_comes_back_and_is_not_needed_for_the_end(world):
    def delete(card):
        world.env.backend.delete_message(world.channel.id, card.id)

    card = await call(world)
    board = await take(world, world.anne, card)
    delete(card)
    await world.turns(board, 9)
    (card,) = world.posts()
    assert "🥇 Anne · 9" in card
    delete(card)
    await call(world, world.ben)
    (card,) = world.posts()
    await take(world, world.ben, card, 4)
    await take(world, world.cleo, card, 5)
    delete(card)
    await run_out(world)
    await assert_won(world, world.anne)


async def test_a_private_board_expires_in_a_round_that_lasts_a_day(world):
    card = await call(world, turns=2, minutes=1440)
    await take(world, world.anne, card, 9)
    await take(world, world.ben, card, 8)
    await world.wait(86400 - 3600)
    assert "Place 1" in await take(world, world.ben, card, 8)
    world.dice.load(cargo(9))
    await world.wait(3600)
    assert "🥇 Anne · 18" in card
    await assert_won(world, world.anne, counted=False)


@pytest.mark.parametrize("loss", ["channel", "access", "server"])
async def test_a_round_that_loses_its_channel_still_ends(world, loss):
    card = await call(world, minutes=20)
    await play(world, card, 9, 9, 4)
    backend = world.env.backend
    if loss == "channel":
        backend.delete_channel(world.channel.id)
    elif loss == "access":
        world.deny(view_channel=False)
    else:
        backend.remove_guild(world.guild.id)
    await world.wait(1200)
    world.dice.load(cargo(3), cargo(8))
    await world.wait(120)
    assert await wins(world) == {"Ben": 1}
    assert (list(world.bot.services.contests), len(world.tables)) == ([], 0)
    if loss == "server":
        await world.store.servers.erase(world.guild.id)
        assert str(world.guild.id) not in await everything_stored(world)


async def test_an_announcement_that_fails_is_made_later(world):
    card = await call(world)
    await play(world, card, 9, 5, 4)
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=1)
    await run_out(world)
    assert not announcements(world)
    await world.wait(10)
    await assert_won(world, world.anne)


async def test_a_roll_off_starts_afresh_after_an_outage(world):
    card = await tie(world, 9, 9, 4)
    await outage(world, 90)
    await world.wait(60)
    await play(world, card, 3, 8)
    await assert_won(world, world.ben)


async def test_a_roll_offs_time_runs_from_a_ping_that_was_held_up(world):
    card = await call(world)
    await play(world, card, 9, 9, 4)
    world.env.inject_error("POST", "/channels/*", status=503, times=None)
    await run_out(world)
    await world.wait(100)
    world.env.backend.faults.clear()
    while not (pings(world) or announcements(world)):
        await world.wait(5)
    await world.wait(20)
    await play(world, card, 3, 8)
    await assert_won(world, world.ben)


@pytest.mark.parametrize("sent", [True, False])
async def test_a_kill_at_the_announcement_and_an_hour_off_leave_one(world, sent):
    card = await call(world)
    await play(world, card, 12, 9, 5)
    if not sent:
        world.env.inject_error("POST", "/channels/*", status=503, times=None)
    async with failing(world, "UPDATE ON all_hands", "NEW.retired"):
        await run_out(world)
        world.bot.services.tasks.closing = True
    assert len(announcements(world)) == sent
    world.env.backend.faults.clear()
    await world.wait(3600)
    await world.restart()
    await assert_won(world, world.anne)


async def test_a_card_that_a_kill_left_unrecorded_is_found_again(world):
    async with failing(world, "UPDATE ON all_hands"):
        await call(world)
        world.bot.services.tasks.closing = True
    await world.restart()
    (card,) = world.posts()
    await play(world, card, 9)
    assert "🥇 Anne · 9" in card
