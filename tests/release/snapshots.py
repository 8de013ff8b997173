"""Saves and restores the moment at which a bot stopped: its database, and its Discord server."""

import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import discord
from simcord.backend.models import Message
from simcord.http.routes import messages as message_routes
from sqlalchemy import JSON, Boolean, MetaData, make_url
from sqlalchemy.ext.asyncio import create_async_engine

from data import migrations

REVISION = "3"
FOLDER = Path(__file__).parent / "fixtures" / f"revision_{REVISION}"

FOUNDED = datetime(2026, 1, 1, 1, tzinfo=UTC)
NONCE_LIFE = timedelta(minutes=2)
DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}
MESSAGE_FIELDS = (
    "id",
    "channel_id",
    "author_id",
    "type",
    "flags",
    "timestamp",
    "content",
    "components",
    "attachments",
    "interaction_metadata",
    "webhook_id",
    "mention_user_ids",
    "ping_user_ids",
)


async def wait_until(world, moment):
    await world.wait((moment - world.env.now()).total_seconds())


async def found_server(world):
    """Move a world to a new server, whose ids are the same each time."""
    # SimCord counts ids from its clock, so they then do not depend on what the bot did at start.
    await wait_until(world, FOUNDED)
    world.guild = world.env.create_guild("Harbour")
    await world.env.settle()  # with no channel yet, so that it gets no welcome
    world.channel = world.guild.create_text_channel("games")
    role = world.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
    world.members = []
    world.anne, world.ben, world.cleo, world.dev, world.emre = map(
        world.member, ("Anne", "Ben", "Cleo", "Dev", "Emre")
    )
    world.admin = world.member("Admin", roles=[role])
    await world.env.settle()


@contextmanager
def honouring_nonces():
    """Have SimCord drop a post that repeats a recent nonce, as Discord does.

    Yields the id of the message that was posted with each nonce.
    """
    nonces, post = {}, message_routes.bot_message

    def post_unless_repeated(request, channel_id):
        backend, body = request.backend, request.body()
        earlier = backend.messages[channel_id].get(nonces.get(body.get("nonce")))
        if earlier and body.get("enforce_nonce"):
            age = backend.clock.now() - discord.utils.snowflake_time(earlier.id)
            if age < NONCE_LIFE:
                return earlier
        message = post(request, channel_id)
        if nonce := body.get("nonce"):
            nonces[nonce] = message.id
        return message

    with patch.object(message_routes, "bot_message", post_unless_repeated):
        yield nonces


def save(name, world, nonces):
    """Write the snapshot of a world that runs on SQLite, with one row or message on each line."""
    threads, backend = world.channel.threads, world.env.backend
    parts = [
        {"time": world.env.now().isoformat(), "ids": _ids(world), "nonces": nonces},
        *({"thread": thread.id, "name": thread.name} for thread in threads),
        *(
            {"message": {key: value for key in MESSAGE_FIELDS if (value := getattr(message, key))}}
            for channel in (world.channel, *threads)
            for message in backend.messages[channel.id].values()
        ),
        *_read_rows(make_url(world.database_url).database),
    ]
    lines = (json.dumps(part, ensure_ascii=False) + "\n" for part in parts)
    (FOLDER / f"{name}.jsonl").write_text("".join(lines), "utf-8")


async def restore(name, world, nonces, database_url):
    """Fill an empty database, and put the world's server and clock as they were.

    The world's bot has yet to be restarted on that database.
    """
    head, *parts = map(json.loads, (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines())
    await create_database(database_url, [part for part in parts if "table" in part])
    await found_server(world)
    assert _ids(world) == head["ids"], "SimCord no longer repeats the release's ids"
    await wait_until(world, datetime.fromisoformat(head["time"]))
    nonces.update(head["nonces"])
    backend = world.env.backend
    for part in parts:
        if "thread" in part:
            backend.create_thread(
                world.channel.id,
                part["name"],
                world.us.id,
                message_id=part["thread"],
                broadcast=False,
            )
        elif "message" in part:
            backend.commit_message(Message(**part["message"]), broadcast=False)


def _ids(world):
    return [each.id for each in (world.us, world.guild, world.channel, *world.members)]


def _read_rows(path):
    """Every row as SQLite holds it, without its NULLs."""
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        (revision,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
        assert revision == REVISION, "this is not the release"
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'alembic_version'"
        for (table,) in database.execute(f"{tables} ORDER BY name").fetchall():
            for row in database.execute(f"SELECT * FROM {table}"):
                yield {"table": table, "row": {k: v for k, v in dict(row).items() if v is not None}}


async def create_database(database_url, rows):
    url = make_url(database_url)
    engine = create_async_engine(url.set(drivername=DRIVERS[url.drivername]))
    async with engine.begin() as connection:
        await connection.run_sync(migrations.upgrade, REVISION)
        await connection.run_sync(_insert, rows)
    await engine.dispose()


def _insert(connection, rows):
    schema = MetaData()
    schema.reflect(connection)  # as the bot's own tables are those of its newest revision
    for table in schema.sorted_tables:
        for row in (each["row"] for each in rows if each["table"] == table.name):
            values = {name: _decoded(table.c[name], value) for name, value in row.items()}
            connection.execute(table.insert(), values)


def _decoded(column, value):
    if isinstance(column.type, JSON):
        return json.loads(value)
    return bool(value) if isinstance(column.type, Boolean) else value
