"""Alembic, driven from code: a host never has to run a migration by hand."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from data.errors import Unusable


def config(connection: Connection | None = None) -> Config:
    settings = Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return settings


@cache
def known() -> tuple[str, ...]:
    """Every revision, newest first."""
    return tuple(each.revision for each in ScriptDirectory.from_config(config()).walk_revisions())


def head() -> str:
    return known()[0]


def revision(connection: Connection, name: str) -> str | None:
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and set(inspect(connection).get_table_names()) - {"alembic_version"}:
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


def upgrade(connection: Connection, to: str = "head") -> None:
    if connection.dialect.name == "sqlite":
        # Python's driver opens no transaction for DDL, and a kill must not leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config(connection), to)
