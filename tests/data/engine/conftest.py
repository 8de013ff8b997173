"""A PostgreSQL of the tests' own, and games on it."""

import os
from contextlib import AsyncExitStack

import pytest

from data.records import Shards
from tests.bot.conftest import Game


@pytest.fixture(scope="session")
def programs():
    pytest.importorskip("asyncpg")
    from tests.support.cluster import find_programs

    if not (os.environ.get("TEST_POSTGRES_URL") and (found := find_programs())):
        assert not os.environ.get("CI"), "CI must install PostgreSQL"
        pytest.skip("install PostgreSQL and set TEST_POSTGRES_URL to test on a cluster")
    return found


@pytest.fixture(scope="session")
def cluster(programs):
    from tests.support.cluster import Cluster

    with Cluster(programs) as cluster:
        yield cluster


@pytest.fixture
async def line(cluster):
    from tests.support.cluster import Line

    async with Line(cluster) as line:
        yield line


@pytest.fixture
async def new_game(database_url, monkeypatch):
    monkeypatch.setattr("bot.runtime.scheduler.RETRY_SECONDS", (0.05,))
    monkeypatch.setattr("data.engine.postgres.RECLAIM_SECONDS", 0.05)
    monkeypatch.setattr("data.engine.writer.ASK_SECONDS", 0.02)

    async def start(url=database_url, shards=None):
        game = Game(url)
        games.push_async_callback(game.close)
        games.push_async_callback(game.tasks.finish, 1)
        await game.store.database.open(shards or Shards())
        return game

    async with AsyncExitStack() as games:
        yield start
