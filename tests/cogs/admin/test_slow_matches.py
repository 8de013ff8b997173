"""An admin finds and ends the tables that wait for days."""

import pytest

from tests.cogs.admin.test_admin import panel
from tests.cogs.tables.test_slow_matches import HOUR, pinged, slow
from tests.support.world import refused

SLOW, HERE = "End a slow match", "End this channel's table"


def listed(picker):
    return {each["label"]: each["value"] for each in picker.menu("admin_end_pick")["options"]}


@pytest.mark.both_databases
async def test_one_that_rests_in_another_channel(world):
    assert refused(await world.press(world.admin, await world.admin_page(SLOW), SLOW), "no slow")
    deck = world.guild.create_text_channel("deck")
    board, other = await slow(world, channel=deck), await slow(world, world.cleo, world.dev)
    await world.table(world.anne)
    await world.wait(HOUR)
    picker = await panel(world, SLOW)
    assert (list(listed(picker)), len(world.tables)) == (["Anne · Ben", "Cleo · Dev"], 0)
    assert refused(await world.pick(world.admin, picker, "admin_slow_of", world.emre), "no slow")
    await world.pick(world.admin, picker, "admin_slow_of", world.ben)
    await world.pick(world.admin, picker, "admin_end_pick", *listed(picker).values())
    assert "End the match of Anne and Ben? Its score is lost, and nobody wins" in picker
    assert f"{deck.mention} · Opened Jan 1" in picker
    await world.press(world.admin, picker, "Yes, end it")
    await world.wait(5)
    assert ("An admin ended it" in board, "Roll" in other.buttons) == (True, True)
    assert pinged(world, deck) == []


async def test_a_channels_resting_tables_come_after_its_live_one(world):
    solo = await world.table(world.cleo)
    await slow(world)
    await world.wait(HOUR)
    await world.duel(world.dev, world.emre)
    picker = await panel(world, HERE)
    assert list(listed(picker)) == ["Dev · Emre", "Cleo · Computer", "Anne · Ben"]
    await world.pick(world.admin, picker, "admin_end_pick", listed(picker)["Cleo · Computer"])
    await world.press(world.admin, picker, "Yes, end it")
    assert "An admin ended it" in solo


async def test_more_than_a_menu_holds(world):
    for number in range(27):
        await world.slash(world.member(f"Sailor {number}"), "ship", pace="day")
    for label in (SLOW, HERE):
        picker = await panel(world, label)
        assert len(listed(picker)) == 25
        assert list(listed(await world.press(world.admin, picker, "▶"))) == [
            "Sailor 25",
            "Sailor 26",
        ]
