"""Gives each tournament its message and its matches' threads, and has those follow it."""

from bot.tournaments.tournament import Tournament
from bot.tournaments.tournaments import TournamentSession
from cogs.delivery.context import DeliveryContext
from cogs.delivery.restored import redraw_restored
from cogs.tournaments.bracket import Bracket, looks_different
from cogs.tournaments.threads import BoutThreads


class Brackets:
    """Every live tournament's message. It subscribes to the director, so no caller redraws one."""

    def __init__(self, context: DeliveryContext) -> None:
        self._context = context
        self._director = director = context.services.tournaments
        self._brackets = {session: Bracket(context, session) for session in director}
        self._restored = list(self._brackets.values())
        self._threads = BoutThreads(context)
        self._subscriptions = [
            director.on_changed.subscribe(self._changed),
            director.on_closed.subscribe(self._closed),
            director.on_bout_due.subscribe(self._threads.make),
            context.services.tables.on_closed.subscribe(self._threads.table_closed),
            context.services.planner.on_call_due.subscribe(lambda session: self[session].call()),
        ]

    def __getitem__(self, session: TournamentSession) -> Bracket:
        return self._brackets[session]

    def look_for(self, session: TournamentSession) -> None:
        """Redraw a bracket, which posts it again if it is gone, or cancels if its channel is."""
        if bracket := self._brackets.get(session):  # it may still be being stored
            bracket.refresh()

    async def start(self) -> None:
        """Take up the tournaments that were live before this was made."""
        self._director.resume()
        self._context.services.planner.resume()
        self._context.services.tasks.start(self._threads.resume())
        restored, self._restored = self._restored, []
        await redraw_restored(self._context, restored)

    def close(self) -> None:
        """Stop following the tournaments."""
        for unsubscribe in self._subscriptions:
            unsubscribe()
        for bracket in self._brackets.values():
            bracket.close()

    def _changed(self, session: TournamentSession, before: Tournament | None) -> None:
        if before is None and session not in self._brackets:
            self._brackets[session] = Bracket(self._context, session)
        bracket = self._brackets.get(session)
        if bracket and (before is None or looks_different(session.tournament, before)):
            bracket.refresh()

    def _closed(self, session: TournamentSession) -> None:
        self._brackets.pop(session, None)
