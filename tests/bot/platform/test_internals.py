import gc

import discord
import pytest

from bot.platform.internals import collect_fully_once_an_hour
from cogs.ui.components import button, notice
from tests.support.players import Duel, reply_to


@pytest.fixture
def bot(bot_in_process):
    return bot_in_process


@pytest.fixture
def thresholds():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


def test_a_screen_is_the_json_that_the_librarys_items_would_make():
    ours = notice("Ahoy", buttons=[button("Roll", "roll", 1)], colour=5)
    row = discord.ui.ActionRow(discord.ui.Button(label="Roll", custom_id="ship:roll:1"))
    its = discord.ui.Container(discord.ui.TextDisplay("Ahoy"), row, accent_colour=5)
    assert [ours.to_components()[0] | {"spoiler": False}] == [its.to_component_dict()]


async def test_no_full_collection_comes_by_itself(thresholds):
    collect_fully_once_an_hour()
    before = gc.get_stats()
    kept = [[] for _ in range(2 * len(gc.get_objects()))]
    young, _, full = (
        b["collections"] - a["collections"] for a, b in zip(before, gc.get_stats(), strict=True)
    )
    assert (bool(kept), young > 0, full) == (True, True, 0)


async def test_a_board_leaves_no_old_interaction_for_the_hourly_collection(server, bot):
    duel = await Duel.begin(server, format="total")
    gc.collect()
    gc.disable()
    try:
        for _ in range(8):
            await reply_to(await duel.move())
        kept = [each for each in gc.get_objects() if type(each) is discord.Interaction]
    finally:
        gc.enable()
    assert 1 <= len([each for each in kept if each.client is bot]) <= 3
