"""What is deleted leaves the bytes of SQLite's files."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from data.engine import sqlite
from data.engine.database import upsert
from data.records import Shards
from data.schema import members
from data.store import Store
from tests.support.world import eventually

GUILD, ANNE = 876543219876543219, 987654321987654321


@pytest.fixture
async def store(database_url):
    async with Store(database_url) as store:
        await store.database.open(Shards())
        yield store


async def enrol(store, *ids):
    rows = [{"guild_id": GUILD, "user_id": id, "name": f"Sailor {id}"} for id in ids]
    await store.database.write(lambda connection: upsert(connection, members, rows))


def on_disk(path, id):
    content = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    return id.to_bytes(8) in content or f"Sailor {id}".encode() in content


@pytest.mark.parametrize("rebuilt", [sqlite.REBUILD_BYTES, 0], ids=["small", "large"])
async def test_a_forgotten_member(store, database_path, monkeypatch, rebuilt):
    monkeypatch.setattr(sqlite, "REBUILD_BYTES", rebuilt)
    await enrol(store, ANNE)
    assert on_disk(database_path, ANNE)
    await store.corrections.forget(ANNE, now=0)
    assert not on_disk(database_path, ANNE)


async def test_rows_that_have_moved_between_pages(store, database_path):
    ids = random.Random(654).sample(range(1 << 61, 1 << 62), 5000)
    await enrol(store, *ids)
    with closing(sqlite3.connect(database_path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    content = database_path.read_bytes()
    moved = next(id for id in ids if content.count(id.to_bytes(8)) > 2)  # its row and its index
    await store.corrections.forget(moved, now=0)
    assert not on_disk(database_path, moved)


async def test_an_erased_server(store, database_path):
    await store.servers.change(GUILD, hints=True)
    await enrol(store, ANNE)
    await store.servers.erase(GUILD)
    assert not on_disk(database_path, ANNE)
    assert not on_disk(database_path, GUILD)


async def test_a_backup_or_a_kill_only_puts_it_off(store, database_path, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "SCRUB_RETRY_SECONDS", 0.05)
    await enrol(store, ANNE)
    killed = tmp_path / "killed.db"
    with closing(sqlite3.connect(database_path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM members").fetchall()
        await store.corrections.forget(ANNE, now=0)
        for suffix in ("", "-wal"):
            shutil.copy(f"{database_path}{suffix}", f"{killed}{suffix}")
    await eventually(lambda: not on_disk(database_path, ANNE))

    assert on_disk(killed, ANNE)
    async with Store(f"sqlite:///{killed}") as restarted:
        await restarted.database.open(Shards())
        assert not on_disk(killed, ANNE)
