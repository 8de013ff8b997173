"""A new database and an upgraded one have the same schema."""

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from data import migrations, schema
from data.store import Store


def _condition(index):
    return tuple(str(v) for name, v in index["dialect_options"].items() if "where" in name)


def described(connection):
    found = inspect(connection)
    return {
        table: (
            {
                (each["name"], str(each["type"]), each["nullable"], each["default"])
                for each in found.get_columns(table)
            },
            found.get_pk_constraint(table)["constrained_columns"],
            [(key["referred_table"], key["options"]) for key in found.get_foreign_keys(table)],
            {
                (each["name"], *each["column_names"], _condition(each))
                for each in found.get_indexes(table)
            },
        )
        for table in found.get_table_names()
    }


@pytest.mark.both_databases
async def test_creating_gives_what_the_migrations_give(database_url):
    def both_ways(connection):
        migrations.upgrade(connection)
        migrated = described(connection), migrations.revision(connection, "")
        schema.metadata.drop_all(connection)
        migrations.VERSION.drop(connection)
        return migrated

    async with Store(database_url) as store:
        write = store.database.write
        migrated, revision = await write(lambda connection: connection.run_sync(both_ways))
        await write(lambda connection: connection.run_sync(migrations.create))
        assert await write(lambda connection: connection.run_sync(described)) == migrated
        assert await store.database.check() == revision == migrations.head()


def test_the_files_are_named_for_their_revisions():
    scripts = ScriptDirectory.from_config(migrations.config()).walk_revisions()
    assert migrations.known() == tuple(each.revision for each in scripts)
