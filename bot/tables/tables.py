"""The live tables. Every change to one goes through `change`, and is committed before it shows."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from bot.rules import Reason, Refusal
from bot.rules.dice import new_seed
from bot.runtime.runner import Runner
from bot.runtime.scheduler import NotYet, Scheduler
from bot.runtime.sequencer import Sequencer
from bot.tables.clock import TurnClock
from bot.tables.referee import Referee
from bot.tables.rows import Unreadable, difference, match_row, read_table
from bot.tables.session import TableSession
from bot.tables.slow_limits import SlowLimits
from bot.tables.solving import Solving
from bot.tables.spots import Spots
from bot.tables.table import Ending, Table
from bot.tables.time_limits import TimeLimits
from bot.tables.waiting import LongWaits
from data.errors import FaultyQuery, StoreError
from data.records import Shards, StoredMatch
from data.signals import Signal
from data.store import Store

log = logging.getLogger(__name__)

LATE_SECONDS = 600

Action = Callable[[Table], Table]


class Tables(Runner[Table, TableSession]):
    """Runs the tables. A turn in which the bot could not be reached starts afresh."""

    def __init__(
        self,
        store: Store,
        scheduler: Scheduler,
        referee: Referee,
        limits: TimeLimits | None,
        shards: Shards,
    ) -> None:
        super().__init__(scheduler)
        self.clock = TurnClock(limits, store.servers, self.now, self.reschedule)
        self.long_waits = LongWaits(
            store.waiting, scheduler, limits or TimeLimits(), shards, self.find
        )
        self.sequencer = Sequencer(store, self.now)
        self.solving = Solving()
        # Awaited before a turn is lost, and when a clock has started afresh instead.
        # A subscriber saves the turn by pausing or restarting it.
        self.before_timeout: Signal[[TableSession], Awaitable[None]] = Signal()
        self._matches = store.matches
        self._waiting = store.waiting
        self._slow_limits = SlowLimits(store.waiting)
        self._shards = shards
        self._corrections = store.corrections
        self._referee = referee
        self._spots = Spots()
        self.on_closed.subscribe(lambda session: self._spots.free(session.table.spot, session))

    def at(self, channel_id: int, user_id: int | None = None) -> TableSession | None:
        """A channel's table between people, or a member's match against the computer there."""
        return self._spots.in_channel(channel_id).get((channel_id, user_id))

    def in_channel(self, channel_id: int) -> list[TableSession]:
        """Every live table that has a spot in a channel, offers included."""
        return list(self._spots.in_channel(channel_id).values())

    async def open(self, **fields: Any) -> TableSession:
        """Store a new table with these of `Table`'s fields. Refused if its spot is taken."""
        session = self._new_session(**fields)
        try:
            return await self.add(session)
        except BaseException:
            session.state = session.table.call_off(Ending.WITHDRAWN)  # for whoever waits on it
            raise

    async def move(self, offer: TableSession, accept: Action, thread_id: int) -> TableSession:
        """End an offer and open its table in a thread, in one commit."""
        async with offer.lock:
            table = accept(offer.table)
            kept = ("kind", "guild_id", "language", "players", "terms")
            moved = self._new_session(channel_id=thread_id, **{k: getattr(table, k) for k in kept})
            table = table._replace(ending=Ending.MOVED, ended_at=self.now(), moved_to=thread_id)
            successor = match_row(moved.table), table.players
            try:
                await self._matches.save(
                    difference(offer.table, table)._replace(successor=successor)
                )
            except BaseException:
                self._spots.free(moved.table.spot, moved)
                raise
            self.publish(offer, table)
        self.on_added(self._adopt(moved))
        return moved

    async def find(self, id: int, wanted: Callable[[Table], bool] = bool) -> TableSession:
        """A table from memory or from the store. Refused unless it is `wanted`."""
        if session := self.get(id):
            self.long_waits.keep(session)
        elif (stored := await self._matches.get(id)) and (table := await self._read(stored)):
            session = TableSession(table)
            # It was resting, or is a guest's, of which Discord may tell any shard.
            if wanted(table) and not table.ending:
                if table.waits_long:
                    await self._waiting.set_resting(id, False)
                session = self._adopt(session)
        if session and wanted(session.table):
            return session
        raise Refusal(Reason.TABLE_CLOSED)

    async def look_at(self, ids: Sequence[int]) -> list[Table]:
        """Some tables as they are stored, oldest first. One that rests goes on resting."""
        stored = await self._matches.several(ids)
        return [table for each in stored if (table := await self._read(each))]

    async def waiting_for(self, guild_id: int, user_id: int) -> list[Table]:
        """A member's tables in a server that wait for days."""
        return await self.look_at(await self._waiting.of_member(guild_id, user_id))

    async def bring_back(self, guild_id: int, channel_id: int | None) -> None:
        """Have in memory every table of a channel, or with None of a server."""
        for id in await self._waiting.in_server(guild_id, channel_id):
            with suppress(Refusal):
                await self.find(id)

    async def catch_up_all(self) -> None:
        """Take out of play whoever was forgotten while their table was not in this memory."""
        for id, guild_id, waits_long in await self._matches.with_forgotten():
            if self.get(id) or (waits_long and self._shards.own(guild_id)):
                with suppress(Refusal):
                    await self.catch_up(await self.find(id))

    async def change(self, session: TableSession, action: Action) -> None:
        async with session.lock:
            try:
                await self.solving.ready(session.table.rules)
                await self.apply(session, action, stale=session.unconfirmed)
            except (StoreError, FaultyQuery):
                session.unconfirmed = True
                if session.countdown and not session.paused:
                    self.clock.restart(session)  # the fault must not cost the player their turn
                raise

    async def call_off(self, which: Callable[[Table], bool], ending: Ending) -> None:
        """End some tables with no result."""
        for session in self:
            if which(session.table):
                await self.change(session, lambda table: table.call_off(ending))

    async def void(self, session: TableSession) -> None:
        """Take a finished match out of the standings."""
        async with session.lock:
            await self._corrections.void(session.table.guild_id, session.table.id)
            self.publish(session, session.table._replace(ending=Ending.VOID))

    async def commit(self, session: TableSession, after: Table) -> None:
        before = session.table
        if after is before:
            return
        if not before.ending:  # what has ended is never written again
            if after.ending:
                after = after._replace(ended_at=self.sequencer.ended_at())
            after = self.long_waits.timed(before, after)
            if after.spot != before.spot:
                self._spots.insist_on(after.spot, session)
            try:
                await self.save(before, after)
            except BaseException:
                self._spots.free(after.spot, session, unless=before.spot)
                raise
        self.publish(session, after)

    def publish(self, session: TableSession, after: Table) -> None:
        before, session.state = session.table, after
        self._spots.free(before.spot, session, unless=after.spot)
        reseated = (after.players, after.terms) != (before.players, before.terms)
        if reseated:
            session.changed_at = time.monotonic()
        if after.ending or after.version != before.version or (reseated and not after.match):
            self.clock.restart(session)
        self.on_changed(session, before)

    def on_added(self, session: TableSession) -> None:
        self.clock.restart(session)
        self.on_changed(session, None)

    async def unretired(self, shards: Shards) -> AsyncIterator[TableSession]:
        async for stored in self._matches.unretired(shards):
            if table := await self._read(stored, on_show=True):
                yield self._adopt(TableSession(table))

    def resume(self) -> None:
        super().resume()
        self.long_waits.resume()

    async def save(self, before: Table | None, after: Table) -> None:
        seats_slowly = after.terms.slow and not (before and before.players == after.players)
        async with self._slow_limits.admitting(before, after) if seats_slowly else nullcontext():
            if before:
                await self._matches.save(difference(before, after))
            else:
                await self._matches.open(match_row(after), after.players)

    async def drop_forgotten(self, session: TableSession) -> None:
        await self._reread(session)
        await self.solving.ready(session.table.rules)
        if (after := self._referee.drop_forgotten(session.table)) != session.table:
            await self.commit(session, after)
        session.unconfirmed = False

    async def mark_retired(self, state: Table) -> None:
        if state.match or state.mode.assigned or not await self._matches.discard(state.id):
            await self._matches.retire(state.id, self.now())

    def next_wake(self, session: TableSession) -> float | None:
        return (self.long_waits if session.table.waits_long else self.clock).next_wake(session)

    async def advance(self, session: TableSession) -> None:
        """Remind the mover, play their turn, or expire the table."""
        if session.table.waits_long:
            await self._advance_slowly(session)
            return
        countdown, paused = session.countdown, session.paused
        self.clock.remind_if_due(session)
        if not countdown or countdown.until():
            return

        def time_out(table: Table) -> Table:
            if session.countdown is not countdown:
                return table
            return table.call_off(Ending.EXPIRED) if paused else self._referee.time_out(table)

        if not paused:
            uptime = await self.uptime(session)
            if session.countdown is not countdown:
                return
            if interrupted := uptime < countdown.seconds:
                self.clock.restart(session)
            if interrupted or session.table.match:
                for check in self.before_timeout(session):
                    await check
        await self.change(session, time_out)

    async def _advance_slowly(self, session: TableSession) -> None:
        """A turn starts afresh if its deadline passed while the bot could not be reached."""
        waits, due_at = self.long_waits, session.table.due_at
        if not waits.is_due(session.table):
            async with session.lock:
                if session.table.waits_long and await waits.rest(session):
                    self._drop(session)
            return
        if (uptime := await self.uptime(session)) < 0:
            raise NotYet
        late = (self.now() - (due_at or 0)) / 1000  # long, if it is the store that was away
        missed = session.table.match and (session.unconfirmed or late > min(uptime, LATE_SECONDS))
        if session.table.match and not missed:
            for check in self.before_timeout(session):
                await check

        def time_out(table: Table) -> Table:
            if table.due_at != due_at or table.ending:
                return table
            return waits.afresh(table) if missed else self._referee.time_out(table)

        await self.change(session, time_out)

    async def _read(self, stored: StoredMatch, *, on_show: bool = False) -> Table | None:
        """None for one that cannot be read, which is set aside if it would be loaded again."""
        try:
            table = read_table(stored)
        except Unreadable as error:
            aside = on_show or stored.row.due_at
            log.warning("Set aside: %s" if aside else "%s", error)
            if aside:
                await self._matches.set_aside(stored.row.id, Ending.UNREADABLE.value, self.now())
            return None
        await self.solving.ready(table.rules)
        return table

    def _new_session(self, **fields: Any) -> TableSession:
        table = Table(id=self.sequencer.new_id(), seed=new_seed(), opened_at=self.now(), **fields)
        session = TableSession(self.long_waits.timed(None, table))
        self.long_waits.keep(session)
        self._spots.insist_on(table.spot, session)
        return session

    async def _reread(self, session: TableSession) -> None:
        stored = await self._matches.get(session.table.id)
        if stored and (table := read_table(stored)) != session.table:
            self._spots.take(table.spot, session)
            self.publish(session, table)

    def _adopt(self, session: TableSession) -> TableSession:
        """Keep a stored table in memory. Its clock is paused until its board has been drawn."""
        kept = self._sessions.setdefault(session.table.id, session)
        self.long_waits.keep(kept)
        if kept is session:
            self._spots.take(session.table.spot, session)
            self.clock.pause(session)
        return kept
