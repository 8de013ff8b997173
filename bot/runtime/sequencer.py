"""Ids and times of ending, which keep rising when the host's clock steps back."""

import itertools
import secrets
from collections.abc import Callable

from data.records import DAY
from data.store import Store

SERIAL_BITS = 20  # of an id, below its time
# An ending further ahead came from a wrong date. Following it would empty today's leaderboards.
MAX_LEAD = DAY


class Sequencer:
    """Gives the clock's time, or just after the last time given if the clock is behind that."""

    def __init__(self, store: Store, now: Callable[[], int]) -> None:
        self._store = store
        self._now = now
        self._made_at = self._ended_at = 0
        self._serial = itertools.count(secrets.randbits(SERIAL_BITS))  # keeps processes apart

    async def restore(self) -> None:
        """Go on from where the last process stopped."""
        matches, tournaments = self._store.matches, self._store.tournaments
        self._made_at = made_at(max(await matches.last_id(), await tournaments.last_id()))
        self._ended_at = await matches.last_ended_at(until=self._now() + MAX_LEAD)

    def new_id(self) -> int:
        self._made_at = max(self._now(), self._made_at + 1)
        return self._made_at << SERIAL_BITS | next(self._serial) % (1 << SERIAL_BITS)

    def ended_at(self) -> int:
        """The time for a match that ends now, which puts its result after all the others."""
        now = self._now()
        self._ended_at = self._ended_at + 1 if now <= self._ended_at <= now + MAX_LEAD else now
        return self._ended_at

    def age(self, id: int) -> int:
        """The milliseconds that are known to have passed since an id was made."""
        return max(self._now(), self._made_at) - made_at(id)


def made_at(id: int) -> int:
    """The time in an id."""
    return id >> SERIAL_BITS
