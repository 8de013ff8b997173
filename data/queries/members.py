"""Names, and a member's say over what is stored about them."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Executable, bindparam, delete, func, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, upsert
from data.errors import Forgotten
from data.records import Player
from data.schema import members, no_challenges

REFUSING = select(no_challenges).where(
    no_challenges.c.user_id.in_(bindparam("ids", expanding=True))
)
LOCK = text("SELECT pg_advisory_xact_lock(:id)")
SHARE = text("SELECT pg_advisory_xact_lock_shared(id) FROM unnest(CAST(:ids AS bigint[])) id")


def name_of(guild_id: Any, user_id: Any) -> ColumnElement[str]:
    name = select(members.c.name).where(
        members.c.guild_id == guild_id, members.c.user_id == user_id
    )
    return func.coalesce(name.scalar_subquery(), "")


def is_visible(guild_id: Any, user_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Whether a member has not been taken off the server's leaderboards."""
    hidden = select(members.c.user_id).where(members.c.guild_id == guild_id, members.c.hidden)
    return user_id.not_in(hidden)


async def store_names(
    connection: AsyncConnection, guild_id: int, players: Sequence[Player]
) -> None:
    names = [
        {"guild_id": guild_id, "user_id": player.id, "name": player.name}
        for player in players
        if player.id and player.ready and player.name
    ]
    await upsert(connection, members, names)


async def lock_member(connection: AsyncConnection, user_id: int) -> None:
    """Keep this transaction apart from any that `check_remembered` lets name the member."""
    if connection.dialect.name == "postgresql":
        await connection.execute(LOCK, {"id": user_id})


async def check_remembered(
    connection: AsyncConnection, user_ids: Iterable[int | None], source: Executable, **values: int
) -> None:
    """Raise `Forgotten` unless ids that are held in memory are still in the rows they came from.

    Forgetting blanks those rows, so they tell a process that never heard of it, however late.
    """
    if ids := set(filter(None, user_ids)):
        if connection.dialect.name == "postgresql":
            await connection.execute(SHARE, {"ids": sorted(ids)})
        if not ids.issubset(await connection.scalars(source, values)):
            raise Forgotten("a member has been forgotten meanwhile")


class Members:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def name(self, guild_id: int, user_id: int) -> str:
        """Empty for a member who has never played here."""
        name: str = await self._db.scalar(select(name_of(guild_id, user_id)))
        return name

    async def rename(self, guild_id: int, user_id: int, name: str) -> None:
        """Bring a stored name up to date. Nothing is stored of someone who has never played."""
        if await self.name(guild_id, user_id) not in ("", name):
            theirs = (members.c.guild_id == guild_id) & (members.c.user_id == user_id)
            await self._db.execute(update(members).where(theirs).values(name=name))

    async def hidden(self, guild_id: int) -> list[Player]:
        query = select(members.c.user_id, func.coalesce(members.c.name, ""))
        query = query.where(members.c.guild_id == guild_id, members.c.hidden)
        by_name = query.order_by(func.lower(members.c.name).nulls_last(), members.c.user_id)
        return [Player(*row) for row in await self._db.rows(by_name)]

    async def refusing(self, user_ids: Sequence[int]) -> list[int]:
        return [user_id for (user_id,) in await self._db.rows(REFUSING, ids=user_ids)]

    async def refuse_challenges(self, user_id: int, refuse: bool) -> None:
        if refuse:
            await self._db.upsert(no_challenges, user_id=user_id)
        else:
            await self._db.execute(delete(no_challenges).where(no_challenges.c.user_id == user_id))
