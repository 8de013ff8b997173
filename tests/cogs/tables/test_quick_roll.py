"""Quick roll, a member's own switch."""

import json

import pytest

from tests.cogs.privacy.test_forgetting import forget
from tests.support.all_hands import call, take
from tests.support.world import BUST, refused

# Cargo comes with the second roll, and with the third.
EARLY = [(5, 4, 1, 2, 3), (6, 5, 4, 4, 4)]
LATE = [(6, 1, 1, 2, 2), (5, 1, 2, 3), (4, 3, 3)]
QUICK, PLAIN = ["Quick roll", "More"], ["Roll", "More"]


async def switch_on(world, member, board):
    return await world.more(member, board, "Quick roll: off")


async def test_it_makes_the_same_events_as_single_rolls(world):
    thread = world.thread()
    single = await world.duel(channel=thread, format="total", length=2)
    world.dice.load(*EARLY, *BUST, *LATE)
    for label in ("Roll", "Roll", "Keep", *["Roll"] * 6):
        await world.press(world.mover(single), single, label)

    quick = await world.duel(format="total", length=2)
    for member in (world.anne, world.ben):
        await switch_on(world, member, quick)
    world.dice.load(*EARLY, *BUST, *LATE)
    await world.press(world.anne, quick, "Quick roll")
    assert quick.buttons == ["More", "Keep 8", "Reroll"]
    await world.press(world.anne, quick, "Keep 8")

    assert refused(await world.press(world.anne, quick, "Quick roll"), "not your turn")
    drawn = quick.components
    await world.press(world.ben, quick, "Quick roll")
    # Ben leads off the next round, and a double tap must not play that turn too.
    await world.press_stale(world.ben, quick, drawn, "Quick roll")
    assert "Ben found no ship: 0" in quick
    await world.press(world.ben, quick, "Quick roll")
    assert "Ben got cargo 6" in quick
    assert world.tables.at(thread.id).table.events == world.tables.at(world.channel.id).table.events


@pytest.mark.both_databases
async def test_the_switch_follows_its_member_to_every_board_and_through_a_restart(world):
    board, voyage = await world.duel(format="single"), await world.slash(world.anne, "daily")
    assert board.buttons == voyage.buttons == PLAIN
    panel = await switch_on(world, world.anne, voyage)
    assert (panel.ephemeral, "Quick roll: on" in panel.buttons) == (True, True)
    assert board.buttons == voyage.buttons == QUICK
    world.dice.load(*EARLY)
    for label in ("Quick roll", "Keep 8"):
        await world.press(world.anne, board, label)
    assert board.buttons == PLAIN  # for Ben
    await world.turns(board, 3)

    await world.restart()
    entry = await take(world, world.anne, await call(world))
    board = await world.table(world.anne)
    assert board.buttons == entry.buttons == QUICK
    await world.more(world.anne, entry, "Quick roll: on")
    assert board.buttons == entry.buttons == PLAIN
    await world.restart()
    assert (await world.slash(world.anne, "daily")).buttons == PLAIN


async def test_a_second_tap_of_the_old_switch_leaves_it_on(world):
    board = await world.duel()
    panel = await world.press(world.anne, board, "More")
    off = panel.components
    for _ in range(2):
        await world.press_stale(world.anne, panel, off, "Quick roll: off")
    assert board.buttons == QUICK


async def test_a_button_that_is_already_posted_does_what_it_says_whatever_the_switch(world):
    board = await world.duel(format="single")
    plain = board.components
    await switch_on(world, world.anne, board)
    world.dice.load(*LATE)
    await world.press_stale(world.anne, board, plain, "Roll")
    assert "2 rolls left" in board
    quick = board.components
    await world.more(world.anne, board, "Quick roll: on")
    await world.press_stale(world.anne, board, quick, "Quick roll")
    assert "Anne got cargo 6" in board


@pytest.mark.both_databases
async def test_the_switch_is_in_the_download_and_is_forgotten(world):
    board = await world.duel()
    for member in (world.anne, world.ben):
        await switch_on(world, member, board)
    card = await world.slash(world.anne, "privacy")
    data = json.loads((await world.press(world.anne, card, "Download my data")).file())
    assert [int(row["user_id"]) for row in data["quick_rollers"]] == [world.anne.id]
    await forget(world, world.anne)
    assert (await world.table(world.anne)).buttons == PLAIN
    assert (await world.table(world.ben)).buttons == QUICK
