"""Which live table occupies which spot, so that no two share one."""

from bot.rules import Reason, Refusal
from bot.tables.session import TableSession
from bot.tables.table import Spot


class Spots:
    def __init__(self) -> None:
        self._by_channel: dict[int, dict[Spot, TableSession]] = {}

    def in_channel(self, channel_id: int) -> dict[Spot, TableSession]:
        return self._by_channel.get(channel_id, {})

    def take(self, spot: Spot | None, session: TableSession) -> bool:
        """Take a spot if it is free, and return whether the table has what it needs."""
        if spot is None:
            return True
        return self._by_channel.setdefault(spot[0], {}).setdefault(spot, session) is session

    def insist_on(self, spot: Spot | None, session: TableSession) -> None:
        """Take a spot, or raise the refusal that says what is in the way."""
        if not self.take(spot, session):
            their_own = spot and len(spot) == 2 and spot[1]
            raise Refusal(Reason.PLAYING_COMPUTER if their_own else Reason.CHANNEL_BUSY)

    def free(self, spot: Spot | None, session: TableSession, *, unless: Spot | None = None) -> None:
        if spot and spot != unless and (here := self.in_channel(spot[0])).get(spot) is session:
            del here[spot]
            if not here:
                del self._by_channel[spot[0]]
