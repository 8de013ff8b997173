"""Runs the contests: keeps the deadline, calls roll-offs and finds the winner."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from bot.all_hands.contest import Contest, EntryRank, entry_row
from bot.all_hands.entries import Entries
from bot.all_hands.field import Field
from bot.rules import Reason, Refusal
from bot.runtime.runner import Runner
from bot.runtime.scheduler import Scheduler
from bot.tables.referee import Referee
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Tables
from data.queries.all_hands import ROLL_OFF_PING, Closing
from data.records import ContestRow, Shards
from data.store import Store

CARD_MINUTES = 120  # for a game night's card to be tried, which outlasts a queue of 10,000
AT_ONCE = 5  # contests that are closed together, as a start may find thousands overdue
PAGE = 500  # that a start reads together


class Contests(Runner[ContestRow, Contest]):
    """A contest's deadline holds through downtime. A roll-off is short, so it starts afresh."""

    def __init__(
        self, store: Store, scheduler: Scheduler, tables: Tables, referee: Referee
    ) -> None:
        super().__init__(scheduler)
        self.entries = Entries(tables, referee, store.tries)
        self._closing = asyncio.Semaphore(AT_ONCE)
        self._store = store
        self._stored = store.all_hands
        self._sequencer = tables.sequencer
        tables.on_changed.subscribe(self._table_changed)

    def at(self, channel_id: int) -> Contest | None:
        """The newest that is open in a channel. A game night may have joined a member's round."""
        here = (c for c in self if c.row.channel_id == channel_id and not c.over)
        return max(here, key=lambda contest: contest.row.id, default=None)

    async def find(self, id: int) -> Contest:
        """A closed contest is always read from the store, so that all its screens agree."""
        if (contest := self.get(id)) and not contest.over:
            return contest
        if (row := await self._stored.get(id)) and row.over:
            (contest,) = await self._load([row])
            return contest
        raise Refusal(Reason.ROUND_GONE)

    async def rank_of(self, table: Table) -> EntryRank | None:
        """Where an entry stands. One that the deadline has finished waits for the others."""
        contest = await self.find(table.group_id or 0)
        if contest.overdue and table.ending:
            async with contest.lock:
                pass
        return contest.rank_of(table)

    async def open(self, *, minutes: int, **fields: Any) -> Contest:
        """Store a new contest with these of its row's fields."""
        # A game night's time starts with its card, which gets this long to go out.
        closes_at = (
            self.now() + (max(minutes, CARD_MINUTES) if "week" in fields else minutes) * 60_000
        )
        row = ContestRow(
            id=self._sequencer.new_id(), minutes=minutes, closes_at=closes_at, **fields
        )
        return await self.add(Contest(row))

    async def start_night(self, contest: Contest, day: int, language: str) -> bool:
        """Start a game night's time as its card is sent, and return False if it is too late.

        It is that once half its time has been lost to failures or to downtime.
        """
        async with contest.lock:
            row, now = contest.row, self.now()
            contest.delayed_since = since = contest.delayed_since or now
            if contest.over or contest.overdue or now > _half_time(row, since):
                contest.overdue = True
                self.reschedule(contest)
                return False
            closes_at = now + row.minutes * 60_000
            await self.commit(
                contest, row._replace(closes_at=closes_at, day=day, language=language)
            )
            return True

    async def close_early(self, contest: Contest) -> None:
        async with contest.lock:
            if contest.over or contest.overdue or contest.row.roll_off:
                raise Refusal(Reason.ROUND_CLOSED)
            await self.commit(
                contest, contest.row._replace(closes_at=self.now(), closed_early=True)
            )
            contest.overdue = True

    async def hide(self, guild_id: int, user_id: int, hidden: bool) -> None:
        """Take a member out of the rankings of a server's live contests, or put them back."""
        for contest in self:
            if contest.row.guild_id == guild_id:
                async with contest.lock:
                    contest.hands.hide(user_id, hidden)
                    self._entries_changed(contest)

    async def forget(self, user_id: int) -> None:
        for contest in self:
            async with contest.lock:
                await self._forget(contest, user_id)

    async def drop_forgotten(self, session: Contest) -> None:
        blank = await self._stored.forgotten_entries(session.row.id)
        gone = {entry.player.id for entry in session.hands if entry.match_id in blank}
        if (stored := await self._stored.get(session.row.id)) and not stored.host_id:
            gone.add(session.row.host_id)
        for user_id in filter(None, gone):
            await self._forget(session, user_id)

    async def unretired(self, shards: Shards) -> AsyncIterator[Contest]:
        rows = await self._stored.unretired(shards)
        for first in range(0, len(rows), PAGE):
            for contest in await self._load(rows[first : first + PAGE]):
                yield contest

    def resume(self) -> None:
        """A game night that is still in time for its card may now queue for as long as it takes."""
        for contest in self:
            if (due := contest.row.starts_at) and self.now() > _half_time(contest.row, due):
                contest.delayed_since = due
        super().resume()

    async def save(self, before: ContestRow | None, after: ContestRow) -> None:
        closing = None
        if before is None:  # here, as the contest already holds its channel while this waits
            await self._hide_hidden(self._sessions[after.id])
        elif after.over and not before.over and (hands := self._sessions[after.id].hands).ranked:
            winner = hands.entry(hands.ranking()[0].player.id)
            assert winner is not None
            closing = Closing(hands.ranked_entries(), winner)
        first_shown = before and after.message_id and not (before.message_id or after.over)
        calls_role = after.week and first_shown and self._store.servers[after.guild_id].night_role
        await self._stored.save(after, closing, calls_role=bool(calls_role))

    async def mark_retired(self, state: ContestRow) -> None:
        await self._stored.retire(state.id)

    def next_wake(self, session: Contest) -> float | None:
        if session.over:
            return None
        return 0 if session.is_due else (_next_step_at(session) - self.now()) / 1000

    async def advance(self, session: Contest) -> None:
        async with session.lock:
            if not (session.over or session.is_due) and self.now() >= _next_step_at(session):
                await self._keep_time(session)
            while session.is_due:
                session.overdue = True
                self.on_changed(session, None)
                async with self._closing:
                    nobody_came = await self.entries.finish(session)
                    await self._decide(session, at_once=nobody_came)

    async def _forget(self, contest: Contest, user_id: int) -> None:
        if contest.row.host_id == user_id:
            await self.commit(contest, contest.row._replace(host_id=None))
        entered = contest.hands.latest_entry(user_id)
        contest.hands.drop(user_id)
        if entered:
            self._entries_changed(contest)

    async def _keep_time(self, contest: Contest) -> None:
        """A roll-off starts afresh while its ping is being tried, or if players could not press."""
        row = contest.row
        afresh = row._replace(closes_at=self.now() + contest.roll_off_seconds * 1000)
        if row.pinged < row.roll_off:
            ping = await self._store.posts.get((ROLL_OFF_PING, row.id, row.roll_off))
            late = self.now() >= row.closes_at or (ping and ping.due and ping.in_doubt)
            await self.commit(contest, afresh if late else row._replace(pinged=row.roll_off))
        elif row.roll_off and await self.uptime(contest) < contest.roll_off_seconds:
            await self.commit(contest, afresh)
        else:
            contest.overdue = True

    async def _decide(self, contest: Contest, *, at_once: bool) -> None:
        """End the contest, or call the next roll-off."""
        row = contest.row
        if len(contest.hands.leaders(row.roll_off + 1)) > 1:
            closes_at = self.now() + (0 if at_once else contest.roll_off_seconds * 1000)
            await self.commit(contest, row._replace(roll_off=row.roll_off + 1, closes_at=closes_at))
            contest.overdue = at_once
        else:
            await self.commit(contest, row._replace(ended_at=self._sequencer.ended_at()))

    async def _load(self, rows: list[ContestRow]) -> list[Contest]:
        entries, live = await self._stored.entries(rows), [row for row in rows if not row.over]
        hidden = await self._stored.hidden(live) if live else {}
        contests = []
        for row in rows:
            hands = Field(entries[row.id], () if row.over else hidden[row.guild_id])
            contests.append(contest := Contest(row, hands=hands))
            if row.over:
                contest.win = await self._stored.win(row.id)
            else:
                contest.overdue = not row.roll_off and row.closes_at <= self.now()
        return contests

    async def _hide_hidden(self, contest: Contest) -> None:
        for player in await self._store.members.hidden(contest.row.guild_id):
            contest.hands.hide(player.id or 0, True)

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        table = session.table
        contest = self.get(table.group_id or 0)
        if contest and table.players[0].id and (before is None or table.ending != before.ending):
            contest.hands.put(entry_row(table))
            self._entries_changed(contest)

    def _entries_changed(self, contest: Contest) -> None:
        self.on_changed(contest, None)
        if contest.row.roll_off and not contest.overdue:  # it ends as soon as all have rolled
            self.wake(contest)


def _half_time(row: ContestRow, start: int) -> int:
    return start + row.minutes * 30_000


def _next_step_at(contest: Contest) -> int:
    """Its deadline, or halfway through a roll-off whose ping is not known to be out."""
    row = contest.row
    return row.closes_at - (contest.roll_off_seconds * 500 if row.pinged < row.roll_off else 0)
