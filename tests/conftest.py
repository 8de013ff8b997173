import asyncio
import gc
import logging
import os
import shutil
import uuid

import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route
from hypothesis import settings

from bot.client import ShipBot
from bot.settings import Settings
from cogs.all_hands.card import Card
from cogs.delivery import pacer
from data.records import Shards
from data.store import Store
from tests.support.loopback import TOKEN, Loopback
from tests.support.message_limits import check_requests
from tests.support.process import Process
from tests.support.world import World, eventually

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")

# Every commit waits for the disk, unless the database is in a folder that is held in memory.
if os.access("/dev/shm", os.W_OK):
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def run_apart(coroutine):
    """Run on a loop of its own, and leave the tests' loop as it is."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(coroutine)


def on_postgres(statement):
    import asyncpg

    async def run():
        connection = await asyncpg.connect(POSTGRES)
        await connection.execute(statement)
        await connection.close()

    run_apart(run())


def pytest_collection_finish():
    """Spare the garbage collector from walking through every imported module, again and again."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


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


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "bot.db"

    async def migrate():
        async with Store(f"sqlite:///{path}") as store:
            await store.database.open(Shards())

    run_apart(migrate())
    return path


@pytest.fixture
def migrated_url(database_url, database_path, migrated_file):
    """An empty database. On SQLite it has its tables already, as copying beats migrating."""
    if database_url.startswith("sqlite"):
        shutil.copy(migrated_file, database_path)
    return database_url


@pytest.fixture
def draw():
    """Loaded dice, unless a test asks for others."""
    return


@pytest.fixture
async def world(migrated_url, draw, caplog, unpaced):
    world = World(migrated_url, draw)
    await world.start()
    yield world
    await world.stop()
    world.env.raise_errors()
    check_requests(world.env)
    logged = caplog.get_records("setup") + caplog.get_records("call")
    assert not [record for record in logged if record.levelno >= logging.ERROR]


@pytest.fixture
def restless_card(monkeypatch):
    """For a test that counts seconds, as the clock skips a card's rest after every press."""
    monkeypatch.setattr(Card, "rest_seconds", 0)


@pytest.fixture
def unpaced(monkeypatch):
    """SimCord has no rate limits, and cannot move time on while a post queues behind another."""
    monkeypatch.setattr(pacer, "INTERVAL", 0)


@pytest.fixture
async def server():
    async with Loopback([2 << 22, 3 << 22]) as server:
        yield server


@pytest.fixture
def new_process(server, tmp_path):
    return lambda **settings: Process(server, tmp_path, **settings)


@pytest.fixture
async def bot(new_process, database_url):
    """The real `shipbot` process, on the loopback server."""
    async with new_process(DATABASE_URL=database_url) as process:
        yield process
    assert "Traceback" not in process.log, process.log


@pytest.fixture
def loopback_routes(server, monkeypatch):
    """Points any bot inside the test at the loopback server."""
    monkeypatch.setattr(Route, "BASE", server.environment["DISCORD_API_URL"])
    monkeypatch.setattr(
        DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.environment["DISCORD_GATEWAY_URL"])
    )


@pytest.fixture
async def bot_in_process(loopback_routes, migrated_url, caplog):
    """The real bot on the loopback server, inside the test, which can shorten its clock."""
    async with ShipBot(Settings(database_url=migrated_url)) as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await eventually(lambda: bot.all_connected)
        yield bot
    running.cancel()
    assert "ERROR" not in [record.levelname for record in caplog.get_records("call")]
