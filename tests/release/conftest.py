import logging
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.rules.dice import fair_draw
from tests.release.server import FIXTURES, Server, fixture


@pytest.fixture
def draw():
    return fair_draw


@pytest.fixture
def shipbot(tmp_path, monkeypatch):
    """Runs a command that must succeed, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    clean = dict.fromkeys(fixture("settings.json"))

    def run(*words, **settings):
        with monkeypatch.context() as patch:
            patch.setattr(logging.root, "handlers", [])
            result = CliRunner().invoke(main, words, env=clean | settings, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def released_url(request, tmp_path, shipbot):
    """The release's database, or with a parameter, the copy that `copy-db` makes of it."""
    path = tmp_path / "released.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((FIXTURES / "database.sql").read_text("utf-8"))
        database.execute("PRAGMA journal_mode=WAL")
    match getattr(request, "param", None):
        case "copied to SQLite":
            url = f"sqlite:///{tmp_path / 'copy.db'}"
        case "copied to PostgreSQL":
            url = request.getfixturevalue("postgres_url")
        case _:
            return f"sqlite:///{path}"
    shipbot("copy-db", str(path), url)
    return url


@pytest.fixture
async def server(released_url, world):
    """Today's bot, started on the release's database a minute after the release stopped."""
    left = fixture("server.json")
    server = await Server.found(world)
    assert list(server.handles) == left["ids"], "SimCord no longer repeats the release's ids"
    await world.wait((datetime.fromisoformat(left["time"]) - world.env.now()).total_seconds() + 60)
    for parent, id in left["threads"]:
        world.env.backend.create_thread(
            parent, "Match", world.us.id, message_id=id, broadcast=False
        )
    for message in left["messages"]:
        server.message(*message)
    world.database_url = released_url
    await world.restart()
    await world.wait(15)  # for the redraws after a start
    return server
