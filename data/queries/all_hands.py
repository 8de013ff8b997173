"""Contests. Their entries are matches like any other, which name their contest."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods
from data.engine.database import Database, insert_missing, upsert
from data.queries import posts
from data.queries.matches import ROW, SEATED
from data.queries.members import check_remembered, name_of
from data.queries.results import add_outcome
from data.queries.seasons import Result, add_results
from data.queries.tries import clear_tries
from data.queries.voyages import outdate_days
from data.records import ContestRow, EntryRow, Figures, MatchRow, Outcome, Player, PostRow, Shards
from data.schema import all_hands, matches, members, results, seats, servers

CARD, ROLL_OFF_PING, CONTEST_WINNER = "card", "roll_off_ping", "contest_winner"  # kinds of post
NIGHT_PING = "night_ping"  # another
WON = "won"  # the ending of an entry that was played out
LEAST_FOR_A_WIN = 3  # who are ranked, for it to count

_m = matches.c
CONTESTS = select(*(all_hands.c[name] for name in ContestRow._fields))
ENTRIES = (
    select(
        _m.group_id,
        _m.id,
        func.coalesce(seats.c.user_id, -_m.ranked_as),
        seats.c.user_id,
        name_of(_m.guild_id, seats.c.user_id),
        func.coalesce(_m.roll_off, 0),
        _m.ending,
        _m.score,
        _m.ranked_as,
    )
    .join_from(matches, seats)
    .where(_m.group_id.in_(bindparam("contests", expanding=True)))
    .order_by(_m.id)
)
HIDDEN = select(members.c.guild_id, members.c.user_id).where(
    members.c.guild_id.in_(bindparam("guilds", expanding=True)), members.c.hidden
)
RANK = update(matches).where(_m.id == bindparam("entry"), _m.ending == WON)


class Closing(NamedTuple):
    """How a contest ended. From then on only a void changes its ranking."""

    ranked: Mapping[int, int]  # for each entry that is, the id of its player's first
    winner: EntryRow


class Win(NamedTuple):
    """What has become of a closed contest's win."""

    awarded: bool  # anyone was ranked as it closed
    stands: bool  # it has not been voided
    counted: bool | None  # None if the leaderboards have no result for it


class ContestQueries:
    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self._db = database
        self._posts = owed

    async def save(
        self, row: ContestRow, closing: Closing | None = None, *, calls_role: bool = False
    ) -> None:
        """Store a contest, with its result and the posts that are due."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            await upsert(connection, servers, [{"guild_id": row.guild_id}])
            values = row._asdict()
            if not await insert_missing(connection, all_hands, values):
                if row.host_id:  # who may have been forgotten since
                    del values["host_id"]
                await upsert(connection, all_hands, [values])
            due = await posts.outdate_about(connection, ROLL_OFF_PING, row.id)
            where = row.id, row.guild_id, row.channel_id
            if row.over:
                await clear_tries(connection, row.guild_id, row.id)
            if calls_role:
                due += await posts.claim(connection, posts.new_post(NIGHT_PING, *where))
            if row.over and row.day is not None:
                due += await _close_night(connection, row, row.day)
            if closing:
                await _close(connection, row, closing)
                due += await posts.claim(connection, posts.new_post(CONTEST_WINNER, *where))
            elif row.roll_off > row.pinged and not row.ended_at:
                ping = posts.new_post(ROLL_OFF_PING, *where, row.roll_off)
                due += await posts.claim(connection, ping)
            return due

        await self._posts.commit(work)

    async def retire(self, id: int) -> None:
        await self._db.execute(update(all_hands).where(all_hands.c.id == id).values(retired=True))

    async def get(self, id: int) -> ContestRow | None:
        rows = await self._db.rows(CONTESTS.where(all_hands.c.id == id))
        return ContestRow(*rows[0]) if rows else None

    async def unretired(self, shards: Shards) -> list[ContestRow]:
        """Live contests, and finished ones whose end may not have been shown."""
        rows = map(ContestRow._make, await self._db.rows(CONTESTS.where(~all_hands.c.retired)))
        return [row for row in rows if shards.own(row.guild_id)]

    async def win(self, id: int) -> Win | None:
        winner_id = all_hands.c.winner_id
        counted = select(results.c.counted).where(results.c.match_id == winner_id)
        awarded = exists().where(_m.group_id == id, _m.ranked_as.is_not(None))
        query = select(awarded, winner_id.is_not(None), counted.scalar_subquery())
        return next(map(Win._make, await self._db.rows(query.where(all_hands.c.id == id))), None)

    async def forgotten_entries(self, id: int) -> set[int]:
        query = select(_m.id).join(seats).where(_m.group_id == id, seats.c.user_id.is_(None))
        return {match_id for (match_id,) in await self._db.rows(query)}

    async def entries(self, rows: Sequence[ContestRow]) -> dict[int, list[EntryRow]]:
        """By contest, oldest first. A forgotten member's stay only if it had closed by then."""
        over = {row.id: row.over for row in rows}
        found: dict[int, list[EntryRow]] = {id: [] for id in over}
        for (
            contest,
            id,
            hand,
            user,
            name,
            roll_off,
            ending,
            score,
            ranked_as,
        ) in await self._db.rows(ENTRIES, contests=list(over)):
            if hand:
                counts = ending == WON and (ranked_as or not over[contest])
                found[contest].append(
                    EntryRow(
                        id,
                        hand,
                        Player(user, name),
                        roll_off,
                        not ending,
                        score if counts else None,
                    )
                )
        return found

    async def hidden(self, rows: Sequence[ContestRow]) -> dict[int, list[int]]:
        """The ids of the hidden members of these contests' servers, by server."""
        found: dict[int, list[int]] = {row.guild_id: [] for row in rows}
        for guild_id, user_id in await self._db.rows(HIDDEN, guilds=list(found)):
            found[guild_id].append(user_id)
        return found


async def win_resting_on(
    connection: AsyncConnection, entry_id: int, contest_id: int
) -> tuple[int | None, bool]:
    """The entry whose win falls if this one is void, and whether both are the same player's."""
    this = all_hands.c.id == contest_id
    winner_id: int | None = await connection.scalar(select(all_hands.c.winner_id).where(this))
    ranked_as = await connection.scalar(select(_m.ranked_as).where(_m.id == entry_id))
    if winner_id and winner_id == ranked_as:
        return winner_id, True
    return None if await _has_enough(
        connection, contest_id, _m.id != entry_id
    ) else winner_id, False


async def review_win(connection: AsyncConnection, voided_id: int, contest_id: int) -> int | None:
    """Take in a void entry, and return the entry that holds the contest's win if that falls."""
    fallen, own = await win_resting_on(connection, voided_id, contest_id)
    if own:
        this = all_hands.c.id == contest_id
        await connection.execute(update(all_hands).where(this).values(winner_id=None))
    return fallen


async def outdate_contests(connection: AsyncConnection, ids: Any) -> list[PostRow]:
    """Have the card and the winner's message of some closed contests drawn again."""
    closed = CONTESTS.where(all_hands.c.id.in_(ids), all_hands.c.ended_at.is_not(None))
    due = []
    for row in (await connection.execute(closed)).all():
        due += await posts.redraw(connection, CARD, row)
        due += await posts.outdate_about(connection, CONTEST_WINNER, row.id)
    return due


async def _close(connection: AsyncConnection, row: ContestRow, closing: Closing) -> None:
    winner_id, user_id = closing.winner.match_id, closing.winner.hand
    await check_remembered(connection, [user_id], SEATED, id=winner_id)
    ranked = [{"entry": id, "ranked_as": first} for id, first in closing.ranked.items()]
    await connection.execute(RANK, ranked)
    found = (await connection.execute(ROW.where(_m.id == winner_id, _m.ending == WON))).first()
    if not found:  # it was voided this very moment
        return
    await connection.execute(
        update(all_hands).where(all_hands.c.id == row.id).values(winner_id=winner_id)
    )
    if await _has_enough(connection, row.id):
        # Alone in its lineup, so that the daily cap is the winner's own.
        win = Outcome({user_id: Figures(1, 1)}, (user_id,), periods.ALL_HANDS)
        await add_outcome(connection, MatchRow(*found)._replace(ended_at=row.ended_at), win)


async def _close_night(connection: AsyncConnection, row: ContestRow, day: int) -> list[PostRow]:
    """Add its entries to the season, without the roll-offs."""
    entries = select(seats.c.user_id, _m.id, _m.score).join(seats)
    entries = entries.where(
        _m.group_id == row.id, _m.roll_off.is_(None), _m.ending == WON, seats.c.user_id.is_not(None)
    )
    results = list(map(Result._make, await connection.execute(entries)))
    await add_results(connection, row.guild_id, day, results)
    due = await posts.outdate_about(connection, NIGHT_PING, row.id)
    return due + await outdate_days(connection, row.guild_id)


async def _has_enough(connection: AsyncConnection, contest_id: int, *where: Any) -> bool:
    ranked = (_m.group_id == contest_id, _m.ranked_as == _m.id, _m.ending == WON, *where)
    return (await connection.scalar(select(func.count()).where(*ranked)) or 0) >= LEAST_FOR_A_WIN
