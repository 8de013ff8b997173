"""Runs the rounds for all hands: keeps the deadline, calls roll-offs and finds the winner."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import Any

from bot.all_hands.contest import Contest, EntryRank, entry_row
from bot.all_hands.entries import Entries
from bot.all_hands.field import LEAST_FOR_A_WIN, Field
from bot.rules import Reason, Refusal
from bot.runtime.tasks import RETRY_SECONDS, BackgroundTasks
from bot.tables.referee import Referee
from bot.tables.session import Session
from bot.tables.table import Table
from bot.tables.tables import Tables
from bot.tables.timekeeper import IsConnected
from data.errors import StoreError
from data.records import ContestRow, EntryRow, Shards
from data.signals import Signal
from data.store import Store


class Contests:
    """Keeps the live rounds. Each step follows from what is stored, so it is safe to repeat."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        referee: Referee,
        tasks: BackgroundTasks,
        now: Callable[[], int],
        is_connected: IsConnected,
    ) -> None:
        self.on_changed: Signal[[Contest], None] = Signal()
        self.on_closed: Signal[[Contest], None] = Signal()  # it has left memory
        self.entries = Entries(tables, referee)
        self._stored = store.all_hands
        self._members = store.members
        self._tables = tables
        self._tasks = tasks
        self._now = now
        self._is_connected = is_connected
        self._rounds: dict[int, Contest] = {}
        tables.on_changed.subscribe(self._table_changed)

    def __iter__(self) -> Iterator[Contest]:
        return iter(list(self._rounds.values()))

    def at(self, channel_id: int) -> Contest | None:
        return next((r for r in self if r.row.channel_id == channel_id and not r.over), None)

    async def find(self, id: int) -> Contest:
        """A live round, or one that is over, read from the store."""
        if round := self._rounds.get(id):
            return round
        if (row := await self._stored.get(id)) and row.ended_at:
            return await self._load(row)
        raise Refusal(Reason.ROUND_GONE)

    async def placing(self, table: Table) -> EntryRank | None:
        """Where an entry stands. One that the deadline has finished waits for the others."""
        round = await self.find(table.group_id or 0)
        if round.overdue and table.ending:
            async with round.lock:
                pass
        return round.placing(table)

    async def open(self, *, minutes: int, **fields: Any) -> Contest:
        """Store a new round with these of its row's fields, and start its clock."""
        closes_at = self._now() + minutes * 60_000
        row = ContestRow(id=self._tables.new_id(), minutes=minutes, closes_at=closes_at, **fields)
        round = self._rounds[row.id] = Contest(row)
        try:
            async with round.lock:
                round.hands = Field(hidden=await self._hidden(row.guild_id))
                await self._commit(round, row)
        except BaseException:
            del self._rounds[row.id]
            raise
        self._set_timer(round)
        return round

    async def restore(self, shards: Shards) -> None:
        """Load the rounds that the last process left. Their clocks wait for `resume`."""
        for row in await self._stored.unretired(shards):
            round = self._rounds[row.id] = await self._load(row)
            round.overdue = not row.roll_off and row.closes_at <= self._now()

    def resume(self) -> None:
        for round in self:
            if round.row.roll_off and not (round.over or round.timer):
                # It is short, and its players may have had none of it.
                round.row = round.row._replace(closes_at=self._roll_off_ends(round))
            self._set_timer(round)
            self._tasks.start(self._advance(round))

    async def note(self, round: Contest, **messages: int | None) -> None:
        """Store which messages a round has. That changes nothing that they show."""
        async with round.lock:
            row = round.row._replace(**messages)  # type: ignore[arg-type]
            await self._stored.save(row)
            round.row = row

    async def close_early(self, round: Contest) -> None:
        async with round.lock:
            if round.over or round.overdue or round.row.roll_off:
                raise Refusal(Reason.ROUND_CLOSED)
            await self._commit(round, round.row._replace(closes_at=self._now()))
            round.overdue = True
        self._tasks.start(self._advance(round))

    async def allow_for_late_ping(self, round: Contest) -> None:
        """Start a roll-off's time afresh, if half of it has gone before its players are called."""
        if round.row.closes_at - self._now() < round.roll_off_seconds * 500:
            await self._restart_roll_off(round)

    async def hide(self, guild_id: int, user_id: int, hidden: bool) -> None:
        """Take a member out of the rankings of a server's live rounds, or put them back."""
        for round in self:
            if round.row.guild_id == guild_id:
                async with round.lock:
                    round.hands.hide(user_id, hidden)
                    self._entries_changed(round)

    async def forget(self, user_id: int) -> None:
        for round in self:
            async with round.lock:
                if round.row.host_id == user_id:
                    await self._commit(round, round.row._replace(host_id=None))
                if round.hands.latest_entry(user_id):
                    round.hands.drop(user_id)
                    self._entries_changed(round)

    async def retire(self, round: Contest) -> None:
        """Let go of a round once its end has been shown."""
        await self._stored.retire(round.row.id)
        self._rounds.pop(round.row.id, None)
        self.on_closed(round)

    async def _load(self, row: ContestRow) -> Contest:
        entries = await self._stored.entries(row)
        return Contest(row, Field(entries, await self._hidden(row.guild_id)))

    async def _hidden(self, guild_id: int) -> list[int | None]:
        return [player.id for player in await self._members.hidden(guild_id)]

    def _table_changed(self, session: Session, before: Table | None) -> None:
        table = session.table
        round = self._rounds.get(table.group_id or 0)
        if round and table.players[0].id and (before is None or table.ending != before.ending):
            round.hands.put(entry_row(table))
            self._entries_changed(round)

    def _changed(self, round: Contest) -> None:
        if round.row.id in self._rounds:  # one retired meanwhile must get no second card
            self.on_changed(round)

    def _entries_changed(self, round: Contest) -> None:
        self._changed(round)
        if round.row.roll_off:  # it ends as soon as all have rolled
            self._tasks.start(self._advance(round))

    def _set_timer(self, round: Contest) -> None:
        if round.timer:
            round.timer.cancel()
        if not round.over:
            seconds = max(0, round.row.closes_at - self._now()) / 1000
            loop = asyncio.get_running_loop()
            round.timer = loop.call_later(seconds, self._run_out, round, time.monotonic())

    def _run_out(self, round: Contest, since: float) -> None:
        """A roll-off runs out only on players who were called and could press all along."""
        row = round.row
        had_their_time = row.pinged == row.roll_off and self._is_connected(row.guild_id, since)
        round.overdue |= not row.roll_off or had_their_time
        self._tasks.start(self._advance(round) if round.overdue else self._restart_roll_off(round))

    async def _restart_roll_off(self, round: Contest) -> None:
        """It is not stored, as every start gives a roll-off its time afresh."""
        async with round.lock:
            if not round.overdue:
                round.row = round.row._replace(closes_at=self._roll_off_ends(round))
                self._set_timer(round)
                self._changed(round)

    def _roll_off_ends(self, round: Contest) -> int:
        return self._now() + round.roll_off_seconds * 1000

    async def _commit(
        self, round: Contest, row: ContestRow, winner: EntryRow | None = None
    ) -> None:
        await self._stored.save(row, winner)
        round.row = row
        self._changed(round)

    async def _advance(self, round: Contest) -> None:
        async with round.lock:
            try:
                while round.is_due:
                    round.overdue = True
                    nobody_came = await self.entries.finish(round)
                    await self._decide(round, at_once=nobody_came)
            except StoreError:
                self._tasks.start_after(RETRY_SECONDS[0], lambda: self._advance(round))
                raise

    async def _decide(self, round: Contest, *, at_once: bool) -> None:
        """End the round, or call the next roll-off."""
        row, hands = round.row, round.hands
        leaders = hands.leaders(row.roll_off + 1)
        if len(leaders) > 1:
            closes_at = self._now() if at_once else self._roll_off_ends(round)
            await self._commit(round, row._replace(roll_off=row.roll_off + 1, closes_at=closes_at))
            round.overdue = at_once
        else:
            winner = hands.entry(leaders[0].id) if hands.ranked >= LEAST_FOR_A_WIN else None
            await self._commit(
                round, row._replace(ended_at=self._tables.sequencer.ended_at()), winner
            )
        self._set_timer(round)
