"""Keeps the time of planned tournaments: has their entrants called, and starts them."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

from bot.runtime.sequencer import made_at
from bot.runtime.tasks import RETRY_SECONDS, BackgroundTasks
from bot.tables.timekeeper import IsConnected
from bot.tournaments.tournament import MIN_ENTRANTS, Stage, Tournament
from bot.tournaments.tournaments import Tournaments, TournamentSession
from data.signals import Signal

SOONEST, FURTHEST = timedelta(minutes=1), timedelta(weeks=1)

MINUTE = 60_000
NOTICE = 5 * MINUTE  # from the call to the start
STILL_THERE = 2 * MINUTE  # after the start was due, those who were called are still waiting
TOO_LATE = 60 * MINUTE  # after the start was due, a new call would find too few of them
LONGEST_SLEEP = 60 * MINUTE  # a timer does not follow the host's clock when that is set


class Planner:
    """Takes each planned tournament through its steps, by what is stored and the time of day."""

    def __init__(
        self,
        director: Tournaments,
        tasks: BackgroundTasks,
        now: Callable[[], int],
        is_connected: IsConnected,
    ) -> None:
        # A subscriber pings the entrants, and answers False if it should be asked again.
        self.on_call_due: Signal[[TournamentSession], Awaitable[bool]] = Signal()
        self._director = director
        self._tasks = tasks
        self._now = now
        self._is_connected = is_connected
        self._timers: dict[TournamentSession, asyncio.TimerHandle] = {}
        director.on_changed.subscribe(lambda session, before: self._watch(session))
        director.on_closed.subscribe(self._drop)

    def resume(self) -> None:
        """Take up the plans that the last process left, once their entrants can be called."""
        for session in self._director:
            self._watch(session)

    def _watch(self, session: TournamentSession) -> None:
        if session not in self._timers:
            self._sleep(session, at_least=0)

    def _drop(self, session: TournamentSession) -> None:
        if timer := self._timers.pop(session, None):
            timer.cancel()

    def _sleep(self, session: TournamentSession, at_least: float) -> None:
        if session.tournament.planned_for:
            wait = min(_next_step_at(session.tournament) - self._now(), LONGEST_SLEEP)
            self._timers[session] = self._tasks.start_after(
                max(wait / 1000, at_least), lambda: self._wake(session)
            )

    async def _wake(self, session: TournamentSession) -> None:
        pause = RETRY_SECONDS[0]
        try:
            if self._is_connected(session.tournament.row.guild_id, None):
                await self._director.change(session, lambda each: _at(self._now(), each))
                if await self._call_if_due(session):
                    pause = 0
        finally:
            self._sleep(session, at_least=pause)

    async def _call_if_due(self, session: TournamentSession) -> bool:
        """Return False if a call is due and has not gone out."""
        tournament = session.tournament
        if tournament.row.called or not _is_due(self._now(), tournament):
            return True
        if not any([await call for call in self.on_call_due(session)]):
            return False
        await self._director.change(session, lambda each: each.with_row(called=True))
        return True


def _at(now: int, tournament: Tournament) -> Tournament:
    """Start, put off or end a tournament, so that none starts while its entrants are unwarned."""
    if not (tournament.planned_for and _is_due(now, tournament)):
        return tournament
    late, called = now - tournament.planned_for, tournament.row.called
    if late > TOO_LATE:
        return tournament.end(Stage.MISSED)
    if late > (STILL_THERE if called else -_notice(tournament) // 2):
        return tournament.with_row(starts_at=now + NOTICE, called=False)
    if not called:
        return tournament
    enough = len(tournament.entrants) >= MIN_ENTRANTS
    return tournament.start() if enough else tournament.end(Stage.EXPIRED)


def _is_due(now: int, tournament: Tournament) -> bool:
    return bool(tournament.planned_for) and now >= _next_step_at(tournament)


def _next_step_at(tournament: Tournament) -> int:
    row = tournament.row
    return (row.starts_at or 0) - (0 if row.called else _notice(tournament))


def _notice(tournament: Tournament) -> int:
    """A sign-up of a few minutes is called halfway, when there is someone to call."""
    row = tournament.row
    return max(0, min(NOTICE, ((row.starts_at or 0) - made_at(row.id)) // 2))
