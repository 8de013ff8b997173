"""The ping that tells a player that their time is running out."""

from contextlib import suppress

from bot.i18n import speaking
from bot.platform.failures import DISCORD_FAILURES
from bot.play.session import Session
from cogs.delivery.sender import MessageSender, NoRoute, Posted
from cogs.views.board import reminder_view
from data.errors import StoreError
from data.matches import Matches


class Reminder:
    """One table's reminder. Its id is stored, so that it can be deleted after a restart."""

    __slots__ = ("_matches", "_posted", "_session", "_version")

    def __init__(self, session: Session, matches: Matches) -> None:
        self._session = session
        self._matches = matches
        self._posted: Posted | int | None = session.reminder_id
        self._version = session.table.version

    async def send(self, sender: MessageSender) -> None:
        """Ping the mover, unless a reminder is already showing."""
        table, deadline = self._session.table, self._session.deadline
        if self._posted or table.ending or not table.match or not deadline:
            return
        if table.guest and table.mode.computer:  # it could be an unasked DM
            return
        mover = table.players[table.match.mover]
        with speaking(table.language), suppress(NoRoute, *DISCORD_FAILURES):
            posted = await sender.send(reminder_view(table, mover, deadline), [mover.id or 0])
            self._posted, self._version = posted, table.version
            await self._matches.note_reminder(table.id, posted.id)
            await self.clear(sender)

    async def clear(self, sender: MessageSender) -> None:
        """Delete the reminder if the table has moved on since."""
        table, posted = self._session.table, self._posted
        if posted and (table.ending or table.version != self._version):
            self._posted = None
            await sender.remove(posted)
            with suppress(StoreError):
                await self._matches.note_reminder(table.id, None)
