"""Holds each round for all hands to its stored entries, which it ranks without the bot's code."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from bench.soak.witness import Witness
from bot.rules import Roll
from bot.tables.table import Ending, Table
from data.periods import ALL_TIME, among_all_hands
from data.records import ContestRow, Player
from data.store import Store
from tests.support.loopback import Loopback
from tests.support.players import buttons, words

MEDALS = "🥇🥈🥉"
WON = "wins among all hands"
WINS = among_all_hands(ALL_TIME)

Merits = dict[Player, tuple[int, ...]]  # a score, then each roll-off's, or -1 for none


class RoundAudit:
    def __init__(
        self, server: Loopback, witness: Witness, store: Store, counts: Counter[str]
    ) -> None:
        self._server, self._witness, self._store, self._counts = server, witness, store, counts

    async def faults(self, entries: list[Table]) -> list[str]:
        ids = self._witness.cards.keys() | {table.group_id or 0 for table in entries}
        faults = []
        for id in sorted(ids):
            own = [table for table in entries if table.group_id == id]
            faults += [f"round {id}: {fault}" async for fault in self._round(id, own)]
        self._counts.update({"rounds for all hands": len(ids), "entries": len(entries)})
        return faults if self._counts[WON] else [*faults, "no round for all hands was won"]

    async def _round(self, id: int, entries: list[Table]) -> AsyncIterator[str]:
        row = await self._store.all_hands.get(id)
        if not row or not row.ended_at:
            yield "it has no result"
            return
        self._counts["roll-offs"] += row.roll_off
        merits = _merits(row, entries)
        winner = max(merits, key=merits.__getitem__, default=None)
        for fault in (
            *_entries(row, entries),
            *_roll_offs(row, entries, merits),
            *self._announcement(row, merits, winner),
            *self._podium(row, merits),
        ):
            yield fault
        for player in {table.players[0] for table in entries}:
            wins = (await self._store.stats.totals(row.guild_id, player.id or 0, [WINS]))[WINS].won
            self._counts[WON] += wins
            if wins != (player == winner and len(merits) >= 3):
                yield f"member {player.id} has {wins} wins"

    def _announcement(
        self, row: ContestRow, merits: Merits, winner: Player | None
    ) -> Iterator[str]:
        told = [
            words(message).splitlines()[0]
            for message in self._server.messages.values()
            if buttons(message).get("hands_ranking", "").endswith(f":{row.id}")
            and words(message).startswith("🏆")
        ]
        due = [f"🏆 {winner.name} wins all hands with {merits[winner][0]}!"] if winner else []
        if told != due:
            yield f"it was announced as {told}, and not {due}"

    def _podium(self, row: ContestRow, merits: Merits) -> Iterator[str]:
        posted = self._witness.cards[row.id].keys() & self._server.messages.keys()
        self._counts["spare cards"] += len(posted - {row.message_id})
        if not (card := self._server.messages.get(row.message_id or 0)):
            return  # the winner's message stands in for a card that is gone
        if "hands_again" not in buttons(card):
            if (late := self._witness.overwritten.get(card.id)) and not late.calm:
                self._counts["podiums that a late edit and a kill left outdated"] += 1
            else:
                yield "its card never became the podium"
            return
        best = sorted(merits.values(), reverse=True)
        due = [
            (MEDALS[best.index(merits[player])], player.name, str(merits[player][0]))
            for player in sorted(merits, key=merits.__getitem__, reverse=True)[:3]
        ]
        if (shown := re.findall(rf"([{MEDALS}]) (\w+) (\d+)", words(card))) != due:
            yield f"its podium is {shown}, and not {due}"
        if merits and not re.search(rf"\b{len(merits)} ha(s|ve) played", words(card)):
            yield f"its podium does not say that {len(merits)} played"


def _merits(row: ContestRow, entries: list[Table]) -> Merits:
    """Of the members who are ranked, in the order that they entered."""
    played = sorted((table for table in entries if table.score is not None), key=lambda t: t.id)
    scores = {(table.players[0], table.roll_off or 0): table.score or 0 for table in played}
    return {
        player: tuple(scores.get((player, number), -1) for number in range(row.roll_off + 1))
        for player, roll_off in scores
        if not roll_off
    }


def _entries(row: ContestRow, entries: list[Table]) -> Iterator[str]:
    for (user, roll_off), count in Counter((t.players[0].id, t.roll_off) for t in entries).items():
        if count > 1:
            yield f"member {user} has {count} entries in roll-off {roll_off or 0}"
    for table in entries:
        rolled = any(isinstance(event, Roll) for event in table.events)
        if table.ending is not (Ending.WON if rolled else Ending.EXPIRED):
            yield f"entry {table.id} ended as {table.ending}"
        if table.rules.length != (1 if table.roll_off else row.turns):
            yield f"entry {table.id} had {table.rules.length} turns"


def _roll_offs(row: ContestRow, entries: list[Table], merits: Merits) -> Iterator[str]:
    """Each is among the tied leaders only, and they go on until one leads."""
    for number in range(1, row.roll_off + 2):
        top = max((merit[:number] for merit in merits.values()), default=())
        leaders = {player for player, merit in merits.items() if merit[:number] == top}
        if (len(leaders) > 1) != (number <= row.roll_off):
            yield f"{len(leaders)} led before roll-off {number}, and it had {row.roll_off}"
        if {table.players[0] for table in entries if table.roll_off == number} - leaders:
            yield f"someone who was beaten played in roll-off {number}"
