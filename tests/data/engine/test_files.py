"""Who may read the database's files, and how long an upgrade's copy lasts."""

import os
import stat
import subprocess
import sys
import time

import pytest

from data import migrations
from data.engine import transfer
from data.records import DAY, Shards
from data.store import Store
from tests.support.history import fill
from tests.support.process import ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")}


@posix
async def test_a_new_database_and_its_folders(tmp_path):
    async with Store(f"sqlite:///{tmp_path}/one/two/bot.db") as store:
        await store.database.open(Shards())
        made = dict.fromkeys(("bot.db", "bot.db-wal", "bot.db-shm", "bot.db.lock"), 0o600)
        assert modes(tmp_path) == made | {"one": 0o700, "two": 0o700}


@posix
async def test_a_start_tightens_what_is_the_bots_and_nothing_else(database_url, tmp_path):
    async with Store(database_url) as old, Store(database_url) as new:
        await old.database.write(lambda connection: connection.run_sync(migrations.upgrade, "3"))
        for name in ("bot.db.lock", "bot.db.before-upgrade-2", "main.py"):
            (tmp_path / name).touch()
        for path in tmp_path.iterdir():
            path.chmod(0o644)
        await new.database.open(Shards())
        ends = ("", "-wal", "-shm", ".lock", ".before-upgrade-2", ".before-upgrade-3")
        assert modes(tmp_path) == {f"bot.db{end}": 0o600 for end in ends} | {"main.py": 0o644}


@posix
@pytest.mark.both_databases
async def test_a_backup_from_its_first_byte(database_url, tmp_path):
    folder, meanwhile = tmp_path / "backups", set()
    folder.mkdir()
    (folder / "copy.db").touch()
    (folder / "copy.db.partial").write_text("from a backup that was killed")

    def watch(done, total):
        meanwhile.update(mode for name, mode in modes(folder).items() if name != "copy.db")

    async with Store(database_url) as store:
        await store.database.open(Shards())
        await fill(store, 1, (2, 3), range(1000, 1200))
        await transfer.backup(store.database, folder / "copy.db", watch)
    assert (meanwhile, modes(folder)) == ({0o600}, {"copy.db": 0o600})


@posix
def test_an_export_that_is_sent_to_a_file(migrated_url, tmp_path):
    with (tmp_path / "out.jsonl").open("w") as file:
        subprocess.run(
            [sys.executable, "-m", "bot", "export"],
            stdout=file,
            cwd=tmp_path,
            env={"DATABASE_URL": migrated_url, "PYTHONPATH": str(ROOT)},
            check=True,
        )
    assert modes(tmp_path)["out.jsonl"] == 0o600


async def test_a_start_deletes_week_old_copies_and_none_of_the_hosts(database_url, tmp_path):
    ours = ["bot.db.before-upgrade-2", "bot.db.before-upgrade-3.partial"]
    theirs = ["bot.db.before-upgrade-2.keep", "other.db.before-upgrade-2", "copy.db"]
    for name in ours + theirs:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - 7 * DAY / 1000,) * 2)
    async with Store(database_url) as store:
        await store.database.open(Shards())
    assert [name for name in ours + theirs if (tmp_path / name).exists()] == theirs


async def test_a_running_bot_deletes_a_copy_as_it_turns_a_week_old(world, database_path):
    copy = database_path.with_name("bot.db.before-upgrade-3")
    copy.touch()
    made = int(time.time())
    os.utime(copy, (made, made))
    ahead = made + 6 * DAY / 1000 - world.now / 1000
    await world.restart(lambda: world.env.backend.advance_clock(ahead))
    await world.wait(DAY / 1000 - 60)
    assert copy.exists()
    await world.wait(61)
    assert not copy.exists()
