"""Takes a member out of every table, contest, tournament and stored row, when they ask for that."""

import asyncio
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

from bot.all_hands.contests import Contests
from bot.runtime.scheduler import Scheduler
from bot.tables.referee import Referee
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Tables
from bot.tournaments.tournament import Tournament
from bot.tournaments.tournaments import Tournaments, TournamentSession
from data.records import Player
from data.signals import Signal
from data.store import Store

WATCH_SECONDS = 15 * 60  # no command or press can be answered for longer


class Forgetting:
    """Forgets members for this process, and for the others that share its database.

    A command or press that was already under way may still seat the member, as a rematch does
    with the players that it has read. They are then forgotten again. A later one starts afresh.

    A process that was cut off or down goes by the places that were blanked in the store. It
    deletes nothing else, as the member may have started afresh since.
    """

    def __init__(
        self,
        store: Store,
        tables: Tables,
        tournaments: Tournaments,
        contests: Contests,
        referee: Referee,
        scheduler: Scheduler,
    ) -> None:
        self._store = store
        self._tables = tables
        self._tournaments = tournaments
        self._contests = contests
        self._referee = referee
        self._scheduler = scheduler
        self.on_forgotten: Signal[[], None] = Signal()
        self._overtaken: dict[int, WeakSet[asyncio.Task[Any]]] = {}  # by the member's id
        store.database.backend.on_forget.subscribe(self._insist)
        store.database.backend.on_reconnected.subscribe(self.resume)
        tables.on_changed.subscribe(self._table_changed)
        tournaments.on_changed.subscribe(self._tournament_changed)

    async def forget(self, user_id: int) -> None:
        await self._forget_here(user_id, spread=True)

    def resume(self) -> None:
        """Catch up with the forgettings that this process has not heard of."""
        self._scheduler.after(self, 0, self._catch_up)

    async def _catch_up(self) -> None:
        for tournament in self._tournaments:
            await self._tournaments.catch_up(tournament)
        await self._tables.catch_up_all()
        for contest in self._contests:
            await self._contests.catch_up(contest)
        self.on_forgotten()

    def _insist(self, user_id: int) -> None:
        """Forget a member who is not there to be told of a failure."""
        self._scheduler.after((self, user_id), 0, lambda: self._forget_here(user_id))

    async def _forget_here(self, user_id: int, *, spread: bool = False) -> None:
        await self._remove(user_id, spread)
        while self._is_seated(user_id):
            await self._remove(user_id, spread)
        others = (task for task in asyncio.all_tasks() if task is not asyncio.current_task())
        self._overtaken[user_id] = WeakSet(others)
        self._scheduler.after(
            (self, user_id, "watch"), WATCH_SECONDS, lambda: self._unwatch(user_id)
        )

    async def _unwatch(self, user_id: int) -> None:
        del self._overtaken[user_id]

    async def _remove(self, user_id: int, spread: bool) -> None:
        await self._store.tries.mark(user_id, self._scheduler.now())
        # What is live goes first, so that nothing can write the id back.
        for tournament in self._tournaments:
            await self._tournaments.change(tournament, lambda each: each.forget(user_id))
        for session in self._tables:
            if session.table.seat_of(user_id) is not None:
                await self._tables.change(session, lambda each: self._referee.forget(each, user_id))
        await self._contests.forget(user_id)
        await self._store.corrections.forget(user_id, self._scheduler.now(), spread=spread)
        await self._tables.catch_up_all()  # those that were resting
        self.on_forgotten()

    def _is_seated(self, user_id: int) -> bool:
        groups = [session.table.players for session in self._tables]
        groups += [session.tournament.entrants for session in self._tournaments]
        return any(_has(players, user_id) for players in groups)

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        self._check_newcomers(session.table.players, before.players if before else ())

    def _tournament_changed(self, session: TournamentSession, before: Tournament | None) -> None:
        self._check_newcomers(session.tournament.entrants, before.entrants if before else ())

    def _check_newcomers(self, players: Sequence[Player], before: Sequence[Player]) -> None:
        """It runs in the task that made the change, which tells when that began."""
        for id, overtaken in self._overtaken.items():
            if asyncio.current_task() in overtaken and _has(players, id) and not _has(before, id):
                self._insist(id)


def _has(players: Sequence[Player], user_id: int) -> bool:
    return any(player.id == user_id for player in players)
