"""Those whom the bot has given a champion's role, as Discord does not list a role's holders."""

from typing import Any, NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, insert_missing
from data.errors import Forgotten
from data.queries.members import check_remembered
from data.schema import role_holders, season_scores, servers

_h = role_holders.c


class Holder(NamedTuple):
    guild_id: int
    user_id: int
    role_id: int
    given: bool = False  # otherwise it may have been, by a request that went unanswered
    forgotten_at: int | None = None


async def mark_forgotten(connection: AsyncConnection, user_id: int, now: int) -> None:
    """The id has to stay until the role is taken back."""
    theirs = update(role_holders).where(_h.user_id == user_id, _h.forgotten_at.is_(None))
    await connection.execute(theirs.values(forgotten_at=now))


class RoleHolders:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def in_server(self, guild_id: int) -> list[Holder]:
        query = select(*(_h[name] for name in Holder._fields)).where(_h.guild_id == guild_id)
        return list(map(Holder._make, await self._db.rows(query)))

    async def servers(self) -> list[int]:
        """Those that have a champion's role, or a holder of an earlier one."""
        chosen = select(servers.c.guild_id).where(servers.c.champion_role.is_not(None))
        return [id for (id,) in await self._db.rows(chosen.union(select(_h.guild_id)))]

    async def with_forgotten(self) -> list[int]:
        """The servers in which a holder has been forgotten."""
        query = select(_h.guild_id).where(_h.forgotten_at.is_not(None)).distinct()
        return [id for (id,) in await self._db.rows(query)]

    async def add(self, holder: Holder) -> bool:
        """Return False, and store nothing, if the champion has been forgotten meanwhile."""
        s = season_scores.c
        crowned = select(s.user_id).where(s.guild_id == holder.guild_id, s.champion)

        async def work(connection: AsyncConnection) -> None:
            await check_remembered(connection, [holder.user_id], crowned)
            await insert_missing(connection, role_holders, holder._asdict())

        try:
            await self._db.write(work)
        except Forgotten:
            return False
        return True

    async def mark_given(self, holder: Holder) -> None:
        """It does nothing to one who was never added."""
        await self._db.execute(update(role_holders).where(*_row_of(holder)).values(given=True))

    async def drop(self, holder: Holder) -> None:
        async def work(connection: AsyncConnection) -> bool:
            dropped = delete(role_holders).where(*_row_of(holder)).returning(_h.forgotten_at)
            if forgotten := bool(await connection.scalar(dropped)):
                await self._db.scrubber.mark(connection)
            return forgotten

        if await self._db.write(work):
            await self._db.scrubber.scrub()


def _row_of(holder: Holder) -> tuple[Any, ...]:
    return (
        _h.guild_id == holder.guild_id,
        _h.user_id == holder.user_id,
        _h.role_id == holder.role_id,
    )
