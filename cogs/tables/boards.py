"""Gives each table its board, and has the board follow whatever happens to the table."""

from collections.abc import Callable
from typing import Any

from bot.tables.session import Session
from bot.tables.table import Ending, Table
from cogs.delivery.context import DeliveryContext
from cogs.delivery.restored import redraw_restored
from cogs.tables.board import Board, looks_different


class Boards:
    """Every live table's board. It subscribes to the tables, so no caller has to redraw one."""

    def __init__(self, context: DeliveryContext) -> None:
        self.context = context
        self._services = services = context.services
        self._tables = tables = services.tables
        self._boards: dict[int, Board] = {}
        # Finished matches first, then the newest tables, whose players are likeliest there.
        in_order = sorted(tables, key=lambda s: (bool(s.table.ending), s.table.id), reverse=True)
        self._restored = [self[session] for session in in_order]
        self._subscriptions = [
            tables.on_changed.subscribe(self._changed),
            tables.on_closed.subscribe(self._closed),
            tables.clock.on_halfway.subscribe(self._remind),
            # Nothing else tells of a deleted board.
            services.timekeeper.before_timeout.subscribe(lambda session: self[session].redraw()),
        ]

    def __getitem__(self, session: Session) -> Board:
        board = self._boards.get(session.table.id)
        if board is None:
            board = Board(self.context, session)
            if session in self._tables:
                self._boards[session.table.id] = board
        return board

    async def find(self, match_id: int) -> Board:
        return self[await self._tables.find(match_id)]

    async def open(self, **fields: Any) -> Board:
        """Open a table. Its board posts itself, unless the caller at once posts it as a reply."""
        return self[await self._tables.open(**fields)]

    async def lose(self, which: Callable[[Table], bool], ending: Ending, *, editable: bool) -> None:
        """End the tables whose channel is lost. A private board needs none, so it stays."""

        def lost(table: Table) -> bool:
            return which(table) and not table.mode.private

        for session in self._tables:
            if lost(session.table):
                self[session].reachable = editable
        await self._tables.call_off(lost, ending)

    async def start(self) -> None:
        """Redraw the boards of the tables that were live before this was made."""
        await redraw_restored(self.context, self._restored)
        self._restored = []

    def close(self) -> None:
        """Stop following the tables, and pause their clocks, as nobody can press any more."""
        for unsubscribe in self._subscriptions:
            unsubscribe()
        for board in self._boards.values():
            board.close()
            self._tables.clock.pause(board.session)

    def _changed(self, session: Session, before: Table | None) -> None:
        if before is None or looks_different(session.table, before):
            self[session].refresh()

    def _closed(self, table: Table) -> None:
        self._boards.pop(table.id, None)

    def _remind(self, session: Session) -> None:
        if not self._restored and self._services.is_connected(session.table.guild_id, None):
            self._services.tasks.start(self[session].remind())
