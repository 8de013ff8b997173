"""Calls a table's players when it is waiting for them."""

import math
import time
from contextlib import suppress
from typing import NamedTuple, Self

from bot.i18n import speaking
from bot.rules import MAX_PLAYERS, Hint
from bot.tables.session import TableSession
from bot.tables.table import Table
from cogs.delivery.post import Notice, Post
from cogs.delivery.posts import Posts
from cogs.tables.views.pings import start_ping, turn_ping
from data.errors import StoreError
from data.queries.matches import TURN_PING
from data.queries.posts import new_post
from data.records import PostRow

AWAY_SECONDS = 60  # without a press

TurnKey = tuple[int, int]  # a round and a seat


class Call(NamedTuple):
    """Whom a ping names. Its post's number holds this, so that it outlasts a restart."""

    events: int  # that the table had by then
    seats: frozenset[int]

    @property
    def number(self) -> int:
        return self.events << MAX_PLAYERS | sum(1 << seat for seat in self.seats)

    @classmethod
    def of(cls, number: int) -> Self:
        seats = frozenset(seat for seat in range(MAX_PLAYERS) if number >> seat & 1)
        return cls(number >> MAX_PLAYERS, seats)


class Pings:
    """One table's pings: at most one in a turn, and one showing at a time."""

    __slots__ = (
        "_call",
        "_called_at",
        "_dismissed",
        "_made_at",
        "_pinged_turn",
        "_post",
        "_posts",
        "_pressed_at",
        "_session",
        "_turn",
        "_uncalled",
    )

    def __init__(self, posts: Posts, session: TableSession) -> None:
        self._posts = posts
        self._session = session
        table = session.table
        # It begins with no press of its players', who are then called however busy the bot is.
        self._uncalled = table.begins_when_shown or (table.mode.assigned and len(table.events) == 1)
        # Otherwise they count as present: they asked for the table, or its invitation pings them.
        self._made_at = self._called_at = time.monotonic()
        self._pressed_at: dict[int | None, float] = {}
        self._turn = None if self._uncalled else table.turn
        self._pinged_turn: TurnKey | None = None
        self._call: Call | None = None  # the latest
        self._post: Post | None = None  # its message, until that is being taken down
        self._dismissed: tuple[int | None, ...] = ()  # seats that have answered it

    def note_press(self, user_id: int) -> None:
        self._pressed_at[user_id] = time.monotonic()

    def has_just_pressed(self, user_id: int) -> bool:
        return time.monotonic() - self._pressed_at.get(user_id, -math.inf) < AWAY_SECONDS

    async def follow(self, *, shown: bool) -> None:
        """Ping whoever is away as the match or their turn begins, and take down a spent ping."""
        table = self._session.table
        turn = table.turn
        if shown and turn and turn != self._turn:
            starting, self._turn = self._turn is None, turn
            seats = table.live_match().playing if starting else turn[1:]
            if away := frozenset(s for s in seats if self._uncalled or self._is_away(table, s)):
                await self._claim(away)
            self._uncalled = False
        if self._post and not self._awaited():
            self._take_down()

    async def remind(self) -> None:
        """Ping the mover, whose time is half gone."""
        if turn := self._session.table.turn:
            await self._claim(frozenset(turn[1:]))

    def dismiss(self, user_id: int) -> None:
        """Take a player who has answered the call off it."""
        self._dismissed += (self._session.table.seat_of(user_id),)
        if not self._awaited():
            self._take_down()

    def draw(self, row: PostRow) -> Notice | None:
        table, deadline, call = self._session.table, self._session.deadline, Call.of(row.number)
        turn = table.turn
        if self._call is None and turn and _awaited(table, call):  # the last process made it
            self._note(call, row, turn)
        if not turn or call != self._call or not self._awaited():
            return None
        with speaking(table.language):
            to_mover = call.seats == {turn[1]}
            seats = sorted(call.seats)
            view = (
                turn_ping(table, turn[1], deadline or 0) if to_mover else start_ping(table, seats)
            )
        return Notice(view, pings=[table.players[s].id or 0 for s in seats], stale=not deadline)

    def _is_away(self, table: Table, seat: int) -> bool:
        user_id, now = table.players[seat].id, time.monotonic()
        just_called = now - self._called_at < AWAY_SECONDS and seat in self._awaited()
        pressed_at = self._pressed_at.get(user_id, self._made_at)
        return bool(user_id) and now - pressed_at >= AWAY_SECONDS and not just_called

    def _awaited(self) -> set[int]:
        called = _awaited(self._session.table, self._call) if self._call else set()
        return called.difference(self._dismissed)

    async def _claim(self, seats: frozenset[int]) -> None:
        table, context = self._session.table, self._posts.context
        turn = table.turn
        if not (turn and self._session.deadline) or turn == self._pinged_turn:
            return
        if context.busy and not self._uncalled:
            return
        if table.mode.private or table.waits_long:  # a slow match's commits claim its pings
            return
        call = Call(len(table.events), seats)
        row = new_post(TURN_PING, table.id, table.guild_id, table.channel_id, call.number)
        self._take_down()
        self._note(call, row, turn)
        with suppress(StoreError):
            await context.services.store.posts.claim(row)

    def _note(self, call: Call, row: PostRow, turn: TurnKey) -> None:
        self._call, self._called_at, self._dismissed = call, time.monotonic(), ()
        self._post = self._posts[row]
        if turn[1] in call.seats:
            self._pinged_turn = turn

    def _take_down(self) -> None:
        if self._post:
            self._post.refresh()
        self._post = None


def _awaited(table: Table, call: Call) -> set[int]:
    """The seats that a ping names, less those that have moved or dropped out since."""
    if not table.match or table.ending:
        return set()
    moved = {event.seat for event in table.events[call.events :] if not isinstance(event, Hint)}
    return set(call.seats).intersection(table.match.playing) - moved
