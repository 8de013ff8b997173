"""The commands that only read leave a release's database as it is, and copy it in its format."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from sqlalchemy import MetaData, make_url
from sqlalchemy.ext.asyncio import create_async_engine

from bot.cli import main
from data.records import Shards
from data.store import Store
from tests.conftest import run_apart
from tests.release.server import fixture
from tests.release.snapshots import DRIVERS, FOLDER, create_database


def contents(url):
    """Every table's columns, indexes and rows, with the revision among them."""
    found = {}

    def read(connection):
        schema = MetaData()
        schema.reflect(connection)
        for table in schema.sorted_tables:
            rows = sorted(map(repr, connection.execute(table.select())))
            found[table.name] = (table.c.keys(), {index.name for index in table.indexes}, rows)

    async def connect():
        parsed = make_url(url)
        engine = create_async_engine(parsed.set(drivername=DRIVERS[parsed.drivername]))
        async with engine.connect() as connection:
            await connection.run_sync(read)
        await engine.dispose()

    run_apart(connect())
    return found


def start_on(url):
    async def start():
        async with Store(url) as store:
            await store.database.open(Shards())

    run_apart(start())


@pytest.fixture(params=["2", "3"])
def old_url(request, database_url, released_url, shipbot):
    if request.param == "2":
        shipbot("copy-db", released_url, database_url)
        assert contents(database_url) == contents(released_url)
    else:
        lines = (FOLDER / "round_sent.jsonl").read_text("utf-8").splitlines()
        rows = [part for part in map(json.loads, lines) if "table" in part]
        run_apart(create_database(database_url, rows))
    assert contents(database_url)["alembic_version"][-1] == [repr((request.param,))]
    return database_url


@pytest.mark.both_databases
def test_each_command_works_and_changes_nothing(shipbot, old_url):
    before = contents(old_url)
    exported = shipbot("export", "--all", DATABASE_URL=old_url)
    shipbot("backup", "backup.db", DATABASE_URL=old_url)
    shipbot("copy-db", old_url, "moved.db")
    settings = dict.fromkeys(fixture("settings.json")) | {"DATABASE_URL": old_url}
    assert "will upgrade it" in CliRunner().invoke(main, ["doctor"], env=settings).stdout
    for url in (old_url, "sqlite:///backup.db", "sqlite:///moved.db"):
        assert contents(url) == before
    start_on("sqlite:///backup.db")
    assert shipbot("export", "--all", DATABASE_URL="sqlite:///backup.db") == exported != ""


@pytest.mark.both_databases
def test_an_empty_target_of_a_newer_format_takes_the_sources(shipbot, released_url, database_url):
    start_on(database_url)
    shipbot("copy-db", released_url, database_url)
    assert contents(database_url) == contents(released_url)


@pytest.mark.both_databases
def test_a_target_that_is_refused_is_not_upgraded(old_url, migrated_file):
    before = contents(old_url)
    result = CliRunner().invoke(main, ["copy-db", str(migrated_file), old_url])
    assert "already holds data" in result.stderr
    assert contents(old_url) == before


@pytest.mark.parametrize("command", ["export", "backup copy.db", "copy-db killed.db copy.db"])
def test_the_files_that_a_kill_left_keep_every_byte(shipbot, released_url, tmp_path, command):
    path = make_url(released_url).database
    with closing(sqlite3.connect(path)) as running:
        running.executescript("INSERT INTO notes VALUES ('only in', 'the log')")
        left = [shutil.copy(f"{path}{end}", tmp_path / f"killed.db{end}") for end in ("", "-wal")]
    before = [file.read_bytes() for file in left]
    shipbot(*command.split(), DATABASE_URL="sqlite:///killed.db")
    assert [file.read_bytes() for file in left] == before
    if command != "export":
        assert contents("sqlite:///copy.db") == contents(released_url)
