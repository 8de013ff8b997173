"""Rounds for all hands. Their entries are matches like any other, which name their round."""

from sqlalchemy import exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import Database, upsert
from data.queries.matches import ROW
from data.queries.members import name_of
from data.queries.results import add_outcome
from data.records import ContestRow, EntryRow, Figures, MatchRow, Outcome, Player, Shards
from data.schema import all_hands, matches, results, seats, servers

WON = "won"  # the ending of an entry that was played out
ROUNDS = select(*(all_hands.c[name] for name in ContestRow._fields))


class ContestQueries:
    def __init__(self, database: Database) -> None:
        self._db = database

    async def save(self, row: ContestRow, winner: EntryRow | None = None) -> None:
        """Store a round, and in the same transaction the win that it ends with."""

        async def work(connection: AsyncConnection) -> None:
            await upsert(connection, servers, [{"guild_id": row.guild_id}])
            await upsert(connection, all_hands, [row._asdict()])
            if winner and (user_id := winner.player.id):
                standing = ROW.where(matches.c.id == winner.match_id, matches.c.ending == WON)
                if found := (await connection.execute(standing)).first():
                    entry = MatchRow(*found[:-1])._replace(ended_at=row.ended_at)
                    # Alone in its lineup, so that the daily cap is the winner's own.
                    win = Outcome({user_id: Figures(1, 1)}, (user_id,), periods.ALL_HANDS)
                    await add_outcome(connection, entry, win)

        await self._db.write(work)

    async def retire(self, id: int) -> None:
        await self._db.execute(update(all_hands).where(all_hands.c.id == id).values(retired=True))

    async def get(self, id: int) -> ContestRow | None:
        rows = await self._db.rows(ROUNDS.where(all_hands.c.id == id))
        return ContestRow(*rows[0]) if rows else None

    async def is_past_cap(self, id: int) -> bool:
        """Whether a round's win is one too many for its winner's day."""
        its_win = results.c.match_id.in_(select(matches.c.id).where(matches.c.group_id == id))
        return bool(await self._db.scalar(select(exists().where(its_win, ~results.c.counted))))

    async def unretired(self, shards: Shards) -> list[ContestRow]:
        """Live rounds, and finished ones whose end may not have been shown."""
        rows = map(ContestRow._make, await self._db.rows(ROUNDS.where(~all_hands.c.retired)))
        return [row for row in rows if shards.own(row.guild_id)]

    async def entries(self, row: ContestRow) -> list[EntryRow]:
        """Oldest first, without those of members who have been forgotten."""
        m, user_id = matches.c, seats.c.user_id
        query = select(
            m.id,
            user_id,
            name_of(row.guild_id, user_id),
            func.coalesce(m.roll_off, 0),
            m.ending,
            m.score,
        )
        query = query.join(seats).where(m.group_id == row.id, user_id.is_not(None)).order_by(m.id)
        return [
            EntryRow(id, Player(user, name), roll_off, not ending, score if ending == WON else None)
            for id, user, name, roll_off, ending, score in await self._db.rows(query)
        ]
