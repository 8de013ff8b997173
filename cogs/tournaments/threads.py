"""Makes a thread for each of a tournament's matches, and archives it afterwards."""

import discord

from bot.i18n import speaking
from bot.platform.failures import DISCORD_FAILURES, with_timeout
from bot.platform.permissions import FOR_THREADS, missing, permissions_in
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import NotYet
from bot.tables.session import TableSession
from bot.tables.table import Table
from bot.tournaments.tournament import Bout, Tournament
from cogs.delivery.context import DeliveryContext
from cogs.delivery.sender import MessageSender
from cogs.tournaments.views.rounds import thread_name
from data.queries.matches import WINNER

# Buttons are unreliable in an archived thread, so the players first get time for Review and Verify.
LINGER_SECONDS = 300
FORGOTTEN_AFTER = 3_600_000  # by then Discord has put an idle thread away itself


class BoutThreads:
    """The threads of tournament matches. As their creator, the bot may archive them."""

    def __init__(self, context: DeliveryContext) -> None:
        self._context = context
        self._services = services = context.services
        self._agenda = Agenda(services.scheduler, self._archive)  # by the match's id
        services.tables.on_changed.subscribe(self._table_changed)
        services.tables.on_closed.subscribe(self._table_closed)
        context.on_ready.subscribe(lambda: services.tasks.start(self._resume()))

    async def make(self, tournament: Tournament, bout: Bout) -> int | None:
        """Return a new thread's id, or None if there can be none."""
        row, client = tournament.row, self._context.client
        channel = client.get_channel(row.channel_id)
        lacking = missing(permissions_in(client, row.guild_id, row.channel_id), *FOR_THREADS)
        if lacking or not isinstance(channel, discord.TextChannel):
            return None
        with speaking(row.language):
            name = thread_name(tournament, bout)
        try:
            return (await self._context.new_thread(channel, name)).id
        except DISCORD_FAILURES as error:
            self._services.metrics.note_failure(error)
            return None

    def _table_changed(self, session: TableSession, before: Table | None) -> None:
        table = session.table
        if table.tournament_id and table.match and before and not before.match:
            self._services.tasks.start(self._remove_line(table))

    async def _remove_line(self, table: Table) -> None:
        """Delete Discord's "started a thread", as a round of those buries the bracket.

        That line is the bot's own message, and has the id of its thread.
        """
        home = self._services.tournaments.get(table.tournament_id or 0)
        if home and home.tournament.channel_id != table.channel_id:
            sender = MessageSender(self._context, home.tournament.channel_id, table.guild_id)
            await sender.wait_for_pacer(None)
            await sender.delete(table.channel_id)

    def _table_closed(self, session: TableSession) -> None:
        if session.table.tournament_id:
            self._archive_later(session.table.id)

    async def _resume(self) -> None:
        """Archive the threads that the last process did not get to."""
        since = self._services.now() - FORGOTTEN_AFTER
        for match_id in await self._services.store.tournaments.ended_since(since):
            self._archive_later(match_id)

    def _archive_later(self, match_id: int) -> None:
        self._agenda.wake(match_id, self._services.now() + LINGER_SECONDS * 1000)

    async def _archive(self, match_id: int) -> None:
        thread_id = await self._services.store.tournaments.thread_of(match_id)
        thread = self._context.client.get_channel(thread_id or 0)
        if not isinstance(thread, discord.Thread) or thread.archived:
            return
        if (winner := await self._services.store.posts.get((WINNER, match_id, 0))) and winner.due:
            raise NotYet  # that message would open the thread again
        await self._context.pacer.wait()
        # Archiving would end whatever has been started there since.
        services, id = self._services, thread.id
        if (
            services.tables.in_channel(id)
            or services.tournaments.at(id)
            or services.contests.at(id)
        ):
            return
        try:
            await with_timeout(thread.edit(archived=True))
        except DISCORD_FAILURES as error:
            self._services.metrics.note_failure(error)
