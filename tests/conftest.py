import asyncio
import logging
import os
import uuid

import pytest
from hypothesis import settings

from tests.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


def on_postgres(statement):
    import asyncpg

    async def run():
        connection = await asyncpg.connect(POSTGRES)
        await connection.execute(statement)
        await connection.close()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(run())


def pytest_generate_tests(metafunc):
    """With a server at hand, tests marked `both_databases` run on it too."""
    if POSTGRES and metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        assert not os.environ.get("CI"), "CI must provide TEST_POSTGRES_URL"
        pytest.skip("set TEST_POSTGRES_URL to test on PostgreSQL")
    name = f"test_{uuid.uuid4().hex}"
    on_postgres(f"CREATE DATABASE {name}")
    yield f"{POSTGRES.rpartition('/')[0]}/{name}"
    on_postgres(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database_path(tmp_path):
    return tmp_path / "bot.db"


@pytest.fixture
def database_url(request, database_path):
    if getattr(request, "param", None) == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{database_path}"


@pytest.fixture
def draw():
    """Loaded dice, unless a test asks for others."""
    return


@pytest.fixture
async def world(database_url, draw, caplog):
    world = World(database_url, draw)
    await world.start()
    yield world
    await world.stop()
    world.env.raise_errors()
    logged = caplog.get_records("setup") + caplog.get_records("call")
    assert not [record for record in logged if record.levelno >= logging.ERROR]
