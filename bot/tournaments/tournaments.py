"""Runs the tournaments: stores each change, opens the matches that are due, and ends them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from bot.rules import Refusal, Rules
from bot.runtime.tasks import RETRY_SECONDS, BackgroundTasks
from bot.tables.modes import Kind
from bot.tables.rows import Unreadable
from bot.tables.session import Session
from bot.tables.table import Ending, Table
from bot.tables.tables import Tables
from bot.tables.timekeeper import IsConnected
from bot.tournaments.tournament import Bout, Stage, State, Tournament
from data.errors import StoreError
from data.records import Player, Shards, TournamentRow
from data.signals import Signal
from data.store import Store

log = logging.getLogger(__name__)

LAST_CALL_SECONDS = 600  # at the end of a sign-up, in which members must be able to press


@dataclass(eq=False)
class TournamentSession:
    """Holds the latest state of one tournament. `tournament` only holds what is committed."""

    tournament: Tournament
    deadline: int | None = None  # of the sign-up, to show
    overdue: bool = False  # the sign-up's time has run out
    changing: asyncio.Lock = field(default_factory=asyncio.Lock)
    advancing: asyncio.Lock = field(default_factory=asyncio.Lock)
    changed_at: float = field(default_factory=lambda: time.monotonic())  # its entrants
    retrying: bool = False  # the store failed, and another try is due
    threads: dict[int, int] = field(default_factory=dict)  # by bout, until its table is stored


class Tournaments:
    """Keeps the live tournaments, and advances each whenever one of its tables lets it."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        tasks: BackgroundTasks,
        now: Callable[[], int],
        is_connected: IsConnected,
    ) -> None:
        # With the tournament as it was, or None if it is new or has a new deadline.
        self.on_changed: Signal[[TournamentSession, Tournament | None], None] = Signal()
        self.on_closed: Signal[[TournamentSession], None] = Signal()  # it has left memory
        # A subscriber may answer with a thread for the bout. Otherwise it is played at home.
        self.on_bout_due: Signal[[Tournament, Bout], Awaitable[int | None]] = Signal()
        self._stored = store.tournaments
        self._tables = tables
        self._tasks = tasks
        self._now = now
        self._is_connected = is_connected
        self._sessions: dict[int, TournamentSession] = {}
        tables.on_changed.subscribe(self._table_changed)
        tables.on_closed.subscribe(self._table_left)

    def __iter__(self) -> Iterator[TournamentSession]:
        return iter(list(self._sessions.values()))

    def get(self, id: int) -> TournamentSession | None:
        return self._sessions.get(id)

    def at(self, channel_id: int) -> TournamentSession | None:
        """The tournament that a channel is holding."""
        here = (each for each in self if each.tournament.row.channel_id == channel_id)
        return next((each for each in here if not each.tournament.over), None)

    def match_of(self, guild_id: int, user_id: int) -> Table | None:
        """The tournament match that a member has to play in a server."""
        here = (each.tournament for each in self if each.tournament.row.guild_id == guild_id)
        channels = (m.channel_id for each in here for m in each.matches if m.ending is None)
        tables = (session.table for id in channels if (session := self._tables.at(id)))
        return next((t for t in tables if t.tournament_id and t.has_in_play(user_id)), None)

    async def open(
        self,
        guild_id: int,
        channel_id: int,
        organiser: Player,
        rules: Rules,
        language: str,
        starts_at: int | None = None,
    ) -> TournamentSession:
        """Store a new tournament, with its organiser signed up."""
        row = TournamentRow(
            id=self._tables.new_id(),
            guild_id=guild_id,
            channel_id=channel_id,
            message_id=None,
            organiser_id=organiser.id,
            format=rules.format.value,
            length=rules.length,
            house_rule=rules.house_rule,
            language=language,
            stage=Stage.SIGN_UP.value,
            champion_id=None,
            starts_at=starts_at,
        )
        session = self._add(Tournament(row, (organiser,)))
        async with session.changing:
            try:
                await self._stored.save(row, (organiser,))
            except BaseException:
                del self._sessions[row.id]
                raise
        self.on_changed(session, None)
        return session

    async def restore(self, shards: Shards) -> None:
        """Load the tournaments that the last process left. They wait for `resume`."""
        for stored in await self._stored.unretired(shards):
            try:
                self._add(Tournament.read(stored))
            except Unreadable as error:
                log.warning("Set aside: %s", error)
                await self._stored.retire(stored.row.id)

    def resume(self) -> None:
        """Advance every tournament, once their matches can be shown."""
        for session in self:
            self._tasks.start(self._advance(session))

    async def change(
        self, session: TournamentSession, action: Callable[[Tournament], Tournament]
    ) -> None:
        """Apply `action`, commit the result, signal it, and do whatever follows from it."""
        before = await self._commit(session, action)
        if session.tournament != before:
            session.changed_at = time.monotonic()
            self.on_changed(session, before)
            if session.tournament.stage is not Stage.SIGN_UP:
                self._tasks.start(self._advance(session))

    async def retire(self, session: TournamentSession) -> None:
        """Let go of a tournament once its end has been shown."""
        await self._close_tables(session)
        await self._stored.retire(session.tournament.row.id)
        self._sessions.pop(session.tournament.row.id, None)
        self.on_closed(session)

    def _add(self, tournament: Tournament) -> TournamentSession:
        session = self._sessions[tournament.row.id] = TournamentSession(tournament)
        time_limits = self._tables.clock.time_limits
        if time_limits and tournament.stage is Stage.SIGN_UP and not tournament.planned_for:
            seconds = time_limits.sign_up - self._tables.sequencer.age(tournament.row.id) / 1000
            self._close_sign_up_in(session, seconds)
        return session

    def _close_sign_up_in(self, session: TournamentSession, seconds: float) -> None:
        session.deadline = self._now() + round(seconds * 1000)
        self._tasks.start_after(seconds, lambda: self._close_sign_up(session))

    async def _close_sign_up(self, session: TournamentSession) -> None:
        """Expire a sign-up, unless its last minutes fell in an outage."""
        tournament, since = session.tournament, time.monotonic() - LAST_CALL_SECONDS
        if tournament.stage is not Stage.SIGN_UP:
            return
        if self._is_connected(tournament.row.guild_id, since):
            session.overdue = True
            await self._advance(session)
        else:
            self._close_sign_up_in(session, LAST_CALL_SECONDS)
            self.on_changed(session, None)

    def _table_changed(self, session: Session, before: Table | None) -> None:
        # One that has ended counts once it is closed, so that its result is shown first.
        if before and not session.table.ending and session.table.place != before.place:
            self._table_left(before)

    def _table_left(self, table: Table) -> None:
        for session in self:
            row = session.tournament.row
            if row.id == table.tournament_id or row.channel_id == table.channel_id:
                self._tasks.start(self._advance(session))

    async def _commit(
        self, session: TournamentSession, action: Callable[[Tournament], Tournament]
    ) -> Tournament:
        """Return the tournament as it was."""
        async with session.changing:
            before, after = session.tournament, action(session.tournament)
            if (after.row, after.entrants) != (before.row, before.entrants):
                await self._stored.save(after.row, after.entrants)
            session.tournament = after
            return before

    async def _advance(self, session: TournamentSession) -> None:
        """Do whatever the stored matches call for. Safe to repeat, so a restart needs no more."""
        async with session.advancing:
            if session.retrying or session.tournament.row.id not in self._sessions:
                return
            before = session.tournament
            try:
                await self._take_in_matches(session)
                if session.tournament.stage is Stage.RUNNING:
                    for number in session.tournament.bracket():
                        await self._open_if_due(session, number)
                    await self._take_in_matches(session)
                if session.tournament.over:
                    await self._close_tables(session)
            except StoreError:
                session.retrying = True
                self._tasks.start_after(RETRY_SECONDS[0], lambda: self._retry(session))
                raise
            finally:
                if session.tournament != before:
                    self.on_changed(session, before)

    async def _retry(self, session: TournamentSession) -> None:
        session.retrying = False
        await self._advance(session)

    async def _take_in_matches(self, session: TournamentSession) -> None:
        matches = tuple(await self._stored.bouts(session.tournament.row.id))
        await self._commit(session, lambda tournament: tournament.with_matches(matches))
        if session.overdue:
            await self._commit(
                session, lambda t: t.end(Stage.EXPIRED) if t.stage is Stage.SIGN_UP else t
            )

    async def _open_if_due(self, session: TournamentSession, number: int) -> None:
        row, bout = session.tournament.row, session.tournament.bracket()[number]
        if bout.state is not State.DUE:
            return
        # A replay gets no thread: its thread may be what went wrong.
        if number not in session.threads and not bout.channel_id:
            for offer in self.on_bout_due(session.tournament, bout):
                if thread_id := await offer:
                    session.threads[number] = thread_id
        # Someone may have cancelled or been forgotten during that wait.
        tournament = session.tournament
        if tournament.over or tournament.bracket()[number].state is not State.DUE:
            return
        with suppress(Refusal):  # the channel is taken, and its table's leaving brings us back
            await self._tables.open(
                kind=Kind.BOUT,
                guild_id=row.guild_id,
                channel_id=session.threads.get(number, row.channel_id),
                language=row.language,
                players=tuple(tournament.entrants[s] for s in bout.sides if s is not None),
                terms=tournament.terms,
                tournament_id=row.id,
                bout=number,
            )
            session.threads.pop(number, None)

    async def _close_tables(self, session: TournamentSession) -> None:
        id = session.tournament.row.id
        await self._tables.call_off(lambda table: table.tournament_id == id, Ending.CANCELLED)
