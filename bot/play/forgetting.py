"""Takes a member out of every table, tournament and stored row, when they ask for that."""

from bot.play.director import TournamentDirector
from bot.play.referee import Referee
from bot.play.tables import Tables
from bot.tasks import BackgroundTasks
from data.store import Store


class Forgetting:
    """Forgets members for this process, and for the others that share its database."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        director: TournamentDirector,
        referee: Referee,
        tasks: BackgroundTasks,
    ) -> None:
        self._store = store
        self._tables = tables
        self._director = director
        self._referee = referee
        store.database.backend.on_forget.subscribe(lambda id: tasks.start(self._forget_here(id)))

    async def forget(self, user_id: int) -> None:
        await self._forget_here(user_id)
        await self._store.database.backend.spread_forget(user_id)

    async def _forget_here(self, user_id: int) -> None:
        # What is live goes first, so that nothing can write the id back.
        for tournament in self._director:
            await self._director.change(tournament, lambda each: each.forget(user_id))
        for session in self._tables:
            if session.table.seat_of(user_id) is not None:
                await self._tables.change(session, lambda each: self._referee.forget(each, user_id))
        await self._store.members.forget(user_id)
