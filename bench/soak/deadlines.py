"""Watches the slow matches' deadlines from one kill to the next."""

from collections.abc import Container
from statistics import median_low

from bench.soak.audit.promises import Fault
from bench.soak.scene import Scene
from bot.rules import Forfeit, Keep, Roll
from bot.tables.table import Table


class Deadlines:
    def __init__(self, scene: Scene) -> None:
        self.faults: set[Fault] = set()
        self._scene = scene
        self._tables: list[Table] = []  # as they were before the latest kill
        self._downtime = range(0)  # that followed it, in epoch milliseconds

    def typical(self, left: Container[int]) -> float | None:
        """When a turn ends that nobody will play, in epoch seconds."""
        due = [t.due_at for t in self._tables if t.id in left and (t.due_at or 0) > self._now()]
        return median_low(filter(None, due)) / 1000 if due else None

    def note_downtime(self, seconds: float) -> None:
        """Call this just before the clock skips."""
        self._downtime = range(self._now(), self._now() + int(seconds * 1000))

    async def look(self) -> None:
        """Judge what has become of each turn since the last look."""
        ledger = self._scene.ledger
        for before in self._tables:
            after = await ledger.table(before.id)
            if after and before.match and (what := self._judge(before, after)):
                self.faults.add(Fault(what, f"match {before.id}"))
            if not (before.match or (after and after.due_at)) and before.due_at in self._downtime:
                self._scene.counts["slow offers that expired"] += 1
        self._tables, self._downtime = await ledger.waiting(), range(0)
        self._scene.counts["slow tables at rest, at each kill"] += await ledger.resting()

    def _judge(self, before: Table, after: Table) -> str | None:
        counts, due_at = self._scene.counts, before.due_at or 0
        first = next(iter(after.events[len(before.events) :]), None)
        if isinstance(first, Roll | Keep | Forfeit) and first.by_clock:
            counts["slow turns that the clock played"] += 1
            if due_at in self._downtime or due_at > self._now():
                return "the clock played a turn too soon, or one that ended in downtime"
        elif after.turn == before.turn and after.due_at != due_at:
            counts["slow turns that started afresh"] += 1
            if due_at > self._now():
                return "a deadline moved before it had passed"
        return None

    def _now(self) -> int:
        return int(self._scene.server.clock.now() * 1000)
