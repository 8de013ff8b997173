"""What differs between SQLite and PostgreSQL, besides the SQL that SQLAlchemy writes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncEngine

BUSY_SECONDS = 1.5  # so that a player hears of a locked database within Discord's 3 s


@dataclass(frozen=True)
class Shards:
    """The servers that one process plays in. With no count, it is all of them."""

    count: int | None = None
    ids: tuple[int, ...] | None = None

    def own(self, guild_id: int) -> bool:
        return not self.count or self.ids is None or (guild_id >> 22) % self.count in self.ids


class Backend:
    """The defaults suit a database that only one process uses."""

    name: str  # for messages, so without a password
    outages: tuple[type[Exception], ...] = (OSError,)  # beside those that SQLAlchemy wraps
    on_claim_lost: Callable[[], None] | None = None
    on_forget: Callable[[int], None] | None = None

    def engine(self, *, writer: bool) -> AsyncEngine:
        raise NotImplementedError

    async def inspect(self, *, create: bool, thorough: bool) -> None:
        """Raise `Unusable` unless the database can be reached and read."""
        raise NotImplementedError

    async def claim(self, shards: Shards) -> None:
        """Raise `Unusable` if another process plays on any of these shards."""
        raise NotImplementedError

    async def release(self) -> None:
        raise NotImplementedError

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        """Keep the other processes out while this one does a chore that is needed once."""
        yield

    async def before_migration(self, revision: str) -> None:
        return

    async def spread_forget(self, user_id: int) -> None:
        """Have the other processes clear a member from their live tables."""
        return
