import asyncio

import pytest

from bot.demo.page import open_page
from bot.demo.timers import BRIEF_SECONDS
from bot.demo.visit import open_visit
from tests.support.world import eventually


def set_timer(world, seconds):
    """Return a list, to which the timer adds how many milliseconds after now it fired."""
    began, fired = world.now, []

    async def note():
        fired.append(world.now - began)

    with world.env._bot_scope():
        world.bot.services.scheduler.after("timer", seconds, note)
    return fired


async def test_real_time_fires_no_timer(world):
    fired = set_timer(world, 0.01)
    await asyncio.sleep(0.05)
    assert fired == []
    await world.env.settle()
    assert fired == [10]


@pytest.mark.parametrize("seconds", [BRIEF_SECONDS, 10, 100])
async def test_a_long_timer_waits_for_the_clock_however_near_it_has_come(world, seconds):
    fired = set_timer(world, seconds)
    await world.wait(seconds - 1)
    await world.env.settle()
    assert fired == []
    await world.wait(1)
    assert fired == [seconds * 1000]


async def test_an_action_ends_though_brief_timers_follow_one_another_for_ever(world):
    began, scheduler = world.now, world.bot.services.scheduler

    async def again():
        scheduler.after("timer", 3, again)

    await world.inside(again())
    assert world.now - began == 6000
    scheduler.cancel("timer")


async def test_the_clock_runs_on_while_a_page_is_left_alone():
    async with open_visit() as visit, open_page(visit):
        began = visit.env.now()
        await eventually(lambda: (visit.env.now() - began).total_seconds() > 0.5)
        assert len(visit.messages()) == 1
