"""Tables and their logs of events."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, exists, func, inspect, null, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import schema
from data.engine.database import Database, upsert
from data.errors import FaultyQuery
from data.queries import posts
from data.queries.members import check_remembered, name_of, store_names
from data.queries.pages import pages
from data.queries.results import add_outcome
from data.queries.servers import Servers
from data.queries.voyages import score_voyage
from data.records import EventRow, MatchRow, Outcome, Player, PostRow, Shards, StoredMatch
from data.schema import entrants, events, matches, seats, voyages

BOARD, SPARE_BOARDS, TURN_PING, WINNER = "board", "spare", "turn_ping", "winner"  # kinds of post
SLOW_PING = "slow_ping"  # another, numbered by the turns that were played before its own
PAGE = 500
SHORT_PAGE = 20  # for reading beside live play
RECENT = 50_000  # the last match to end is among this many of the last to open
ROW = select(*(matches.c[name] for name in MatchRow._fields))
# A stale copy of a table must never reopen or overwrite a finished match.
UPDATE_LIVE = update(matches).where(matches.c.id == bindparam("match"), matches.c.ending.is_(None))
INSERT = matches.insert()
UNSEAT = delete(seats).where(seats.c.match_id == bindparam("match"))
UPDATE = update(matches).where(matches.c.id == bindparam("match"))
SEATED = select(seats.c.user_id).where(seats.c.match_id == bindparam("id"))
SIGNED_UP = select(entrants.c.user_id).where(entrants.c.tournament_id == bindparam("id"))
ENTERED = select(seats.c.user_id).join(matches).where(matches.c.group_id == bindparam("id"))


class Change(NamedTuple):
    """What one action changed at a table. It is stored whole or not at all."""

    match_id: int
    first_seq: int
    events: Sequence[EventRow]
    row: MatchRow | None = None
    players: Sequence[Player] | None = None
    seats_vacated: bool = False
    outcome: Outcome | None = None
    voyage_score: int | None = None
    announced: bool = False  # its winner's message is due
    calls_turn: int | None = None  # in a slow match, whose mover is due a ping
    successor: tuple[MatchRow, Sequence[Player]] | None = None  # a table that opens in its place
    staying: Sequence[int | None] = ()  # the ids of those who are seated both before and after


class Matches:
    def __init__(self, database: Database, servers: Servers, owed: posts.Posts) -> None:
        self._posts = owed
        self._db = database
        self._servers = servers

    async def open(self, row: MatchRow, players: Sequence[Player]) -> None:
        async def work(connection: AsyncConnection) -> None:
            ids = [player.id for player in players]
            if row.tournament_id:
                await check_remembered(connection, ids, SIGNED_UP, id=row.tournament_id)
            elif row.group_id and row.roll_off:
                await check_remembered(connection, ids, ENTERED, id=row.group_id)
            if row.guild_id not in self._servers:
                await upsert(connection, schema.servers, [{"guild_id": row.guild_id}])
            await _insert(connection, row, players)
            if row.day is not None:
                voyage = {"guild_id": row.guild_id, "day": row.day, "user_id": players[0].id}
                await connection.execute(voyages.insert(), voyage | {"match_id": row.id})

        await self._db.write(work)
        self._servers.add(row.guild_id)

    async def save(self, change: Change) -> None:
        row = change.row

        async def work(connection: AsyncConnection) -> list[PostRow]:
            assert row is not None
            values = {name: value for name, value in row._asdict().items() if name != "id"}
            if not (await connection.execute(UPDATE_LIVE, values | {"match": row.id})).rowcount:
                raise FaultyQuery(f"match {row.id} has already ended")
            if change.players or change.outcome or change.successor:
                await check_remembered(connection, change.staying, SEATED, id=row.id)
            if change.players is not None:
                if change.seats_vacated:
                    await connection.execute(UNSEAT, {"match": row.id})
                await _seat(connection, row, change.players)
            if change.outcome:
                await add_outcome(connection, row, change.outcome)
            if change.successor:
                await _insert(connection, *change.successor)
            where = row.id, row.guild_id, row.channel_id
            due = await posts.outdate_about(connection, SLOW_PING, row.id) if row.slow else []
            if change.calls_turn is not None:
                ping = posts.new_post(SLOW_PING, *where, change.calls_turn)
                due += await posts.claim(connection, ping)
            if change.announced:
                due += await posts.claim(connection, posts.new_post(WINNER, *where))
            if change.voyage_score is not None and row.day is not None:
                return await score_voyage(
                    connection, row.guild_id, row.day, row.id, change.voyage_score
                )
            return due

        new_events = [
            {"match_id": change.match_id, "seq": seq, **event._asdict()}
            for seq, event in enumerate(change.events, change.first_seq)
        ]
        await (self._posts.commit(work, new_events) if row else self._db.write(None, new_events))

    async def retire(self, match_id: int, now: int) -> None:
        await self._update(match_id, retired_at=now)

    async def discard(self, match_id: int) -> bool:
        """Delete a table, and return False instead if its board is still to be drawn from it."""
        p = schema.posts.c
        owed = exists().where(p.kind == BOARD, p.subject == match_id)
        return bool(await self._db.execute(delete(matches).where(matches.c.id == match_id, ~owed)))

    async def set_aside(self, match_id: int, ending: str, now: int) -> None:
        """Keep an unreadable match for the host to look at, and never load it again."""
        await self._update(match_id, ending=ending, retired_at=now, due_at=None)

    async def get(self, match_id: int) -> StoredMatch | None:
        return next(iter(await self.several([match_id])), None)

    async def several(self, ids: Sequence[int]) -> list[StoredMatch]:
        """Oldest first."""
        return await self._read(ROW, ids)

    async def unretired(self, shards: Shards) -> AsyncIterator[StoredMatch]:
        """Live tables that do not rest, and finished ones whose end may not have been drawn."""
        m = matches.c
        query = select(m.id, m.guild_id).where(m.retired_at.is_(None), ~m.resting)
        async for page in pages(self._db, query, [m.id], PAGE):
            for stored in await self.several([id for id, guild_id in page if shards.own(guild_id)]):
                yield stored

    async def with_forgotten(self) -> list[tuple[int, int, bool]]:
        """Each unretired table with a forgotten member's seat: its id, server and if it waits."""
        blank = exists().where(seats.c.match_id == matches.c.id, seats.c.user_id.is_(None))
        query = select(matches.c.id, matches.c.guild_id, matches.c.due_at.is_not(None))
        query = query.where(matches.c.retired_at.is_(None), ~matches.c.resting, blank)
        return list(map(tuple, await self._db.rows(query)))

    async def ended(self) -> AsyncIterator[StoredMatch]:
        """This also reads a database of an older revision, which lacks some of the columns."""
        async with self._db.read() as connection:
            columns = await connection.run_sync(lambda db: inspect(db).get_columns(matches.name))
        present = {column["name"] for column in columns}
        row = (c if c.name in present else null().label(c.name) for c in ROW.selected_columns)
        query, ids = select(*row), select(matches.c.id).where(matches.c.ending.is_not(None))
        async for page in pages(self._db, ids, [matches.c.id], PAGE):
            for stored in await self._read(query, [id for (id,) in page]):
                yield stored

    async def of_member(self, user_id: int) -> AsyncIterator[StoredMatch]:
        seated = select(seats.c.match_id).where(seats.c.user_id == user_id)
        async for page in pages(self._db, seated, [seats.c.match_id], SHORT_PAGE):
            for stored in await self.several([id for (id,) in page]):
                yield stored

    async def latest(self, guild_id: int, ending: str, count: int) -> list[StoredMatch]:
        """Newest first. Entries that lead no round come last, as one round may have hundreds."""
        m = matches.c
        query = ROW.where(m.guild_id == guild_id, m.ending == ending).order_by(m.id.desc())
        rival = matches.alias().c
        beaten = exists().where(
            rival.group_id == m.group_id, rival.ending == ending, rival.score > m.score
        )
        won = exists().where(schema.results.c.match_id == m.id)
        notable = m.group_id.is_(None) | won | (m.roll_off.is_(None) & ~beaten)
        async with self._db.read() as connection:
            rows = list(await connection.execute(query.where(notable).limit(count)))
            rows += await connection.execute(query.where(~notable).limit(count - len(rows)))
            return await _complete(connection, rows)

    async def last_id(self) -> int:
        return await self._db.scalar(select(func.max(matches.c.id))) or 0

    async def last_ended_at(self, until: int) -> int:
        """When the last match ended, of those that ended by `until`."""
        recent = select(matches.c.ended_at).order_by(matches.c.id.desc()).limit(RECENT).subquery()
        ended_at = recent.c.ended_at
        return await self._db.scalar(select(func.max(ended_at)).where(ended_at <= until)) or 0

    async def _read(self, rows: Any, ids: Sequence[int]) -> list[StoredMatch]:
        """In one snapshot, as a table may end or be discarded between its row and its seats."""
        query = rows.where(matches.c.id.in_(ids)).order_by(matches.c.id)
        async with self._db.snapshot() as connection:
            return await _complete(connection, (await connection.execute(query)).all())

    async def _update(self, match_id: int, **values: object) -> None:
        await self._db.write(lambda db: db.execute(UPDATE, values | {"match": match_id}))


async def _insert(connection: AsyncConnection, row: MatchRow, players: Sequence[Player]) -> None:
    await connection.execute(INSERT, row._asdict())
    await _seat(connection, row, players)


async def _seat(connection: AsyncConnection, row: MatchRow, players: Sequence[Player]) -> None:
    taken = [
        {"match_id": row.id, "seat": seat, "user_id": player.id, "ready": player.ready}
        for seat, player in enumerate(players)
    ]
    await upsert(connection, seats, taken)
    await store_names(connection, row.guild_id, players)


async def _complete(connection: AsyncConnection, rows: Sequence[Any]) -> list[StoredMatch]:
    ids = [row.id for row in rows]
    name = name_of(matches.c.guild_id, seats.c.user_id)
    seated = select(seats.c.match_id, seats.c.user_id, name, seats.c.ready).join(matches)
    seated = seated.where(seats.c.match_id.in_(ids)).order_by(seats.c.match_id, seats.c.seat)
    players = defaultdict(list)
    for match_id, *player in await connection.execute(seated):
        players[match_id].append(Player._make(player))

    log = select(events.c.match_id, *(events.c[name] for name in EventRow._fields))
    log = log.where(events.c.match_id.in_(ids)).order_by(events.c.match_id, events.c.seq)
    logs = defaultdict(list)
    for match_id, *event in await connection.execute(log):
        logs[match_id].append(EventRow(*event))
    return [StoredMatch(MatchRow(*row), players[row.id], logs[row.id]) for row in rows]
