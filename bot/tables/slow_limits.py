"""How many slow matches a member may have in a server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from bot.rules import Reason, Refusal
from bot.tables.table import Table
from data.queries.waiting import WaitingMatches

MOST_SLOW = 10  # with the member's own offers, and without those that they have received


class SlowLimits:
    def __init__(self, stored: WaitingMatches) -> None:
        self._stored = stored
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def admitting(self, before: Table | None, after: Table) -> AsyncIterator[None]:
        """Refuse whoever a change seats past a limit. Store it inside, before another counts."""
        seated = {player.id for player in before.players if player.ready} if before else set()
        async with self._locks.setdefault(after.guild_id, asyncio.Lock()):
            for player in after.players:
                if player.id and player.ready and player.id not in seated:
                    await self._check(after, player.id)
            yield

    async def _check(self, table: Table, user_id: int) -> None:
        seats = await self._stored.slow_seats(table.guild_id, user_id)
        elsewhere = [seat for seat in seats if seat.match_id != table.id]
        for rival in table.players:
            if rival.id not in (None, user_id) and any(s.user_id == rival.id for s in elsewhere):
                raise Refusal(Reason.SLOW_WITH_RIVAL, member=rival.id)
        if sum(seat.user_id == user_id and seat.ready for seat in elsewhere) >= MOST_SLOW:
            raise Refusal(Reason.TOO_MANY_SLOW, most=MOST_SLOW)
