"""Takes barred members out of a server's tables and sign-ups."""

from contextlib import suppress
from functools import partial

from bot.rules import Refusal
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import Scheduler
from bot.tables.referee import Referee
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tables.tables import Tables
from bot.tournaments.tournament import Stage, Tournament
from bot.tournaments.tournaments import Tournaments, TournamentSession
from data.records import Shards
from data.store import Store


class Barring:
    """It looks again at a start, and whenever a barred member turns up in a seat.

    That mends a kill, and a press that was under way at the bar. It is also how they forfeit a
    tournament's later match, which seats them with no press.
    """

    def __init__(
        self,
        store: Store,
        scheduler: Scheduler,
        tables: Tables,
        tournaments: Tournaments,
        referee: Referee,
        shards: Shards,
    ) -> None:
        self._bars = store.bars
        self._scheduler = scheduler
        self._tables = tables
        self._tournaments = tournaments
        self._referee = referee
        self._shards = shards
        self._agenda = Agenda(scheduler, self._clear)
        tables.on_changed.subscribe(self._table_changed)
        tournaments.on_changed.subscribe(self._tournament_changed)

    async def bar(self, guild_id: int, user_id: int) -> None:
        await self._bars.add(guild_id, user_id)
        await self._scheduler.attempt((self, guild_id), partial(self._clear, guild_id))

    def resume(self) -> None:
        for guild_id in filter(self._shards.own, self._bars.servers):
            self._agenda.wake(guild_id)

    async def _clear(self, guild_id: int) -> None:
        for signed in self._tournaments:
            if signed.tournament.guild_id == guild_id:
                await self._tournaments.change(signed, self._off_the_list)
        live = [s for s in self._tables if s.table.guild_id == guild_id and self._seated(s.table)]
        for session in live:
            await self._tables.change(session, self._out_of_play)
        for id in await self._bars.waiting_matches(guild_id):
            with suppress(Refusal):  # it cannot be read, and has been set aside
                await self._tables.change(await self._tables.find(id), self._out_of_play)

    def _out_of_play(self, table: Table) -> Table:
        while seated := self._seated(table):
            table = self._referee.take_out(table, seated[0])
        return table

    def _off_the_list(self, tournament: Tournament) -> Tournament:
        for user_id in self._signed_up(tournament):
            tournament = tournament.leave(user_id)
        return tournament

    def _seated(self, table: Table) -> list[int]:
        """The barred members who have to leave a table now."""
        barred = self._bars[table.guild_id]
        # Called off, a bout would be played again, and so would a roll-off that nobody finished.
        awaits_start = table.tournament_id and not table.match
        if not barred or table.ending or awaits_start or table.roll_off:
            return []
        return [p.id for p in table.players if p.id and p.id in barred and table.has_in_play(p.id)]

    def _signed_up(self, tournament: Tournament) -> list[int]:
        barred = self._bars[tournament.guild_id] if tournament.stage is Stage.SIGN_UP else ()
        return [each.id for each in tournament.entrants if each.id and each.id in barred]

    def _table_changed(self, session: TableSession, _before: Table | None) -> None:
        if self._seated(session.table):
            self._agenda.wake(session.table.guild_id)

    def _tournament_changed(self, session: TournamentSession, _before: Tournament | None) -> None:
        if self._signed_up(session.tournament):
            self._agenda.wake(session.tournament.guild_id)
