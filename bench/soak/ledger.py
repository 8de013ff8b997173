"""What the bot has stored, which is the truth that its messages are held to."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from bot.tables.rows import read_table
from bot.tables.table import Table
from data.records import Shards
from data.schema import all_hands, entrants, matches, seats, tournaments
from data.store import Store

FRESH_SECONDS = 0.1  # for which all members share one look


class OpenTable(NamedTuple):
    id: int
    channel_id: int
    tournament_id: int | None
    bout: int | None


class Cup(NamedTuple):
    """A tournament."""

    id: int
    channel_id: int
    stage: str
    starts_at: int | None
    message_id: int | None
    entrants: list[int]


class Round(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    turns: int
    roll_off: int
    ended_at: int | None
    week: int | None  # of a game night
    day: int | None


class Look(NamedTuple):
    """The state of play."""

    tables: list[OpenTable]
    cups: dict[int, Cup]  # by channel, the ended too
    rounds: dict[int, Round]  # the open ones, by channel


class Ledger:
    """Reads the store beside the running bot."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._reading = asyncio.Lock()
        self._look, self._looked_at = Look([], {}, {}), 0.0

    @asynccontextmanager
    async def closed(self) -> AsyncIterator[None]:
        """Let go of the database, so that it is the bot that recovers it after a kill."""
        async with self._reading:
            await self.store.database.close()
            yield

    async def look(self) -> Look:
        async with self._reading:
            if time.monotonic() - self._looked_at > FRESH_SECONDS:
                query = select(*(matches.c[name] for name in OpenTable._fields))
                rows = await self.store.database.rows(query.where(matches.c.ending.is_(None)))
                self._look = Look(
                    [OpenTable(*row) for row in rows],
                    {cup.channel_id: cup for cup in await self._cups()},
                    {each.channel_id: each for each in await self.rounds() if not each.ended_at},
                )
                self._looked_at = time.monotonic()
            return self._look

    async def table(self, id: int) -> Table | None:
        return next(iter(await self._tables(matches.c.id == id)), None)

    async def entries(self, round_id: int) -> list[Table]:
        return await self._tables(matches.c.group_id == round_id)

    async def tables_of(self, user_id: int) -> list[Table]:
        seated = select(seats.c.match_id).where(seats.c.user_id == user_id)
        return await self._tables(matches.c.id.in_(seated))

    async def waiting(self) -> list[Table]:
        """The slow matches and offers that are open."""
        found = await self._tables(matches.c.due_at.is_not(None))
        return [table for table in found if not table.ending]

    async def resting(self) -> int:
        async with self._reading:
            return int(
                await self.store.database.scalar(select(func.count()).where(matches.c.resting))
            )

    async def at_sea(self, guild_id: int, before: int) -> list[Table]:
        """The voyages of earlier days that have not ended."""
        m = matches.c
        return await self._tables((m.guild_id == guild_id) & (m.day < before) & m.ending.is_(None))

    async def days_sailed(self, guild_id: int) -> set[int]:
        """On which a voyage was played out, though it may have been voided since."""
        m = matches.c
        query = select(m.day).where(m.guild_id == guild_id, m.ending.in_(("won", "void")))
        async with self._reading:
            return {day for (day,) in await self.store.database.rows(query.distinct()) if day}

    async def rounds(self) -> list[Round]:
        query = select(*(all_hands.c[name] for name in Round._fields))
        return [Round(*row) for row in await self.store.database.rows(query)]

    async def ended(self) -> list[Table]:
        return [read_table(stored) async for stored in self.store.matches.ended()]

    async def unretired(self) -> list[str]:
        """Names all that began, and that the bot should be done with and is not."""
        store, shards = self.store, Shards()
        return [
            *[
                f"match {table.row.id}"
                async for table in store.matches.unretired(shards)
                if table.events and not table.row.due_at
            ],
            *[f"tournament {cup.row.id}" for cup in await store.tournaments.unretired(shards)],
            *[f"round {row.id}" for row in await store.all_hands.unretired(shards)],
        ]

    async def _cups(self) -> list[Cup]:
        database, signed_up = self.store.database, defaultdict(list)
        rows = await database.rows(select(*(tournaments.c[name] for name in Cup._fields[:-1])))
        for id, user in await database.rows(select(entrants.c.tournament_id, entrants.c.user_id)):
            signed_up[id].append(user)
        return [Cup._make((*row, signed_up[row.id])) for row in rows]

    async def _tables(self, where: ColumnElement[bool]) -> list[Table]:
        async with self._reading:
            ids = await self.store.database.rows(select(matches.c.id).where(where))
            found = [await self.store.matches.get(id) for (id,) in ids]
        return [read_table(stored) for stored in found if stored]
