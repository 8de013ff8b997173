"""Runs the rounds for all hands: seats each member, keeps the deadline and finds the winner."""

import asyncio
from collections.abc import Callable, Iterator
from typing import Any

from bot.play.all_hands import AllHands, entry_row
from bot.play.field import LEAST_FOR_A_WIN, MOST_HANDS, Field
from bot.play.modes import Kind
from bot.play.referee import Referee
from bot.play.session import Session
from bot.play.table import Ending, Table
from bot.play.tables import Tables
from bot.rules import Reason, Refusal, Roll
from bot.tasks import RETRY_SECONDS, BackgroundTasks
from data.errors import StoreError
from data.records import AllHandsRow, EntryRow, Player, Shards
from data.signals import Signal
from data.store import Store

AT_ONCE = 5  # tables that the clock finishes in one go, so that presses elsewhere get in between


class AllHandsDirector:
    """Keeps the live rounds. Each step follows from what is stored, so it is safe to repeat."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        referee: Referee,
        tasks: BackgroundTasks,
        now: Callable[[], int],
    ) -> None:
        self.on_changed: Signal[[AllHands], None] = Signal()
        self.on_closed: Signal[[AllHands], None] = Signal()  # it has left memory
        self._stored = store.all_hands
        self._tables = tables
        self._referee = referee
        self._tasks = tasks
        self._now = now
        self._rounds: dict[int, AllHands] = {}
        tables.on_changed.subscribe(self._table_changed)

    def __iter__(self) -> Iterator[AllHands]:
        return iter(list(self._rounds.values()))

    def at(self, channel_id: int) -> AllHands | None:
        return next((r for r in self if r.row.channel_id == channel_id and not r.over), None)

    async def find(self, id: int) -> AllHands:
        """A live round, or one that is over, read from the store."""
        if round := self._rounds.get(id):
            return round
        if (row := await self._stored.get(id)) and row.ended_at:
            return AllHands(row, Field(await self._stored.entries(row)))
        raise Refusal(Reason.ROUND_GONE)

    async def open(self, *, minutes: int, **fields: Any) -> AllHands:
        """Store a new round with these of its row's fields, and start its clock."""
        closes_at = self._now() + minutes * 60_000
        row = AllHandsRow(id=self._tables.new_id(), minutes=minutes, closes_at=closes_at, **fields)
        round = self._rounds[row.id] = AllHands(row)
        try:
            async with round.lock:
                await self._commit(round, row)
        except BaseException:
            del self._rounds[row.id]
            raise
        self._set_timer(round)
        return round

    async def restore(self, shards: Shards) -> None:
        """Load the rounds that the last process left. Their clocks wait for `resume`."""
        for row in await self._stored.on_show(shards):
            round = self._rounds[row.id] = AllHands(row, Field(await self._stored.entries(row)))
            round.overdue = not row.roll_off and row.closes_at <= self._now()

    def resume(self) -> None:
        for round in self:
            if round.row.roll_off and not (round.over or round.timer):
                # It is short, and its players may have had none of it.
                round.row = round.row._replace(closes_at=self._roll_off_ends(round))
            self._set_timer(round)
            self._tasks.start(self._advance(round))

    async def enter(self, round: AllHands, player: Player, language: str) -> int:
        """The id of a member's table: a new one if they have a turn to take, or else their last."""
        user_id = player.id
        assert user_id is not None
        while first_tap := round.entering.get(user_id):
            await first_tap.wait()
        roll_off, hands = round.row.roll_off, round.hands
        invited = not roll_off or any(each.id == user_id for each in round.contenders)
        if round.over or round.overdue or not invited or hands.entry(user_id, roll_off):
            if entry := hands.latest_entry(user_id):
                return entry.match_id
            raise Refusal(Reason.ROUND_CLOSED)
        if not roll_off and len(hands) + len(round.entering) >= MOST_HANDS:
            raise Refusal(Reason.TABLE_FULL, most=MOST_HANDS)
        round.entering[user_id] = asyncio.Event()
        try:
            return (await self._seat(round, player, language)).table.id
        finally:
            round.entering.pop(user_id).set()

    async def note(self, round: AllHands, **messages: int | None) -> None:
        """Store which messages a round has. That changes nothing that they show."""
        async with round.lock:
            row = round.row._replace(**messages)  # type: ignore[arg-type]
            await self._stored.save(row)
            round.row = row

    async def close_early(self, round: AllHands) -> None:
        async with round.lock:
            if round.over or round.overdue or round.row.roll_off:
                raise Refusal(Reason.ROUND_CLOSED)
            await self._commit(round, round.row._replace(closes_at=self._now()))
            round.overdue = True
        self._tasks.start(self._advance(round))

    async def forget(self, user_id: int) -> None:
        for round in self:
            async with round.lock:
                if round.row.host_id == user_id:
                    await self._commit(round, round.row._replace(host_id=None))
                if round.hands.latest_entry(user_id):
                    round.hands.drop(user_id)
                    self._entries_changed(round)

    async def retire(self, round: AllHands) -> None:
        """Let go of a round once its end has been shown."""
        await self._stored.retire(round.row.id)
        self._rounds.pop(round.row.id, None)
        self.on_closed(round)

    def _table_changed(self, session: Session, before: Table | None) -> None:
        table = session.table
        round = self._rounds.get(table.group_id or 0)
        if round and table.players[0].id and (before is None or table.ending != before.ending):
            round.hands.put(entry_row(table))
            self._entries_changed(round)

    def _changed(self, round: AllHands) -> None:
        if round.row.id in self._rounds:  # one retired meanwhile must get no second card
            self.on_changed(round)

    def _entries_changed(self, round: AllHands) -> None:
        self._changed(round)
        if round.row.roll_off:  # it ends as soon as all have rolled
            self._tasks.start(self._advance(round))

    def _set_timer(self, round: AllHands) -> None:
        def run_out() -> None:
            round.overdue = True
            self._tasks.start(self._advance(round))

        if round.timer:
            round.timer.cancel()
        if not round.over:
            seconds = max(0, round.row.closes_at - self._now()) / 1000
            round.timer = asyncio.get_running_loop().call_later(seconds, run_out)

    def _roll_off_ends(self, round: AllHands) -> int:
        return self._now() + round.roll_off_seconds * 1000

    async def _commit(
        self, round: AllHands, row: AllHandsRow, winner: EntryRow | None = None
    ) -> None:
        await self._stored.save(row, winner)
        round.row = row
        self._changed(round)

    async def _seat(self, round: AllHands, player: Player, language: str) -> Session:
        row = round.row
        return await self._tables.open(
            kind=Kind.ENTRY,
            guild_id=row.guild_id,
            channel_id=row.channel_id,
            language=language,
            players=(player,),
            terms=round.terms,
            group_id=row.id,
            roll_off=row.roll_off or None,
        )

    async def _advance(self, round: AllHands) -> None:
        async with round.lock:
            try:
                while round.is_due:
                    round.overdue = True
                    nobody_came = await self._finish_tables(round)
                    await self._decide(round, at_once=nobody_came)
            except StoreError:
                self._tasks.start_after(RETRY_SECONDS[0], lambda: self._advance(round))
                raise

    async def _finish_tables(self, round: AllHands) -> bool:
        """Play on for those who have rolled. Return whether nobody came to a roll-off.

        The clock then rolls for them all, as someone must win.
        """
        while round.entering:
            await next(iter(round.entering.values())).wait()
        row, contenders = round.row, round.contenders
        # Finished tables too, as a fault may have cut the clock's own rolls short.
        wanted = [e for e in round.hands if e.live or e.roll_off == row.roll_off > 0]
        sessions = [await self._tables.find(entry.match_id) for entry in wanted]
        if nobody_came := len(contenders) > 1 and not any(_has_rolled(s.table) for s in sessions):
            unseated = [p for p in contenders if not round.hands.entry(p.id, row.roll_off)]
            sessions += [await self._seat(round, player, row.language) for player in unseated]

        def finish(table: Table) -> Table:
            if nobody_came or _has_rolled(table):
                return self._referee.play_out(table, row.message_id or row.id)
            return table.call_off(Ending.EXPIRED)

        for first in range(0, len(sessions), AT_ONCE):
            await asyncio.gather(
                *(self._tables.change(s, finish) for s in sessions[first : first + AT_ONCE])
            )
        return nobody_came

    async def _decide(self, round: AllHands, *, at_once: bool) -> None:
        """End the round, or call the next roll-off."""
        row, hands = round.row, round.hands
        leaders = hands.leaders(row.roll_off + 1)
        if len(leaders) > 1:
            closes_at = self._now() if at_once else self._roll_off_ends(round)
            await self._commit(round, row._replace(roll_off=row.roll_off + 1, closes_at=closes_at))
            round.overdue = at_once
        else:
            winner = hands.entry(leaders[0].id) if hands.ranked >= LEAST_FOR_A_WIN else None
            await self._commit(round, row._replace(ended_at=self._tables.stamps.ended_at()), winner)
        self._set_timer(round)


def _has_rolled(table: Table) -> bool:
    return any(isinstance(event, Roll) and not event.by_clock for event in table.events)
