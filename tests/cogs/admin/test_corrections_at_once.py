"""Corrections and forgetting at the same moment as another press, over real sockets."""

import asyncio

import pytest

from data.schema import metadata
from tests.support.players import Duel, buttons, command, press, reply_to, words
from tests.support.world import eventually


@pytest.mark.parametrize("action", ["rematch", "accept"])
async def test_a_press_beside_forgetting_writes_nothing_back(server, bot_in_process, action):
    duel = await Duel.begin(server, format="single")
    await duel.play_out()
    (anne, ben), board, services = duel.players, duel.board, bot_in_process.services
    await eventually(lambda: not services.tables)
    if action == "accept":
        board = await reply_to(await command(server, ben, board.place, "ship", opponent=anne))
    card = await reply_to(await command(server, anne, board.place, "privacy"))
    calls = await asyncio.gather(
        press(server, anne, card, "ship:forget_yes"),
        press(server, anne if action == "accept" else ben, board, buttons(board)[action]),
    )
    for call in calls:
        await call.seconds()
    await eventually(lambda: not services.tables and not services.tasks._tasks)
    stored = [await services.store.database.rows(t.select()) for t in metadata.sorted_tables]
    assert str(ben) in str(stored)
    assert str(anne) not in str(stored)


async def test_two_voids_at_once_void_it_once(server, bot_in_process):
    duel = await Duel.begin(server, format="single")
    await duel.play_out()
    await eventually(lambda: not bot_in_process.services.tables)
    admin, id = server.new_id(), buttons(duel.board)["review"].split(":")[2]
    questions = [
        await reply_to(await command(server, admin, duel.board.place, "shipadmin", match=id))
        for _ in range(2)
    ]
    calls = await asyncio.gather(
        *(press(server, admin, each, buttons(each)["admin_void_yes"]) for each in questions)
    )
    answers = str([words(await reply_to(call)) for call in calls])
    assert answers.count("The match is void") == answers.count("already void") == 1
