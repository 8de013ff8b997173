import asyncio
import gc
import weakref

import pytest

from bot.platform import garbage
from tests.support.world import eventually


class Cycle:
    def __init__(self):
        self.me = self


@pytest.fixture
def collector(monkeypatch):
    monkeypatch.setattr(garbage, "YOUNG_SECONDS", 0.01)
    monkeypatch.setattr(garbage, "SMALL_SECONDS", 0.02)
    before = gc.get_threshold()
    yield garbage.Collector()
    gc.unfreeze()
    gc.set_threshold(*before)


def old_garbage():
    """What only a full collection can find."""
    cycle = Cycle()
    gc.collect(1)
    return weakref.ref(cycle)


async def test_a_small_bot_soon_frees_old_garbage(collector):
    collector.take_over()
    left = old_garbage()
    assert left()
    await eventually(lambda: left() is None)


async def test_a_large_bot_keeps_it_until_it_is_small_again(collector):
    collector.take_over()
    left = old_garbage()
    tables = [[] for _ in range(3 * garbage.SMALL_BLOCKS)]
    await asyncio.sleep(10 * garbage.SMALL_SECONDS)
    assert left()
    tables.clear()
    await eventually(lambda: left() is None)


async def test_a_large_bot_frees_it_when_its_time_has_come(collector, monkeypatch):
    monkeypatch.setattr(garbage, "LARGE_SECONDS", 0.2)
    tables = [[] for _ in range(3 * garbage.SMALL_BLOCKS)]
    collector.take_over()
    left = old_garbage()
    await eventually(lambda: left() is None)
    assert tables


async def test_a_large_bot_soon_walks_its_young_objects_however_few(collector):
    tables = [[] for _ in range(3 * garbage.SMALL_BLOCKS)]
    collector.take_over()
    left = weakref.ref(Cycle())
    await eventually(lambda: left() is None)
    assert tables
