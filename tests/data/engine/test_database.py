"""The database: writes, migrations, damage and the move to PostgreSQL."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Integer, cast, column, func, literal, select, table, text

from data import migrations
from data.engine import transfer
from data.errors import FaultyQuery, StoreError, Unusable
from data.records import Shards
from data.schema import metadata, notes, recounts, spent_tries
from data.store import Store
from tests.support.world import refused


async def contents(database):
    return {
        t.name: sorted(map(repr, await database.rows(t.select()))) for t in metadata.sorted_tables
    }


@pytest.fixture
async def store(database_url):
    async with Store(database_url) as store:
        await store.database.open(Shards())
        yield store


@pytest.mark.both_databases
async def test_the_migrations_give_the_schema(store):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    async with store.database.read() as connection:
        assert await connection.run_sync(differences) == []


@pytest.mark.both_databases
async def test_one_bad_write_does_not_fail_its_neighbours(store):
    writes = [store.database.execute(notes.insert().values(key=key, value="v")) for key in "abac"]
    results = await asyncio.gather(*writes, return_exceptions=True)
    assert [isinstance(result, FaultyQuery) for result in results] == [False, False, True, False]
    assert [await store.note(key) for key in "abc"] == ["v"] * 3


FAULTY = {
    "syntax": text("SELECT FROM WHERE"),
    "table": select(column("key")).select_from(table("nowhere")),
    "column": select(column("nothing")).select_from(notes),
    "function": select(func.nothing()),
    "value left out": text("SELECT :missing"),
    "value of no SQL type": select(cast(literal(object(), Integer), Integer)),
}


@pytest.mark.both_databases
async def test_a_faulty_query_is_no_outage_and_fails_nothing_else(store):
    for name, query in FAULTY.items():
        results = await asyncio.gather(
            store.database.rows(query),
            store.database.execute(query),
            store.set_note(name, "stored"),
            return_exceptions=True,
        )
        assert [type(result) for result in results] == [FaultyQuery, FaultyQuery, type(None)], name
        assert await store.note(name) == "stored"


@pytest.mark.both_databases
async def test_a_member_and_the_host_hear_of_a_faulty_query_as_a_bug(world, caplog):
    await world.store.database.execute(text("ALTER TABLE tallies RENAME TO away"))
    assert refused(await world.slash(world.anne, "leaderboard"), "went wrong on my side")
    assert world.bot.services.metrics.errors == {"bug": 1, "database": 0, "discord": 0}
    assert "tallies" in caplog.text
    caplog.clear()


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_query_that_the_driver_refuses_is_no_outage(store):
    with pytest.raises(FaultyQuery, match="32767"):
        await store.database.rows(select(notes).where(notes.c.key.in_(["k"] * 32_768)))


async def test_a_locked_or_full_file_is_an_outage(store, database_path):
    with closing(sqlite3.connect(database_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            await store.set_note("key", "value")
    await store.database.write(lambda db: db.exec_driver_sql("PRAGMA max_page_count=1"))
    with pytest.raises(StoreError, match="full"):
        await store.set_note("key", "value" * 10_000)


@pytest.mark.both_databases
async def test_the_database_refuses_a_second_write_of_one_move(world):
    await world.duel()
    event = {
        "match_id": next(iter(world.tables)).table.id,
        "seq": 0,
        "kind": "begin",
        "seat": 1,
    }
    with pytest.raises(FaultyQuery):
        await world.store.database.write(None, [event])


async def test_an_old_database_is_backed_up_and_then_upgraded_whole(database_url, database_path):
    async with Store(database_url) as old:
        await old.database.write(lambda connection: connection.run_sync(migrations.upgrade, "1"))
    with closing(sqlite3.connect(database_path)) as raw, raw:
        raw.execute(
            "INSERT INTO matches (id, kind, guild_id, channel_id, level, language, seed, "
            "opened_at) VALUES (7, 'open', 1, 2, 'mate', 'de', '00', 3)"
        )
        raw.execute("INSERT INTO seats VALUES (7, 0, 42, 1)")
    async with Store(database_url) as new:
        await new.database.open(Shards())
        stored = await new.matches.get(7)
    assert (stored.row.level, stored.players[0].id) == ("mate", 42)
    with closing(sqlite3.connect(f"{database_path}.before-upgrade-1")) as copy:
        assert copy.execute("SELECT * FROM alembic_version, seats").fetchall() == [
            ("1", 7, 0, 42, 1)
        ]


@pytest.mark.parametrize("kind", ["text", "truncated", "overwritten", "foreign"])
async def test_a_file_that_is_no_sound_database_of_ours_is_left_alone(
    database_url, database_path, kind
):
    async with Store(database_url) as sound:
        await sound.database.open(Shards())
    content = database_path.read_bytes()
    spoilt = {
        "text": b"not a database" * 99,
        "truncated": content[: len(content) // 2],
        "overwritten": content[:-8192] + b"\xff" * 8192,
    }
    database_path.write_bytes(spoilt.get(kind, b""))
    if kind == "foreign":
        with closing(sqlite3.connect(database_path)) as other:
            other.execute("CREATE TABLE recipes (name)")
    before = database_path.read_bytes()
    async with Store(database_url) as store:
        with pytest.raises(Unusable, match="another program" if kind == "foreign" else "damaged"):
            await store.database.open(Shards())
    assert database_path.read_bytes() == before


@pytest.mark.parametrize(
    "url", ["bot.db", "mysql://host/db", "sqlite://bot.db", "sqlite:///:memory:"]
)
def test_an_unusable_url(url):
    with pytest.raises(Unusable, match="must look like"):
        Store(url)


async def test_everything_moves_to_postgres_and_only_into_an_empty_database(postgres_url, world):
    await world.slash(world.anne, "allhands")
    await world.beat(world.anne, world.ben)
    await world.play_out(await world.slash(world.anne, "daily"))
    await world.slash(world.anne, "tournament")
    await world.setting("admin_channels", world.channel)
    await world.press(world.emre, await world.slash(world.emre, "privacy"), "Refuse challenges")
    live = await world.duel(format="single")
    await world.turns(live, 9)

    source = world.store.database
    await source.upsert(recounts, guild_id=1, user_id=2, ticket=3)
    await source.upsert(spent_tries, guild_id=1, occasion=2, mark=3)
    async with Store(postgres_url) as target:
        await target.database.open(Shards())
        counts = await transfer.copy(source, target.database, lambda done, total: None)
        empty = {name for name, count in counts.items() if not count}
        assert empty <= {"bars", "quick_rollers", "recounts", "role_holders", "spent_tries"}
        assert await contents(target.database) == await contents(source)
        with pytest.raises(Unusable, match="already holds data"):
            await transfer.copy(source, target.database, lambda done, total: None)

    world.database_url = postgres_url
    await world.restart()
    await world.turns(live, 3)
    assert "Matches won: Anne 2, Ben 0" in live
