"""Every live table's board, and the clock's way to them."""

from collections.abc import Callable
from typing import Any

import discord

from bot.client import ShipBot
from bot.failures import promptly
from bot.play.session import Session
from bot.play.table import Ending, Kind, Table
from cogs.ui.board import Board
from cogs.ui.pacer import Pacer
from cogs.ui.strays import outlast_last_process


class Boards:
    def __init__(self, bot: ShipBot) -> None:
        self.pacer = Pacer()
        self._bot = bot
        self._boards: dict[int, Board] = {}
        # Finished matches first, then the newest tables, whose players are likeliest there.
        in_order = sorted(bot.tables, key=lambda s: (bool(s.table.ending), s.table.id))
        self._restored = [self[session] for session in in_order]
        bot.tables.clock.on_halfway = self._remind
        bot.tables.clock.on_run_out = self._run_out

    def __getitem__(self, session: Session) -> Board:
        board = self._boards.get(session.table.id)
        if board is None:
            board = Board(self._bot, self.pacer, session, self._retired)
            if session in self._bot.tables:
                self._boards[session.table.id] = board
        return board

    async def find(self, match_id: int) -> Board:
        return self[await self._bot.tables.find(match_id)]

    async def open(self, **fields: Any) -> Board:
        return self[await self._bot.tables.open(**fields)]

    async def new_thread(self, channel: discord.TextChannel, name: str) -> discord.Thread:
        await self.pacer.wait()
        public = discord.ChannelType.public_thread
        return await promptly(
            channel.create_thread(name=name, type=public, auto_archive_duration=60)
        )

    async def call_off(
        self, which: Callable[[Table], bool], ending: Ending, *, reachable: bool = True
    ) -> None:
        """Voyages are left alone: they need no channel, and there is no second try."""
        for session in self._bot.tables:
            if which(session.table) and session.table.kind is not Kind.VOYAGE:
                await self[session].call_off(ending, reachable=reachable)

    async def catch_up(self) -> None:
        """After a restart, redraw each board that no press has redrawn, at the pacer's rate."""
        outlast_last_process(self._bot.chores, self.pacer, self._restored[::-1])
        while self._restored and not self._bot.chores.closing:
            board = self._restored.pop()
            if board.behind and board.session in self._bot.tables:
                self._bot.chores.start(board.catch_up())
                await self.pacer.room()

    def _remind(self, session: Session) -> None:
        if not (self._restored or self.pacer.backlog) and self._bot.hears(session.table.guild_id):
            self._bot.chores.start(self[session].remind())

    def _run_out(self, session: Session) -> None:
        self._bot.chores.start(self[session].run_out(session.timer))

    def _retired(self, table: Table) -> None:
        self._boards.pop(table.id, None)
        self._bot.dispatch("table_retired", table)
