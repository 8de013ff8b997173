"""The servers that have the app's commands and not its bot."""

from collections.abc import Iterator

from sqlalchemy import delete, select, update

from data.engine.database import Database
from data.errors import StoreError
from data.records import DAY
from data.schema import notes, servers

UNUSED_DAYS = 365  # Discord does not say when such a server removes the app, so this stands for it
PREFIX = "commands_only:"


class CommandsOnlyServers:
    """When each was last used, to the day. Nothing else tells one from a server that has left."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._used_at: dict[int, int] = {}

    async def load(self) -> None:
        query = select(notes).where(notes.c.key.startswith(PREFIX, autoescape=True))
        for key, used_at in await self._db.rows(query):
            self._used_at[int(key.removeprefix(PREFIX))] = int(used_at)

    def __contains__(self, guild_id: int) -> bool:
        return guild_id in self._used_at

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._used_at))

    def is_unused(self, guild_id: int, now: int) -> bool:
        return now - self._used_at.get(guild_id, now) >= UNUSED_DAYS * DAY

    def note_use(self, guild_id: int, now: int) -> bool:
        """Note a use in memory. Return whether it is the first for a day, and so needs `save`."""
        due = now - self._used_at.get(guild_id, 0) >= DAY
        if due:
            self._used_at[guild_id] = now
        return due

    async def save(self, guild_id: int, now: int) -> None:
        """Store a use, which also shows that the server has not left."""
        back = update(servers).where(servers.c.guild_id == guild_id).values(removed_at=None)
        try:
            await self._db.upsert(notes, key=f"{PREFIX}{guild_id}", value=str(now))
            await self._db.execute(back)
        except StoreError:
            self._used_at[guild_id] = now - DAY  # so that the next use tries again
            raise

    async def discard(self, guild_id: int) -> None:
        if self._used_at.pop(guild_id, None):
            await self._db.execute(delete(notes).where(notes.c.key == f"{PREFIX}{guild_id}"))
