"""A contest, which members know as a round for all hands: one-seat tables with a deadline."""

import asyncio
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bot.all_hands.field import Field
from bot.rules import Format
from bot.runtime.runner import Session
from bot.tables.table import Table, Terms
from data.queries.all_hands import LEAST_FOR_A_WIN, Win
from data.records import ContestRow, EntryRow, Player

TURNS, USUAL_TURNS = range(1, 6), 3
MINUTES, USUAL_MINUTES = range(1, 24 * 60 + 1), 3


class EntryRank(NamedTuple):
    """Where a member stands in a contest, for their board to show."""

    to_beat: int | None
    rank: int | None
    ranked: int
    closes_at: int | None  # None once the contest is over


class Flaw(Enum):
    """Why a closed contest has no win on the leaderboard."""

    VOID = auto()
    TOO_FEW = auto()
    PAST_CAP = auto()


@dataclass(eq=False)
class Contest(Session[ContestRow]):
    """One contest in memory. `hands` only holds what has been committed."""

    hands: Field = field(default_factory=Field)
    win: Win | None = None  # once it is over and has been read from the store
    overdue: bool = False  # its time, or that of its roll-off, is up
    delayed_since: int | None = None  # a game night's card, by anything but a wait in the queue
    entering: dict[int, asyncio.Event] = field(default_factory=dict)  # whose table is being stored

    @property
    def row(self) -> ContestRow:
        return self.state

    @property
    def over(self) -> bool:
        return self.row.over

    @property
    def terms(self) -> Terms:
        row = self.row
        return Terms(Format.TOTAL, 1 if row.roll_off else row.turns, row.house_rule)

    @property
    def roll_off_seconds(self) -> int:
        """A tenth of the contest's time, from one minute to ten: a long one's players are away."""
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
        """Whether the contest or its roll-off should be closed now."""
        if self.over or self.overdue or not self.row.roll_off:
            return self.overdue and not self.over
        return len(self.contenders) < 2 or not self.awaited

    @property
    def flaw(self) -> Flaw | None:
        if self.win is None or self.win.counted:
            return None
        if not self.win.stands:
            return Flaw.VOID if self.win.awarded else None
        if self.hands.ranked < LEAST_FOR_A_WIN:
            return Flaw.TOO_FEW
        return Flaw.PAST_CAP if self.win.counted is False else None

    def rank_of(self, table: Table) -> EntryRank | None:
        """None while the clock has tables to finish, as any rank would be false."""
        if self.overdue and not self.over:
            return None
        hands, closes_at = self.hands, None if self.over else self.row.closes_at
        # In a roll-off, whoever has rolled is ahead only of those who have yet to.
        undecided = not self.over and table.players[0].id in {p.id for p in self.contenders}
        rank = None if undecided else hands.rank(table.players[0].id)
        return EntryRank(hands.best(table.roll_off or 0), rank, hands.ranked, closes_at)


def entry_row(table: Table) -> EntryRow:
    (player,) = table.players
    return EntryRow(
        table.id, player.id or 0, player, table.roll_off or 0, not table.ending, table.score
    )
