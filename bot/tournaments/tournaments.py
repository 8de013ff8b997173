"""Runs the tournaments: keeps their time, opens the matches that are due, and ends them."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.rules import Reason, Refusal, Rules
from bot.runtime.countdown import Countdown
from bot.runtime.runner import Runner, Session
from bot.runtime.scheduler import NotYet, Scheduler
from bot.tables.modes import Kind
from bot.tables.rows import Unreadable
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table
from bot.tables.tables import Tables
from bot.tournaments import plan
from bot.tournaments.tournament import Bout, Stage, State, Tournament
from data.queries.posts import new_post
from data.queries.tournaments import CALL, LAST_WORD
from data.records import Player, PostRow, Shards, TournamentRow
from data.signals import Signal
from data.store import Store

log = logging.getLogger(__name__)

LAST_CALL_SECONDS = 600  # at the end of a sign-up, in which members must be able to press


@dataclass(eq=False)
class TournamentSession(Session[Tournament]):
    """A tournament, with what is known of it only in memory."""

    sign_up: Countdown | None = None  # unless it is planned
    changed_at: float = field(default_factory=lambda: time.monotonic())  # its entrants
    threads: dict[int, int] = field(default_factory=dict)  # by bout, until its table is stored
    waits_for: TableSession | None = None  # a table of others, in the channel that a bout needs

    @property
    def tournament(self) -> Tournament:
        return self.state


class Tournaments(Runner[Tournament, TournamentSession]):
    """A sign-up that ran out in an outage gets more time, and a planned start is put off."""

    def __init__(self, store: Store, scheduler: Scheduler, tables: Tables) -> None:
        super().__init__(scheduler)
        # A subscriber may answer with a thread for the bout. Otherwise it is played at home.
        self.on_bout_due: Signal[[Tournament, Bout], Awaitable[int | None]] = Signal()
        self._stored = store.tournaments
        self._posts = store.posts
        self._tables = tables
        tables.on_changed.subscribe(self._table_changed)
        tables.on_closed.subscribe(lambda session: self._wake_for(session.table))

    def at(self, channel_id: int) -> TournamentSession | None:
        """The tournament that a channel is holding."""
        here = (each for each in self if each.tournament.channel_id == channel_id)
        return next((each for each in here if not each.tournament.over), None)

    def match_of(self, guild_id: int, user_id: int) -> Table | None:
        """The tournament match that a member has to play in a server."""
        here = (each.tournament for each in self if each.tournament.guild_id == guild_id)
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
        """Store a new tournament, with its organiser signed up unless it is planned for later."""
        row = TournamentRow(
            id=self._tables.sequencer.new_id(),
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
        return await self.add(self._session_for(Tournament(row, () if starts_at else (organiser,))))

    async def find(self, id: int) -> TournamentSession:
        """One that is over is always read from the store, as a void may have changed it."""
        if (session := self.get(id)) and not session.tournament.over:
            return session
        with suppress(Unreadable):
            if stored := await self._stored.get(id):
                return TournamentSession(Tournament.read(stored))
        raise Refusal(Reason.TOURNAMENT_OVER)

    def publish(self, session: TournamentSession, after: Tournament) -> None:
        before = session.tournament
        if after.entrants != before.entrants:
            session.changed_at = time.monotonic()
        # A draw, a walkover and a cancellation each bear on its matches.
        session.woken |= after.stage is not Stage.SIGN_UP and after[:2] != before[:2]
        super().publish(session, after)

    async def unretired(self, shards: Shards) -> AsyncIterator[TournamentSession]:
        for stored in await self._stored.unretired(shards):
            try:
                session = self._session_for(Tournament.read(stored))
            except Unreadable as error:
                log.warning("Set aside: %s", error)
                await self._stored.retire(stored.row.id)
            else:
                session.woken = True
                yield session

    async def save(self, before: Tournament | None, after: Tournament) -> None:
        if before is None or (after.row, after.entrants) != (before.row, before.entrants):
            # Its call tells of everything but its own progress.
            changed = before and before.with_row(called=after.row.called) != after
            await self._stored.save(
                after.row,
                after.entrants,
                _posts_due(before, after),
                call_changed=bool(changed),
                staying=before.named & after.named if before else (),
            )

    async def drop_forgotten(self, session: TournamentSession) -> None:
        tournament = session.tournament
        gone = tournament.named - await self._stored.named(tournament.id)
        await self.commit(session, tournament.forget(*gone))

    async def mark_retired(self, state: Tournament) -> None:
        await self._close_tables(state)
        await self._stored.retire(state.id)

    def next_wake(self, session: TournamentSession) -> float | None:
        if session.tournament.planned_for:
            return (plan.next_step_at(session.tournament) - self.now()) / 1000
        signing_up = session.tournament.stage is Stage.SIGN_UP
        return session.sign_up.until() if signing_up and session.sign_up else None

    async def advance(self, session: TournamentSession) -> None:
        if session.tournament.planned_for:
            await self._follow_plan(session)
        elif session.tournament.stage is Stage.SIGN_UP:
            await self._close_sign_up(session)
        elif session.tournament.stage is Stage.RUNNING:
            await self._take_in_matches(session)
            for number in session.tournament.bracket():
                await self._open_if_due(session, number)
            await self._take_in_matches(session)
            self._note_wait(session)
        else:
            await self._close_tables(session.tournament)

    def _session_for(self, tournament: Tournament) -> TournamentSession:
        session, limits = TournamentSession(tournament), self._tables.clock.time_limits
        if limits and not tournament.planned_for:
            seconds = limits.sign_up - self._tables.sequencer.age(tournament.id) / 1000
            session.sign_up = Countdown.start(seconds, self.now())
        return session

    async def _follow_plan(self, session: TournamentSession) -> None:
        tournament = session.tournament
        if self.now() < plan.next_step_at(tournament):
            return
        if await self.uptime(session) < 0:
            raise NotYet
        call = await self._posts.get((CALL, tournament.id, tournament.row.starts_at or 0))
        # One that Discord refused, or that someone deleted, would fare no better next time.
        is_out = bool(call and (call.message_id or not (call.due or call.in_doubt)))

        def step(latest: Tournament) -> Tournament:
            moved = latest.planned_for != tournament.planned_for  # so that call was not for it
            return latest if moved else plan.step(latest, self.now(), call_is_out=is_out)

        await self.change(session, step)

    async def _close_sign_up(self, session: TournamentSession) -> None:
        if not session.sign_up or session.sign_up.until():
            return
        if await self.uptime(session) >= LAST_CALL_SECONDS:
            await self.change(
                session, lambda t: t.end(Stage.EXPIRED) if t.stage is Stage.SIGN_UP else t
            )
        else:
            session.sign_up = Countdown.start(LAST_CALL_SECONDS, self.now())
            self.on_changed(session, None)

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        if before and (session.table.spot, session.table.ending) != (before.spot, before.ending):
            self._wake_for(before)

    def _wake_for(self, table: Table) -> None:
        """Wake the tournament that a table belongs to, or that waits for its channel."""
        for session in self:
            tournament = session.tournament
            bears = (
                tournament.id == table.tournament_id or tournament.channel_id == table.channel_id
            )
            if bears and tournament.stage is Stage.RUNNING:
                self.wake(session)

    async def _take_in_matches(self, session: TournamentSession) -> None:
        async with session.lock:
            matches = tuple(await self._stored.bouts(session.tournament.id))
            await self.commit(session, session.tournament.with_matches(matches))

    async def _open_if_due(self, session: TournamentSession, number: int) -> None:
        row, bout = session.tournament.row, session.tournament.bracket()[number]
        if session.tournament.over or bout.state is not State.DUE:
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

    def _note_wait(self, session: TournamentSession) -> None:
        tournament = session.tournament
        due = any(bout.state is State.DUE for bout in tournament.bracket().values())
        table = self._tables.at(tournament.channel_id) if due else None
        if table and table.table.tournament_id == tournament.id:
            table = None
        if table is not session.waits_for:
            session.waits_for = table
            self.on_changed(session, None)

    async def _close_tables(self, tournament: Tournament) -> None:
        id = tournament.id
        await self._tables.call_off(lambda table: table.tournament_id == id, Ending.CANCELLED)


def _posts_due(before: Tournament | None, after: Tournament) -> list[PostRow]:
    """Its call, and a last word for an end that people are waiting for."""
    row, where = after.row, (after.id, after.guild_id, after.channel_id)
    if after.planned_for and row.call_due and not row.called:
        return [new_post(CALL, *where, after.planned_for)]
    ended = after.over and not (before and before.over)
    awaited = after.stage is Stage.FINISHED or row.starts_at
    return [new_post(LAST_WORD, *where)] if ended and awaited else []
