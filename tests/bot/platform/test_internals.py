import gc

import discord
import pytest

from cogs.ui.components import button, notice
from tests.support.players import Duel, reply_to


@pytest.fixture
def bot(bot_in_process):
    return bot_in_process


def test_a_screen_is_the_json_that_the_librarys_items_would_make():
    ours = notice("Ahoy", buttons=[button("Roll", "roll", 1)], colour=5)
    row = discord.ui.ActionRow(discord.ui.Button(label="Roll", custom_id="ship:roll:1"))
    its = discord.ui.Container(discord.ui.TextDisplay("Ahoy"), row, accent_colour=5)
    assert [ours.to_components()[0] | {"spoiler": False}] == [its.to_component_dict()]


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
