"""A round for all hands: a group of one-seat tables with a deadline."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.all_hands.field import Field
from bot.rules import Format
from bot.tables.table import Table, Terms
from data.records import ContestRow, EntryRow, Player

TURNS, USUAL_TURNS = range(1, 6), 3
MINUTES, USUAL_MINUTES = range(1, 24 * 60 + 1), 3


class EntryRank(NamedTuple):
    """Where a member stands in a round, for their board to show."""

    to_beat: int | None
    rank: int | None
    ranked: int
    closes_at: int | None  # None once the round is over


@dataclass(eq=False)
class Contest:
    """One round in memory. `row` and `hands` only hold what has been committed."""

    row: ContestRow
    hands: Field = field(default_factory=Field)
    overdue: bool = False  # the time for the round, or for its roll-off, is up
    timer: asyncio.TimerHandle | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    entering: dict[int, asyncio.Event] = field(default_factory=dict)  # whose table is being stored

    @property
    def over(self) -> bool:
        return self.row.ended_at is not None

    @property
    def terms(self) -> Terms:
        row = self.row
        return Terms(Format.TOTAL, 1 if row.roll_off else row.turns, row.house_rule)

    @property
    def roll_off_seconds(self) -> int:
        """A tenth of the round's time, from one minute to ten: a long round's players are away."""
        return min(max(60, 6 * self.row.minutes), 600)

    @property
    def contenders(self) -> list[Player]:
        """The players of the roll-off, if there is one."""
        return self.hands.leaders(self.row.roll_off) if self.row.roll_off else []

    @property
    def awaited(self) -> list[Player]:
        """The players of the roll-off who have yet to finish their turn."""
        entries = {p: self.hands.entry(p.id, self.row.roll_off) for p in self.contenders}
        return [player for player, entry in entries.items() if not entry or entry.live]

    @property
    def is_due(self) -> bool:
        """Whether the round or its roll-off should be closed now."""
        if self.over or self.overdue or not self.row.roll_off:
            return self.overdue and not self.over
        return len(self.contenders) < 2 or not self.awaited

    def placing(self, table: Table) -> EntryRank | None:
        """None while the clock has tables to finish, as any place would be false."""
        if self.overdue and not self.over:
            return None
        hands, closes_at = self.hands, None if self.over else self.row.closes_at
        rank = hands.rank(table.players[0].id)
        return EntryRank(hands.best(table.roll_off or 0), rank, hands.ranked, closes_at)


def entry_row(table: Table) -> EntryRow:
    return EntryRow(table.id, table.players[0], table.roll_off or 0, not table.ending, table.score)
