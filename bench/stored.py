"""Fills a bot's SQLite file in bulk, while no bot runs on it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection, create_engine

from data.records import Shards
from data.store import Store


@asynccontextmanager
async def filling(folder: Path) -> AsyncIterator[Connection]:
    """One transaction on the database of the bot in a folder, which is made if it is missing."""
    url = f"sqlite:///{folder / 'bot.db'}"
    async with Store(url) as store:
        await store.database.open(Shards())
    engine = create_engine(url)
    with engine.begin() as connection:
        yield connection
    engine.dispose()
