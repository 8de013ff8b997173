"""What is deleted leaves the bytes of SQLite's files."""

import asyncio
import random
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from data import migrations
from data.engine import scrubber, transfer
from data.engine.database import upsert
from data.records import DAY, Shards
from data.schema import members
from data.store import Store
from tests.cogs.privacy.test_forgetting import forget
from tests.support.players import Duel, reply_to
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


async def crowd(store, path, *, large):
    """Store many members. Return one whose row left a copy behind as it moved between pages."""
    ids = random.Random(654).sample(range(1 << 61, 1 << 62), 5000)
    await enrol(store, *ids)
    if large:
        await store.set_note("ballast", "x" * scrubber.SMALL_BYTES)
    await store.database.scrubber.scrub()
    content = path.read_bytes()
    return next(id for id in ids if content.count(id.to_bytes(8)) > 2)  # its row and its index


async def forget_in_a_large_file(store, path):
    moved = await crowd(store, path, large=True)
    await store.corrections.forget(moved, now=0)
    assert path.stat().st_size > 20_000_000
    assert on_disk(path, moved)
    return moved


async def test_a_small_file_is_rid_of_a_forgotten_member_at_once(store, database_path):
    moved = await crowd(store, database_path, large=False)
    await store.corrections.forget(moved, now=0)
    assert not on_disk(database_path, moved)


async def test_a_large_file_within_a_day_on_any_day(world, database_path):
    await world.wait(DAY / 1000)
    moved = await forget_in_a_large_file(world.store, database_path)
    await world.wait(DAY / 1000)
    assert not on_disk(database_path, moved)
    assert await world.store.note(scrubber.MARK) is None


async def test_a_large_file_by_the_start_after_a_kill(new_process, migrated_url, database_path):
    async with Store(migrated_url) as store:
        await store.database.open(Shards())
        moved = await forget_in_a_large_file(store, database_path)
        killed = database_path.with_name("killed.db")
        for suffix in ("", "-wal"):
            shutil.copy(f"{database_path}{suffix}", f"{killed}{suffix}")
    async with new_process(DATABASE_URL=f"sqlite:///{killed}"):
        assert not on_disk(killed, moved)


async def test_a_forgetting_that_a_kill_cut_short(world, database_path):
    moved = await crowd(world.store, database_path, large=True)
    await world.store.set_note(f"forgetting:{moved}", "")
    await world.restart()
    await eventually(lambda: not on_disk(database_path, moved))


async def test_a_backup_holds_nothing_of_a_member_who_awaits_the_rebuild(store, database_path):
    moved, copy = (
        await forget_in_a_large_file(store, database_path),
        database_path.with_name("copy.db"),
    )
    await transfer.backup(store.database, copy, lambda done, total: None)
    assert not on_disk(copy, moved)


async def test_what_an_earlier_release_left_goes_with_the_upgrade(database_url, database_path):
    async with Store(database_url) as old:
        await old.database.write(lambda connection: connection.run_sync(migrations.upgrade, "3"))
        moved = await crowd(old, database_path, large=True)
        await old.database.execute(members.delete().where(members.c.user_id == moved))
    assert on_disk(database_path, moved)
    async with Store(database_url) as new:
        await new.database.open(Shards())
        assert not on_disk(database_path, moved)


@pytest.fixture
def hold_rebuild():
    """Has the writer's connection stop inside its next VACUUM, until the test lets it go on."""
    begun, go_on = threading.Event(), threading.Event()

    def pause(statement):
        if statement.startswith("VACUUM"):
            begun.set()
            go_on.wait(30)

    async def hold(database):
        async def work(connection):
            await database.scrubber.mark(connection)
            raw = await connection.get_raw_connection()
            await raw.driver_connection.set_trace_callback(pause)

        await database.write(work)
        rebuild = asyncio.create_task(database.scrubber.scrub(any_size=True))
        await eventually(begun.is_set)
        return rebuild, go_on

    yield hold
    go_on.set()


async def test_a_press_during_a_long_rebuild_is_answered_and_then_played(
    bot_in_process, server, hold_rebuild
):
    duel, services = await Duel.begin(server), bot_in_process.services
    (session,) = services.tables
    before = len(session.table.events)
    rebuild, go_on = await hold_rebuild(services.store.database)
    call = await duel.move()
    assert await call.seconds() is not None
    assert len(session.table.events) == before
    go_on.set()
    await rebuild
    await reply_to(call)
    assert len((await services.store.matches.get(session.table.id)).events) == before + 1


async def test_a_disk_with_no_room_puts_it_off_and_says_so(
    world, database_path, monkeypatch, caplog
):
    await world.beat(world.anne, world.ben)
    with monkeypatch.context() as patch:
        full = shutil.disk_usage(database_path)._replace(free=1000)
        patch.setattr(shutil, "disk_usage", lambda _: full)
        await forget(world, world.anne)
    assert "MB of free disk space" in caplog.text
    assert await world.store.note(scrubber.MARK) is not None
    await world.wait(10)
    assert await world.store.note(scrubber.MARK) is None


async def test_an_erased_server(store, database_path):
    await store.servers.change(GUILD, hints=True)
    await enrol(store, ANNE)
    await store.servers.erase(GUILD)
    assert not on_disk(database_path, ANNE)
    assert not on_disk(database_path, GUILD)


async def test_a_backup_or_a_kill_only_puts_it_off(world, database_path, tmp_path):
    anne = world.anne.id
    await enrol(world.store, anne)
    killed = tmp_path / "killed.db"
    with closing(sqlite3.connect(database_path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM members").fetchall()
        await forget(world, world.anne)
        for suffix in ("", "-wal"):
            shutil.copy(f"{database_path}{suffix}", f"{killed}{suffix}")
    await world.wait(10)
    assert not on_disk(database_path, anne)

    assert on_disk(killed, anne)
    async with Store(f"sqlite:///{killed}") as restarted:
        await restarted.database.open(Shards())
        assert not on_disk(killed, anne)
