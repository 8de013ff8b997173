"""Tournaments and their entrants. The bracket is not stored: it follows from the matches."""

from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.engine.database import Database, upsert
from data.queries import posts
from data.queries.matches import SIGNED_UP
from data.queries.members import check_remembered, name_of, store_names
from data.records import BoutRow, Player, PostRow, Shards, StoredTournament, TournamentRow
from data.schema import entrants, events, matches, servers, tournaments

BRACKET, CALL, LAST_WORD = "bracket", "call", "last_word"  # kinds of post
TOURNAMENTS = select(*(tournaments.c[name] for name in TournamentRow._fields))
NAMED = SIGNED_UP.union_all(
    select(tournaments.c.organiser_id).where(tournaments.c.id == bindparam("id"))
)


async def outdate_tournament(connection: AsyncConnection, id: int) -> list[PostRow]:
    """Have a finished tournament's bracket and its champion's message drawn again."""
    finished = TOURNAMENTS.where(tournaments.c.id == id, tournaments.c.stage == "finished")
    if not (row := (await connection.execute(finished)).first()):
        return []
    due = await posts.redraw(connection, BRACKET, row)
    return due + await posts.outdate_about(connection, LAST_WORD, id)


class TournamentQueries:
    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self._db = database
        self._posts = owed

    async def save(
        self,
        row: TournamentRow,
        players: Sequence[Player],
        due: Sequence[PostRow],
        *,
        call_changed: bool,
        staying: Collection[int],
    ) -> None:
        """Store a tournament, with the posts that it makes due.

        `staying` are the members whom it named before as well.
        """

        async def work(connection: AsyncConnection) -> list[PostRow]:
            await check_remembered(connection, staying, NAMED, id=row.id)
            await upsert(connection, servers, [{"guild_id": row.guild_id}])
            await upsert(connection, tournaments, [row._asdict()])
            await connection.execute(delete(entrants).where(entrants.c.tournament_id == row.id))
            slots = [
                {"tournament_id": row.id, "slot": slot, "user_id": player.id}
                for slot, player in enumerate(players)
            ]
            await upsert(connection, entrants, slots)
            await store_names(connection, row.guild_id, players)
            changed = await posts.outdate_about(connection, CALL, row.id) if call_changed else []
            return changed + [new for post in due for new in await posts.claim(connection, post)]

        await self._posts.commit(work)

    async def retire(self, tournament_id: int) -> None:
        done = update(tournaments).where(tournaments.c.id == tournament_id).values(retired=True)
        await self._db.execute(done)

    async def named(self, id: int) -> set[int]:
        """The ids of a tournament's organiser and entrants."""
        return {user_id for (user_id,) in await self._db.rows(NAMED, id=id) if user_id}

    async def get(self, id: int) -> StoredTournament | None:
        rows = await self._db.rows(TOURNAMENTS.where(tournaments.c.id == id))
        return await self._complete(TournamentRow(*rows[0])) if rows else None

    async def unretired(self, shards: Shards) -> list[StoredTournament]:
        """Live tournaments, and finished ones whose end may not have been shown."""
        rows = await self._db.rows(TOURNAMENTS.where(~tournaments.c.retired))
        return [await self._complete(TournamentRow(*r)) for r in rows if shards.own(r.guild_id)]

    async def bouts(self, tournament_id: int) -> list[BoutRow]:
        """Every match of a tournament, oldest first."""
        m, e = matches.c, events.c
        rolled = exists().where(e.match_id == m.id, e.kind == "roll")
        query = select(m.bout, m.channel_id, m.ending, m.winner, rolled)
        query = query.where(matches.c.tournament_id == tournament_id).order_by(matches.c.id)
        return [BoutRow(*row) for row in await self._db.rows(query)]

    async def ended_since(self, since: int) -> list[int]:
        """The ids of the tournament matches that have ended since a time."""
        m = matches.c
        query = select(m.id).where(m.tournament_id.is_not(None), m.ended_at >= since)
        return [id for (id,) in await self._db.rows(query)]

    async def thread_of(self, match_id: int) -> int | None:
        """The thread that was made for a match. None if it was played where its bracket is."""
        m, t = matches.c, tournaments.c
        query = select(m.channel_id).join(tournaments, t.id == m.tournament_id)
        thread_id: int | None = await self._db.scalar(
            query.where(m.id == match_id, m.channel_id != t.channel_id)
        )
        return thread_id

    async def last_id(self) -> int:
        return await self._db.scalar(select(func.max(tournaments.c.id))) or 0

    async def _complete(self, row: TournamentRow) -> StoredTournament:
        query = select(entrants.c.user_id, name_of(row.guild_id, entrants.c.user_id))
        query = query.where(entrants.c.tournament_id == row.id).order_by(entrants.c.slot)
        players = [Player(*entrant) for entrant in await self._db.rows(query)]
        return StoredTournament(row, players, await self.bouts(row.id))
