"""Changes to what is past. Each makes due the messages that it has made untrue."""

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import periods, schema
from data.engine.database import Database, upsert
from data.queries import posts
from data.queries.all_hands import outdate_contests, review_win
from data.queries.matches import BOARD, ROW, WINNER
from data.queries.results import recount, strike
from data.queries.tournaments import outdate_tournament
from data.queries.voyages import SHARE, count_streaks, outdate_days
from data.records import DAY, VOID, PostRow
from data.schema import all_hands, matches, members, results, seats, tallies, tournaments, voyages

RENAMED_FOR = 7 * DAY  # a forgotten member's name leaves the cards of contests this recent


class Corrections:
    """An admin's corrections, and the forgetting of a member."""

    def __init__(self, database: Database, owed: posts.Posts) -> None:
        self._db = database
        self._posts = owed

    async def void(self, guild_id: int, match_id: int) -> None:
        """Take a finished match out of the standings, with whatever rests on it."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            this = matches.c.id == match_id
            await connection.execute(update(matches).where(this).values(ending=VOID))
            contest_id = await connection.scalar(select(matches.c.group_id).where(this))
            fallen = await review_win(connection, match_id, contest_id) if contest_id else match_id
            counts_now = fallen and await strike(connection, guild_id, fallen)
            sailed = (voyages.c.guild_id == guild_id) & (voyages.c.match_id == match_id)
            await connection.execute(update(voyages).where(sailed).values(struck=True))
            await count_streaks(connection, guild_id, match_id)
            due = await outdate_days(connection, guild_id)  # they may name a month's champion
            for id in filter(None, (match_id, counts_now)):
                due += await _outdate_match(connection, id)
            return due

        await self._posts.commit(work)

    async def hide(self, guild_id: int, user_id: int, hidden: bool) -> None:
        """Take a member off a server's leaderboards, or put them back."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            if hidden:
                member = {"guild_id": guild_id, "user_id": user_id, "hidden": True}
                await upsert(connection, members, [member])
            else:  # with no new row, as they may have been forgotten since the list was drawn
                theirs = (members.c.guild_id == guild_id) & (members.c.user_id == user_id)
                await connection.execute(update(members).where(theirs).values(hidden=False))
            return await outdate_days(connection, guild_id)

        await self._posts.commit(work)

    async def reset(self, guild_id: int) -> None:
        """Clear the results between people and the voyage board. The rest stays."""
        here = results.c.guild_id == guild_id
        between_people = results.c.level.is_(None) | (results.c.level == periods.ALL_HANDS)
        await self._db.drain(results, here, between_people)
        widest = (periods.EVERY_MATCH, periods.among_all_hands(periods.ALL_TIME))
        everyone = select(tallies.c.user_id).where(
            tallies.c.guild_id == guild_id, tallies.c.scope.in_(widest)
        )
        for (user_id,) in await self._db.rows(everyone.distinct()):
            await self._recount(guild_id, user_id)

        async def strike_voyages(connection: AsyncConnection) -> list[PostRow]:
            v = voyages.c
            listed = (v.guild_id == guild_id, v.score.is_not(None), ~v.struck)
            await connection.execute(update(voyages).where(*listed).values(struck=True))
            return await outdate_days(connection, guild_id)

        await self._posts.commit(strike_voyages)

    async def forget(self, user_id: int, now: int) -> None:
        """Seats stay, with nobody in them, so the others' matches and totals are whole."""

        async def work(connection: AsyncConnection) -> list[PostRow]:
            theirs = select(seats.c.match_id).where(seats.c.user_id == user_id)
            m = matches.c
            lately = (m.id.in_(theirs), m.ranked_as.is_not(None), m.ended_at > now - RENAMED_FOR)
            due = await outdate_contests(connection, select(m.group_id).where(*lately))
            their_servers = select(members.c.guild_id).where(members.c.user_id == user_id)
            for guild_id in (await connection.scalars(their_servers)).all():
                due += await outdate_days(connection, guild_id)
            await connection.execute(
                update(results).where(results.c.match_id.in_(theirs)).values(lineup=None)
            )
            for column in (
                seats.c.user_id,
                schema.entrants.c.user_id,
                tournaments.c.organiser_id,
                tournaments.c.champion_id,
                all_hands.c.host_id,
            ):
                blank = update(column.table).where(column == user_id).values({column: None})
                await connection.execute(blank)
            for table in (
                results,
                tallies,
                voyages,
                members,
                schema.no_challenges,
                schema.quick_rollers,
            ):
                await connection.execute(delete(table).where(table.c.user_id == user_id))
            return due

        await self._posts.commit(work)
        await self._db.backend.scrub()

    async def _recount(self, guild_id: int, user_id: int) -> None:
        await self._db.write(lambda connection: recount(connection, guild_id, [user_id]))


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
