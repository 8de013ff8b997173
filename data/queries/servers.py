"""Each server's settings, and the end of its data."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import delete, select, update

from data.engine.database import Database
from data.records import NO_SERVER, Server
from data.schema import all_hands, matches, members, servers, tallies, tournaments, voyages

KEEP_DAYS = 30  # how long a server's data outlasts the bot's removal from it

SETTINGS = select(*(servers.c[field.name] for field in fields(Server)))
POST = ("daily_channel", "post_day", "post_claimed_at", "post_id", "reposted")


class Servers:
    """Settings are kept in memory, so that a press needs no read."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._settings: dict[int, Server] = {}

    async def load(self, mend: Callable[[Server], Server] = lambda server: server) -> None:
        """Read every server's settings, each through `mend`."""
        for row in await self._db.rows(SETTINGS):
            lists = {name: tuple(getattr(row, name) or ()) for name in ("channels", "short_days")}
            self._settings[row.guild_id] = mend(Server(**row._asdict() | lists))

    def __iter__(self) -> Iterator[Server]:
        return iter(list(self._settings.values()))

    def __contains__(self, guild_id: int) -> bool:
        return guild_id in self._settings

    def add(self, guild_id: int) -> None:
        """Its row has been stored."""
        self._settings[guild_id] = self[guild_id]

    def __getitem__(self, guild_id: int) -> Server:
        return self._settings.get(guild_id) or Server(guild_id)

    async def change(self, guild_id: int, **changes: Any) -> None:
        await self._db.upsert(servers, guild_id=guild_id, **changes)
        self._settings[guild_id] = replace(self[guild_id], **changes)

    async def move_daily_post(self, guild_id: int, channel_id: int | None, today: int) -> None:
        unclaimed = {"post_day": None, "post_claimed_at": None, "post_id": None}
        await self.change(guild_id, daily_channel=channel_id, daily_since=today, **unclaimed)

    async def swap(self, seen: Server, **changes: Any) -> bool:
        """Change the state of a daily post, unless its channel or claim is no longer as seen."""
        here = servers.c.guild_id == seen.guild_id
        as_seen = (
            servers.c.daily_channel == seen.daily_channel,
            servers.c.post_claimed_at == seen.post_claimed_at,
        )
        swapped = await self._db.execute(update(servers).where(here, *as_seen).values(**changes))
        if not swapped:
            rows = await self._db.rows(select(*(servers.c[name] for name in POST)).where(here))
            changes = rows[0]._asdict() if rows else {}
        if seen.guild_id in self:
            self._settings[seen.guild_id] = replace(self[seen.guild_id], **changes)
        return bool(swapped)

    async def removals(self) -> dict[int, int | None]:
        """When the bot was removed from each server that has data, or None if it is still in."""
        query = select(servers.c.guild_id, servers.c.removed_at)
        return dict(map(tuple, await self._db.rows(query.where(servers.c.guild_id != NO_SERVER))))

    async def mark_removed(self, guild_id: int, when: int | None) -> None:
        mark = update(servers).where(servers.c.guild_id == guild_id).values(removed_at=when)
        await self._db.execute(mark)

    async def erase(self, guild_id: int) -> None:
        for table in (matches, tallies, voyages, tournaments, all_hands, members):
            await self._db.drain(table, table.c.guild_id == guild_id)
        # Last, so that an erasure which is cut short is taken up again.
        await self._db.execute(delete(servers).where(servers.c.guild_id == guild_id))
        self._settings.pop(guild_id, None)
        await self._db.backend.scrub()
