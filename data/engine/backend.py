"""What differs between SQLite and PostgreSQL, besides the SQL that SQLAlchemy writes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data.records import Shards
from data.signals import Signal

BUSY_SECONDS = 1.5  # so that a player hears of a locked database within Discord's 3 s


class Backend:
    """The defaults suit a database that only one process uses."""

    name: str  # for messages, so without a password
    path: Path | None = None  # of its file, where that is the bot's to look after
    outages: tuple[type[Exception], ...] = (OSError,)  # beside those that SQLAlchemy wraps

    @cached_property
    def on_claim_lost(self) -> Signal[[], None]:
        """Another process has taken this one's shards."""
        return Signal()

    @cached_property
    def on_forget(self) -> Signal[[int], None]:
        """Another process has forgotten the member with this id."""
        return Signal()

    @cached_property
    def on_reconnected(self) -> Signal[[], None]:
        """`on_forget` works again, and has missed whatever happened in between."""
        return Signal()

    def engine(self, *, writer: bool) -> AsyncEngine:
        raise NotImplementedError

    async def inspect(self, *, to_write: bool, thorough: bool) -> bool:
        """Whether the database exists. Raise `Unusable` if it cannot serve. Change nothing."""
        raise NotImplementedError

    async def claim(self, shards: Shards) -> None:
        """Raise `Unusable` if another process plays on any of these shards."""
        raise NotImplementedError

    async def release(self) -> None:
        raise NotImplementedError

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Keep the other processes out while this one does something that is needed once."""
        yield

    async def before_migration(self, revision: str) -> None:
        return

    def keep_private(self) -> None:
        """Keep the machine's other users out of the files that are there already."""
        return

    def expire_copies(self, now: int) -> int | None:
        """Delete old copies from before upgrades. Return when the next is due, in epoch ms."""
        return None

    async def spread_forget(self, connection: AsyncConnection, user_id: int) -> None:
        """Have the other processes clear a member from their live tables, once this commits."""
        return
