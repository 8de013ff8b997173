"""The live tables. Every change to one goes through `change`, and is committed before it shows."""

import logging
import time
from collections.abc import Callable, Iterator
from typing import Any

from bot.rules import Reason, Refusal
from bot.rules.dice import new_seed
from bot.runtime.sequencer import Sequencer
from bot.tables.clock import Clock
from bot.tables.outcome import outcome
from bot.tables.rows import Unreadable, event_row, match_row, read_table
from bot.tables.session import Session
from bot.tables.solving import Solving
from bot.tables.table import Ending, Place, Table
from bot.tables.time_limits import TimeLimits
from data.errors import StoreError
from data.queries.matches import Change
from data.records import Shards
from data.signals import Signal
from data.store import Store

log = logging.getLogger(__name__)

Action = Callable[[Table], Table]


class Tables:
    """Keeps the live tables in memory and in the store, and signals what happens to them."""

    def __init__(
        self, store: Store, time_limits: TimeLimits | None, now: Callable[[], int]
    ) -> None:
        self.clock = Clock(time_limits, store.servers, now)
        self.sequencer = Sequencer(store, now)
        self.solving = Solving()
        # With the table as it was, or None if it has just opened.
        self.on_changed: Signal[[Session, Table | None], None] = Signal()
        self.on_closed: Signal[[Table], None] = Signal()  # it has left memory
        self._matches = store.matches
        self._results = store.results
        self._now = now
        self._sessions: dict[int, Session] = {}
        self._places: dict[int, dict[Place, Session]] = {}  # by channel

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._sessions.values()))

    def __len__(self) -> int:
        return len(self._sessions)

    def __contains__(self, session: Session) -> bool:
        return self._sessions.get(session.table.id) is session

    def at(self, channel_id: int, user_id: int | None = None) -> Session | None:
        """A channel's table between people, or a member's match against the computer there."""
        return self._places.get(channel_id, {}).get((channel_id, user_id))

    def in_channel(self, channel_id: int) -> list[Session]:
        """Every live table that has a place in a channel, offers included."""
        return list(self._places.get(channel_id, {}).values())

    def new_id(self) -> int:
        """Make an id that is higher than every earlier one."""
        return self.sequencer.new_id()

    async def open(self, **fields: Any) -> Session:
        """Store a new table with these of `Table`'s fields. Refused if its place is taken."""
        table = Table(id=self.new_id(), seed=new_seed(), opened_at=self._now(), **fields)
        session = Session(table)
        self._occupy(table.place, session)
        self._sessions[table.id] = session
        async with session.lock:
            try:
                await self._matches.open(match_row(table), table.players)
            except BaseException:
                self._drop(session)
                session.table = table.call_off(Ending.WITHDRAWN)
                raise
        self.clock.restart(session)
        self.on_changed(session, None)
        return session

    async def find(self, match_id: int, wanted: Callable[[Table], bool] = bool) -> Session:
        """A live table, or one that is over, read from the store. Refused unless it is `wanted`."""
        session = self._sessions.get(match_id)
        if session and wanted(session.table):
            return session
        stored = None if session else await self._matches.get(match_id)
        try:
            if stored and wanted(table := read_table(stored)):
                await self.solving.ready(table.rules)
                session = Session(table, stored.reminder_id)
                # Discord does not say which shard hears of a guest's table, so adopt it.
                return session if session.table.ending else self._adopt(session)
        except Unreadable as error:
            log.warning("%s", error)
        raise Refusal(Reason.TABLE_CLOSED)

    async def restore(self, shards: Shards) -> None:
        """Load the tables that the last process left, with their clocks paused."""
        await self.sequencer.restore()
        async for stored in self._matches.unretired(shards):
            try:
                session = self._adopt(Session(read_table(stored), stored.reminder_id))
                await self.solving.ready(session.table.rules)
            except Unreadable as error:
                log.warning("Set aside: %s", error)
                await self._matches.set_aside(stored.row.id, Ending.UNREADABLE.value, self._now())

    async def change(self, session: Session, action: Action) -> None:
        """Apply `action` under the table's lock, commit the result, and then signal it."""
        async with session.lock:
            try:
                if session.unconfirmed:
                    await self._reread(session)
                await self.solving.ready(session.table.rules)
                await self._commit(session, action(session.table))
            except StoreError:
                session.unconfirmed = True
                if session.deadline:
                    self.clock.restart(session)  # the fault must not cost the player their turn
                raise

    async def call_off(self, which: Callable[[Table], bool], ending: Ending) -> None:
        """End some tables with no result."""
        for session in self:
            if which(session.table):
                await self.change(session, lambda table: table.call_off(ending))

    async def void(self, session: Session) -> None:
        """Take a finished match out of the standings."""
        async with session.lock:
            table = session.table
            await self._results.void(table.guild_id, table.id, Ending.VOID.value)
            self._become(session, table._replace(ending=Ending.VOID))

    async def retire(self, session: Session) -> None:
        """Let go of a table once its end has been shown."""
        table = session.table
        if table.match or table.mode.assigned:
            await self._matches.retire(table.id, self._now())
        else:
            await self._matches.discard(table.id)
        self._drop(session)

    async def _commit(self, session: Session, after: Table) -> None:
        before = session.table
        if after is before or before.ending:
            self._become(session, after)
            return
        if after.ending:
            after = after._replace(ended_at=self.sequencer.ended_at())
        if after.place != before.place:
            self._occupy(after.place, session)
        try:
            await self._matches.save(_difference(before, after))
        except BaseException:
            self._vacate(after.place, session, keep=before.place)
            raise
        self._become(session, after)

    def _become(self, session: Session, after: Table) -> None:
        before, session.table = session.table, after
        if after is before:
            return
        self._vacate(before.place, session, keep=after.place)
        reseated = (after.players, after.terms) != (before.players, before.terms)
        if reseated:
            session.changed_at = time.monotonic()
        if after.ending or after.version != before.version or (reseated and not after.match):
            self.clock.restart(session)
        self.on_changed(session, before)

    async def _reread(self, session: Session) -> None:
        if stored := await self._matches.get(session.table.id):
            table = read_table(stored)
            self._claim(table.place, session)
            self._become(session, table)
        session.unconfirmed = False

    def _adopt(self, session: Session) -> Session:
        session = self._sessions.setdefault(session.table.id, session)
        self._claim(session.table.place, session)
        if not session.timer:
            self.clock.pause(session)
        return session

    def _claim(self, place: Place | None, session: Session) -> bool:
        """Take a place if it is free, and return whether the table has what it needs."""
        return (
            not place or self._places.setdefault(place[0], {}).setdefault(place, session) is session
        )

    def _occupy(self, place: Place | None, session: Session) -> None:
        if not self._claim(place, session):
            own_place = place and len(place) == 2 and place[1]
            raise Refusal(Reason.PLAYING_COMPUTER if own_place else Reason.CHANNEL_BUSY)

    def _vacate(self, place: Place | None, session: Session, keep: Place | None = None) -> None:
        if (
            place
            and place != keep
            and (here := self._places.get(place[0], {})).get(place) is session
        ):
            del here[place]
            if not here:
                del self._places[place[0]]

    def _drop(self, session: Session) -> None:
        self._vacate(session.table.place, session)
        self._sessions.pop(session.table.id, None)
        self.clock.cancel(session)
        self.on_closed(session.table)


def _difference(before: Table, after: Table) -> Change:
    """What to store: in mid-match the new events alone, and with the last one the result."""
    known = len(before.events)
    change = Change(after.id, known, [event_row(event) for event in after.events[known:]])
    if after._replace(events=before.events, match=before.match) == before:
        return change
    return change._replace(
        row=match_row(after),
        players=after.players if after.players != before.players else None,
        seats_vacated=len(after.players) < len(before.players),
        outcome=outcome(after),
        voyage_score=None if after.day is None else after.score,
    )
