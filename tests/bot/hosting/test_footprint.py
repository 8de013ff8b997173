"""What is loaded or solved only when it is used. bench/memory.py measures what that saves."""

import threading

from bot.rules import Format
from bot.solver import duels
from tests.support.players import Duel, buttons, press, reply_to
from tests.support.process import SHIPBOT, Process

UNUSED = {"alembic", "sqlalchemy.dialects.postgresql", "aiohttp.web"}


async def test_a_first_start_and_a_match_load_nothing_that_they_do_not_use(server, tmp_path):
    async with Process(server, tmp_path, "-X", "importtime", *SHIPBOT, "run") as bot:
        duel = await Duel.begin(server, format="single")
        await duel.play_out()
        await reply_to(
            await press(server, duel.players[0], duel.board, buttons(duel.board)["review"])
        )
    loaded = {line.rpartition("|")[2].strip() for line in bot.log.splitlines()}
    assert "sqlalchemy.ext.asyncio" in loaded
    assert not loaded & UNUSED


async def test_new_rules_are_solved_off_the_event_loop(world, monkeypatch):
    solved_in, build = [], duels.Duel.__init__

    def watched(duel, length, house_rule):
        solved_in.append((length, threading.current_thread()))
        build(duel, length, house_rule)

    monkeypatch.setattr(duels, "solved", {})
    monkeypatch.setattr(duels.Duel, "__init__", watched)
    world.dice.leader = 1  # the computer, which asks the solver at once
    await world.table(world.anne, format=Format.TARGET.value, length=60, house_rule=True)
    await world.slash(world.anne, "odds", cargo=8, rolls_left=1, format="wins", length=7)
    assert {60, 7} <= {length for length, _thread in solved_in}
    assert threading.main_thread() not in {thread for _length, thread in solved_in}
