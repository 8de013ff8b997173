"""Calls a table's players when it is waiting for them."""

import time
from contextlib import suppress

from bot.i18n import speaking
from bot.platform.failures import DISCORD_FAILURES
from bot.rules import Hint
from bot.tables.session import Session
from bot.tables.table import Table
from cogs.delivery.context import DeliveryContext
from cogs.delivery.sender import MessageSender, NoRoute, Posted
from cogs.tables.views.pings import start_ping, turn_ping
from data.errors import StoreError

AWAY_SECONDS = 60  # without a press

TurnKey = tuple[int, int]  # a round and a seat


class Pings:
    """One table's pings: at most one in a turn, and one showing at a time.

    The id of that one is stored, so that it can be deleted after a restart.
    """

    __slots__ = (
        "_called",
        "_called_at",
        "_context",
        "_events",
        "_made_at",
        "_pinged_turn",
        "_posted",
        "_pressed_at",
        "_session",
        "_turn",
    )

    def __init__(self, context: DeliveryContext, session: Session) -> None:
        self._context = context
        self._session = session
        # Everyone counts as present now: they asked for the table, or its first message pings them.
        self._made_at = self._called_at = time.monotonic()
        self._pressed_at: dict[int | None, float] = {}
        self._turn = turn = _turn_of(session.table)
        self._posted: Posted | int | None = session.reminder_id
        self._pinged_turn = turn if self._posted else None
        self._called: tuple[int, ...] = turn[1:] if turn and self._posted else ()  # seats
        self._events = len(session.table.events)  # when they were called

    def note_press(self, user_id: int) -> None:
        self._pressed_at[user_id] = time.monotonic()

    def note_ping(self) -> None:
        """The board itself has pinged the players, and that is this turn's ping."""
        self._pinged_turn = _turn_of(self._session.table)

    async def follow(self, sender: MessageSender, *, shown: bool) -> None:
        """Ping whoever is away as the match or their turn begins, and delete a spent ping."""
        table = self._session.table
        turn = _turn_of(table)
        if shown and turn and turn != self._turn:
            starting, self._turn = self._turn is None, turn
            seats = table.live_match().playing if starting else turn[1:]
            if away := tuple(seat for seat in seats if self._is_away(table, seat)):
                await self._send(sender, away)
        await self._clear(sender)

    async def remind(self, sender: MessageSender) -> None:
        """Ping the mover, whose time is half gone."""
        if turn := _turn_of(self._session.table):
            await self._send(sender, turn[1:])
            await self._clear(sender)

    async def dismiss(self, sender: MessageSender, user_id: int) -> None:
        """Take a player who has answered the call off it."""
        seat = self._session.table.seat_of(user_id)
        self._called = tuple(called for called in self._called if called != seat)
        await self._clear(sender)

    def _is_away(self, table: Table, seat: int) -> bool:
        user_id, now = table.players[seat].id, time.monotonic()
        just_called = now - self._called_at < AWAY_SECONDS and seat in self._awaited(table)
        pressed_at = self._pressed_at.get(user_id, self._made_at)
        return bool(user_id) and now - pressed_at >= AWAY_SECONDS and not just_called

    def _awaited(self, table: Table) -> set[int]:
        """The seats that the ping names, less those that have moved or dropped out since."""
        if not (self._posted and table.match) or table.ending:
            return set()
        moved = {e.seat for e in table.events[self._events :] if not isinstance(e, Hint)}
        return set(self._called) & set(table.match.playing) - moved

    async def _send(self, sender: MessageSender, seats: tuple[int, ...]) -> None:
        table, deadline = self._session.table, self._session.deadline
        turn = _turn_of(table)
        if not (turn and deadline) or turn == self._pinged_turn or self._context.busy:
            return
        if table.mode.private or (table.guest and table.mode.computer):  # no unasked DM
            return
        if turn[1] in seats:
            self._pinged_turn = turn
        with speaking(table.language), suppress(NoRoute, StoreError, *DISCORD_FAILURES):
            view = (
                turn_ping(table, turn[1], deadline)
                if seats == turn[1:]
                else start_ping(table, seats)
            )
            posted = await sender.send(view, [table.players[seat].id or 0 for seat in seats])
            older, self._posted = self._posted, posted
            self._called, self._called_at, self._events = seats, time.monotonic(), len(table.events)
            if older:
                await sender.remove(older)
            await self._store_id()

    async def _clear(self, sender: MessageSender) -> None:
        if (posted := self._posted) and not self._awaited(self._session.table):
            self._posted = None
            await sender.remove(posted)
            with suppress(StoreError):
                await self._store_id()

    async def _store_id(self) -> None:
        posted, matches = self._posted, self._context.services.store.matches
        id = posted if posted is None or isinstance(posted, int) else posted.id
        await matches.note_reminder(self._session.table.id, id)


def _turn_of(table: Table) -> TurnKey | None:
    return (table.match.round, table.match.mover) if table.match and not table.ending else None
