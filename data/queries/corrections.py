"""Changes to what is past. Each makes due the messages that it has made untrue."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods, schema
from data.engine.database import Database, upsert
from data.errors import FaultyQuery, StoreError
from data.queries import posts
from data.queries.all_hands import outdate_contests, review_win, win_resting_on
from data.queries.matches import BOARD, ROW, WINNER
from data.queries.members import lock_member
from data.queries.recounts import Recounts, outdate_all_totals, outdate_totals
from data.queries.results import TAKEN, count_next, delete_results, drop_lineups, next_in_line
from data.queries.role_holders import mark_forgotten
from data.queries.seasons import Loss, clear_running, loss_from, outdate_crownings, take_loss
from data.queries.tournaments import outdate_tournament
from data.queries.voyages import SHARE, count_streaks, outdate_days
from data.records import DAY, VOID, MatchRow, PostRow, Shards
from data.schema import (
    all_hands,
    matches,
    members,
    notes,
    recounts,
    results,
    rivalries,
    season_scores,
    seats,
    servers,
    tallies,
    tournaments,
    voyages,
)
from data.signals import Signal

RENAMED_FOR = 7 * DAY  # a forgotten member's name leaves the cards of contests this recent
STEP = 100  # matches in one commit, few enough not to hold up a press
FORGETTING = "forgetting:"  # and an id: the key of a note that lasts while that takes more steps

_m, _v = matches.c, voyages.c
MATCHES = select(_m.id, _m.guild_id, _m.day)


class Stakes(NamedTuple):
    """The result that a void would take: the match's own, or for an entry its contest's win."""

    recorded: bool  # there is one
    counted: bool
    against_computer: bool
    replaced: bool  # a later match of that day would count in its place
    holds_win: bool  # it is an entry of its contest's winner
    season: Loss | None  # if it is a voyage or a game night's entry that is in one


class Corrections:
    """An admin's corrections, and the forgetting of a member.

    Each goes in short steps, and its first commit stores what is left to do. After a kill, or
    when `on_cut_short` tells of a failure, `unfinished` and `half_forgotten` find that again.
    """

    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self.on_cut_short: Signal[[], None] = Signal()
        self.on_corrected: Signal[[int], None] = Signal()  # a void or a hiding, in that server
        self._db = database
        self._posts = owed
        self._recounts = Recounts(database, owed)

    async def at_stake(self, match: MatchRow) -> Stakes:
        """What `void` would take, by the same reckoning."""
        async with self._db.read() as connection:
            fallen: int | None = match.id
            holds_win = False
            if match.group_id:
                fallen, holds_win = await win_resting_on(connection, match.id, match.group_id)
            rows = (
                await connection.execute(select(*TAKEN).where(results.c.match_id == fallen))
            ).all()
            return Stakes(
                recorded=bool(rows),
                counted=any(row.counted for row in rows),
                against_computer=any(row.level not in (None, periods.ALL_HANDS) for row in rows),
                replaced=bool(await next_in_line(connection, rows)),
                holds_win=holds_win,
                season=await _season_loss(
                    connection, match.guild_id, match.id, match.group_id, match.day
                ),
            )

    async def void(self, guild_id: int, match_id: int) -> None:
        """Strike a finished match, with whatever rests on it. `finish` then mends the totals."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            voided = update(matches).where(_m.id == match_id).values(ending=VOID)
            contest_id, day = (
                await connection.execute(voided.returning(_m.group_id, _m.day))
            ).one()
            fallen = await review_win(connection, match_id, contest_id) if contest_id else match_id
            gone = await delete_results(connection, results.c.match_id == fallen) if fallen else []
            counts_now = await count_next(connection, gone)
            await outdate_totals(connection, guild_id, [result.user_id for result in gone])
            sailed = (_v.guild_id == guild_id, _v.day == day, _v.match_id == match_id)
            await connection.execute(update(voyages).where(*sailed).values(struck=True))
            await count_streaks(connection, guild_id, match_id)
            loss = await _season_loss(connection, guild_id, match_id, contest_id, day)
            due = await take_loss(connection, guild_id, loss) if loss else []
            due += await outdate_days(connection, guild_id)
            for id in filter(None, (match_id, counts_now)):
                due += await _outdate_match(connection, id)
            return due

        await self._posts.commit(work)
        self.on_corrected(guild_id)

    async def hide(self, guild_id: int, user_id: int, hidden: bool, name: str = "") -> None:
        """Take a member off a server's leaderboards, or put them back.

        They may never have played, so `name` is kept for the list of those who are hidden.
        """

        async def work(connection: AsyncConnection) -> list[PostRow]:
            if hidden:
                member: dict[str, Any] = {"guild_id": guild_id, "user_id": user_id, "hidden": True}
                await upsert(connection, members, [member | ({"name": name} if name else {})])
            else:  # with no new row, as they may have been forgotten since the list was drawn
                theirs = (members.c.guild_id == guild_id) & (members.c.user_id == user_id)
                await connection.execute(update(members).where(theirs).values(hidden=False))
            due = await outdate_crownings(connection, guild_id, user_id)
            return due + await outdate_days(connection, guild_id)

        await self._posts.commit(work)
        self.on_corrected(guild_id)

    async def reset(self, guild_id: int) -> None:
        """Clear the results between people, the voyage board and the running season."""
        top = select(func.max(_m.id) + 1).where(_m.guild_id == guild_id).scalar_subquery()

        async def begin(connection: AsyncConnection) -> None:
            await clear_running(connection, guild_id)
            await _leave_to_reset(connection, guild_id, top)

        await self._db.write(begin)
        await self.finish(guild_id)

    async def finish(self, guild_id: int) -> None:
        """Do what voids and Resets have left to do in a server."""
        with self._watched():
            while await self._db.scalar(_reset_below(guild_id)) is not None:
                await self._posts.commit(lambda connection: _reset_some(connection, guild_id))
            await self._recounts.finish(guild_id)

    async def unfinished(self, shards: Shards) -> list[int]:
        """The servers in which `finish` has something to do."""
        resetting = select(servers.c.guild_id).where(servers.c.reset_below.is_not(None))
        found = await self._db.rows(resetting.union(select(recounts.c.guild_id)))
        return [guild_id for (guild_id,) in found if shards.own(guild_id)]

    async def forget(self, user_id: int, now: int, *, spread: bool = False) -> None:
        """Seats stay, with nobody in them, so the others' matches and totals are whole.

        With `spread`, the last commit tells the other processes.
        """
        note, done = f"{FORGETTING}{user_id}", False

        async def step(connection: AsyncConnection) -> list[PostRow]:
            nonlocal done
            await lock_member(connection, user_id)
            theirs = MATCHES.join(seats).where(seats.c.user_id == user_id).limit(STEP)
            some = (await connection.execute(theirs)).all()
            due = await _unseat(connection, user_id, some, now)
            if done := len(some) < STEP:
                await connection.execute(delete(notes).where(notes.c.key == note))
                await self._db.scrubber.mark(connection)
                if spread:
                    await self._db.backend.spread_forget(connection, user_id)
                await mark_forgotten(connection, user_id, now)
                return due + await _forget_the_rest(connection, user_id)
            await upsert(connection, notes, [{"key": note, "value": ""}])
            return due

        with self._watched():
            while not done:
                await self._posts.commit(step)
        await self._db.scrubber.scrub()

    async def half_forgotten(self) -> list[int]:
        """The members whose forgetting has begun and not ended."""
        keys = await self._db.rows(select(notes.c.key).where(notes.c.key.startswith(FORGETTING)))
        return [int(key.removeprefix(FORGETTING)) for (key,) in keys]

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except (StoreError, FaultyQuery):
            self.on_cut_short()
            raise


def _reset_below(guild_id: int) -> Any:
    return select(servers.c.reset_below).where(servers.c.guild_id == guild_id)


async def _leave_to_reset(connection: AsyncConnection, guild_id: int, below: Any) -> None:
    this = servers.c.guild_id == guild_id
    await connection.execute(update(servers).where(this).values(reset_below=below))


async def _reset_some(connection: AsyncConnection, guild_id: int) -> list[PostRow]:
    """Clear the newest matches that are left, so that what is played from now on stays."""
    below = _reset_below(guild_id).scalar_subquery()
    left = MATCHES.where(_m.guild_id == guild_id, _m.id < below).order_by(_m.id.desc())
    some = (await connection.execute(left.limit(STEP))).all()
    ids, days = [each.id for each in some], {each.day for each in some} - {None}
    between_people = results.c.level.is_(None) | (results.c.level == periods.ALL_HANDS)
    await delete_results(connection, results.c.match_id.in_(ids), between_people)
    sailed = (_v.guild_id == guild_id, _v.day.in_(days), _v.match_id.in_(ids))
    listed = update(voyages).where(*sailed, _v.score.is_not(None))
    await connection.execute(listed.values(struck=True))
    if len(some) == STEP:
        await _leave_to_reset(connection, guild_id, ids[-1])
        return []
    await _leave_to_reset(connection, guild_id, None)
    await outdate_all_totals(connection, guild_id)
    return await outdate_days(connection, guild_id)


async def _unseat(
    connection: AsyncConnection, user_id: int, some: Sequence[Any], now: int
) -> list[PostRow]:
    """Take a member out of some of their matches."""
    ids = [each.id for each in some]
    lately = (_m.id.in_(ids), _m.ranked_as.is_not(None), _m.ended_at > now - RENAMED_FOR)
    due = await outdate_contests(connection, select(_m.group_id).where(*lately))
    await drop_lineups(connection, ids)
    # Whichever process has such a table then finds it, and takes the member out of play.
    await connection.execute(
        update(matches).where(_m.id.in_(ids), _m.resting).values(resting=False)
    )
    taken = (seats.c.match_id.in_(ids), seats.c.user_id == user_id)
    await connection.execute(update(seats).where(*taken).values(user_id=None))
    await delete_results(connection, results.c.match_id.in_(ids), results.c.user_id == user_id)
    sailed = (
        _v.guild_id.in_({each.guild_id for each in some}),
        _v.day.in_({each.day for each in some} - {None}),
    )
    await connection.execute(delete(voyages).where(_v.user_id == user_id, *sailed))
    return due


async def _forget_the_rest(connection: AsyncConnection, user_id: int) -> list[PostRow]:
    due = []
    their_servers = select(members.c.guild_id).where(members.c.user_id == user_id)
    for guild_id in (await connection.scalars(their_servers)).all():
        due += await outdate_days(connection, guild_id)
        due += await outdate_crownings(connection, guild_id, user_id)
    for column in (
        schema.entrants.c.user_id,
        tournaments.c.organiser_id,
        tournaments.c.champion_id,
        all_hands.c.host_id,
    ):
        blank = update(column.table).where(column == user_id).values({column: None})
        await connection.execute(blank)
    # In this order, a void or a recount in another process cannot write their totals back.
    switches = (schema.no_challenges, schema.quick_rollers)
    for table in (
        results,
        recounts,
        tallies,
        rivalries,
        voyages,
        season_scores,
        members,
        *switches,
    ):
        await connection.execute(delete(table).where(table.c.user_id == user_id))
    return due


async def _season_loss(
    connection: AsyncConnection,
    guild_id: int,
    match_id: int,
    contest_id: int | None,
    day: int | None,
) -> Loss | None:
    if contest_id:
        day = await connection.scalar(select(all_hands.c.day).where(all_hands.c.id == contest_id))
    if day is None:
        return None
    user_id = await connection.scalar(select(seats.c.user_id).where(seats.c.match_id == match_id))
    return await loss_from(connection, guild_id, day, user_id, match_id) if user_id else None


async def _outdate_match(connection: AsyncConnection, match_id: int) -> list[PostRow]:
    """Have every public message that tells of a match drawn again."""
    match = (await connection.execute(ROW.where(matches.c.id == match_id))).one()
    if match.group_id:
        return await outdate_contests(connection, [match.group_id])
    if match.day is not None:
        due = await posts.outdate_about(connection, SHARE, match_id)
        return due + await outdate_days(connection, match.guild_id, match.day)
    due = await posts.redraw(connection, BOARD, match)
    due += await posts.outdate_about(connection, WINNER, match_id)
    if match.tournament_id:
        due += await outdate_tournament(connection, match.tournament_id)
    return due
