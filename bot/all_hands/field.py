"""Everyone who has entered a contest, and how they rank."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from data.records import EntryRow, Player

MOST_HANDS = 500
ABSENT = -1  # in place of a roll-off's cargo

Merit = tuple[int, ...]  # the score, and then the cargo of each roll-off


class Ranked(NamedTuple):
    rank: int
    player: Player
    score: int
    roll_offs: Merit


class Field:
    """The entries by member. What a press needs from it takes no longer in a larger field."""

    def __init__(self, entries: Iterable[EntryRow] = (), hidden: Iterable[int | None] = ()) -> None:
        self._hidden = set(hidden)  # who may play, and are not ranked
        self._entries: dict[int | None, dict[int, EntryRow]] = {}  # then by roll-off
        self._merits: Counter[Merit] = Counter()  # of those who are ranked
        for entry in entries:
            self.put(entry)

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[EntryRow]:
        return (entry for theirs in self._entries.values() for entry in theirs.values())

    @property
    def ranked(self) -> int:
        """How many have a score."""
        return self._merits.total()

    def entry(self, user_id: int | None, roll_off: int = 0) -> EntryRow | None:
        return self._entries.get(user_id, {}).get(roll_off)

    def latest_entry(self, user_id: int) -> EntryRow | None:
        theirs = self._entries.get(user_id)
        return theirs[max(theirs)] if theirs else None

    def put(self, entry: EntryRow) -> None:
        user_id = entry.hand
        self._count(user_id, -1)
        self._entries.setdefault(user_id, {})[entry.roll_off] = entry
        self._count(user_id, +1)

    def drop(self, user_id: int) -> None:
        """Leave nothing of a member."""
        self._count(user_id, -1)
        self._entries.pop(user_id, None)
        self._hidden.discard(user_id)

    def hide(self, user_id: int, hidden: bool) -> None:
        self._count(user_id, -1)
        (self._hidden.add if hidden else self._hidden.discard)(user_id)
        self._count(user_id, +1)

    def best(self, roll_off: int = 0) -> int | None:
        """The highest score so far, in the contest itself or in one of its roll-offs."""
        scores = (merit[roll_off] for merit in self._merits if len(merit) > roll_off)
        return max((score for score in scores if score != ABSENT), default=None)

    def rank(self, user_id: int | None) -> int | None:
        """Equal merits share one."""
        merit = self.merit(user_id)
        return 1 + sum(n for other, n in self._merits.items() if other > merit) if merit else None

    def ranking(self) -> list[Ranked]:
        """Best first, and among equals whoever entered first."""
        merits = {id: merit for id in self._entries if (merit := self.merit(id))}
        ranking: list[Ranked] = []
        ranks: dict[Merit, int] = {}
        for id in sorted(merits, key=merits.__getitem__, reverse=True):
            rank = ranks.setdefault(merits[id], len(ranking) + 1)
            ranking.append(Ranked(rank, self._entries[id][0].player, merits[id][0], merits[id][1:]))
        return ranking

    def ranked_entries(self) -> dict[int, int]:
        """For the id of each entry that counts in the ranking, that of its player's first."""
        ranked = (theirs for id, theirs in self._entries.items() if self.merit(id))
        return {
            entry.match_id: theirs[0].match_id for theirs in ranked for entry in theirs.values()
        }

    def leaders(self, roll_off: int) -> list[Player]:
        """Those who share the top before a roll-off, and so play in it."""
        padding = (ABSENT,) * roll_off
        merits = {id: (m + padding)[:roll_off] for id in self._entries if (m := self.merit(id))}
        top = max(merits.values(), default=())
        return [self._entries[id][0].player for id, merit in merits.items() if merit == top]

    def merit(self, user_id: int | None) -> Merit:
        """Empty for a member who is not ranked."""
        theirs = {} if user_id in self._hidden else self._entries.get(user_id, {})
        scores = {
            number: entry.score for number, entry in theirs.items() if entry.score is not None
        }
        return tuple(scores.get(n, ABSENT) for n in range(max(scores) + 1)) if 0 in scores else ()

    def _count(self, user_id: int | None, change: int) -> None:
        if merit := self.merit(user_id):
            self._merits[merit] += change
            if not self._merits[merit]:
                del self._merits[merit]
