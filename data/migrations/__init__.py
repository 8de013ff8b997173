"""Creates or upgrades the schema, so that a host never has to run a migration by hand.

Alembic takes 10 MB, and so it is loaded only for an upgrade.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, inspect

from data import schema
from data.errors import Unusable

if TYPE_CHECKING:
    from alembic.config import Config

HERE = Path(__file__).parent
# As Alembic makes it.
VERSION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def config(connection: Connection | None = None) -> "Config":
    from alembic.config import Config

    settings = Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(HERE).replace("%", "%%"))
    return settings


@cache
def known() -> tuple[str, ...]:
    """Every revision, newest first. Each one's file is named `v<revision>_<subject>.py`."""
    revisions = (path.name[1:].partition("_")[0] for path in HERE.glob("versions/v*.py"))
    return tuple(sorted(revisions, key=int, reverse=True))


def head() -> str:
    return known()[0]


def revision(connection: Connection, name: str) -> str | None:
    tables = set(inspect(connection).get_table_names())
    current: str | None = connection.scalar(VERSION.select()) if VERSION.name in tables else None
    if current is None and tables - {VERSION.name}:
        raise Unusable(
            f"The database {name} holds another program's tables, and was left as it is. "
            "Set DATABASE_URL to a database of the bot's own."
        )
    if current is not None and current not in known():
        raise Unusable(
            f"The database {name} is from a newer release (format {current}, and this release "
            f"knows up to {head()}). It was left as it is. Upgrade the bot, or restore a backup."
        )
    return current


def tables(connection: Connection, revision: str) -> list[Table]:
    """The tables of a database that is at a revision, each after those that it refers to."""
    if revision == head():
        return schema.metadata.sorted_tables
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != VERSION.name)
    return found.sorted_tables


def drop(connection: Connection) -> None:
    _begin(connection)
    for table in (*reversed(schema.metadata.sorted_tables), VERSION):
        table.drop(connection, checkfirst=True)


def create(connection: Connection, revision: str | None = None) -> None:
    """Give an empty database the schema of a revision, or the newest."""
    if revision and revision != head():
        upgrade(connection, revision)
        return
    _begin(connection)
    for table in schema.metadata.tables.values():
        for index in table.indexes:
            options = index.dialect_options
            options[connection.dialect.name]["where"] = options["sqlite"]["where"]
    schema.metadata.create_all(connection, checkfirst=False)
    VERSION.create(connection, checkfirst=True)
    connection.execute(VERSION.insert().values(version_num=head()))


def upgrade(connection: Connection, to: str = "head") -> None:
    from alembic import command

    _begin(connection)
    command.upgrade(config(connection), to)


def _begin(connection: Connection) -> None:
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite" and not driver.in_transaction:
        # Python's driver opens no transaction for DDL, and a kill must not leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
