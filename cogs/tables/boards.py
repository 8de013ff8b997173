"""Every table's board, and the posts that go with it: pings and the winner's message."""

from functools import partial
from typing import Any

from bot.i18n import speaking
from bot.rules import Refusal
from bot.tables.modes import Kind
from bot.tables.result_notes import beaten_best
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table
from cogs.delivery import history
from cogs.delivery.event_messages import EventMessages
from cogs.delivery.live_message import LATE_EDIT_SECONDS
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.delivery.sender import MessageSender
from cogs.tables.board import Board, SoloSource
from cogs.tables.views.pings import turn_ping
from cogs.tables.views.result import announcement, voided
from data.queries.matches import BOARD, SLOW_PING, SPARE_BOARDS, TURN_PING, WINNER
from data.records import PostRow


class Boards(EventMessages[Board]):
    """The boards. A feature with tables for one puts what it adds to them into `solos`."""

    def __init__(self, posts: Posts) -> None:
        self._posts = posts
        self.solos: dict[Kind, SoloSource] = {}
        self._services = services = posts.context.services
        self._tables = tables = services.tables
        super().__init__(posts, tables, BOARD, partial(Board, posts, self.solos))
        tables.clock.on_halfway.subscribe(self._remind)
        # Nothing else tells of a deleted board.
        tables.before_timeout.subscribe(lambda session: self[session].redraw())
        posts.register(WINNER, PostKind(self._draw_winner, self._sender))
        posts.register(TURN_PING, PostKind(self._draw_ping, self._sender, fleeting=True))
        tables.long_waits.may_rest.subscribe(lambda session: self[session].settled)
        posts.register(SLOW_PING, PostKind(self._draw_slow_ping))
        posts.register(SPARE_BOARDS, PostKind(self._take_down_spares))

    async def find(self, match_id: int) -> Board:
        return self[await self._tables.find(match_id)]

    async def open(self, **fields: Any) -> Board:
        """Open a table. Its board posts itself, unless the caller at once posts it as a reply."""
        return self[await self._tables.open(**fields)]

    async def lose(
        self, guild_id: int, channel_id: int | None, ending: Ending, *, editable: bool = False
    ) -> None:
        """End the tables of a lost channel, or with None of a server. A private board stays."""
        await self._tables.bring_back(guild_id, channel_id)
        await self._end(guild_id, channel_id, ending, editable=editable, long_waits=True)

    async def archive(self, guild_id: int, thread_id: int) -> None:
        """End the tables of an archived thread, but for those that wait for days."""
        await self._end(guild_id, thread_id, Ending.THREAD_CLOSED, editable=False, long_waits=False)

    async def _end(
        self,
        guild_id: int,
        channel_id: int | None,
        ending: Ending,
        *,
        editable: bool,
        long_waits: bool,
    ) -> None:
        def lost(table: Table) -> bool:
            here = table.channel_id == channel_id if channel_id else table.guild_id == guild_id
            return here and not table.mode.private and (long_waits or not table.waits_long)

        for session in self._tables:
            if lost(session.table):
                self[session].reachable = editable
        await self._tables.call_off(lost, ending)

    def redraw_for(self, user_id: int) -> None:
        """Have a member's boards take in a change to their own settings."""
        for session in self._tables:
            if session.table.match and session.table.has_in_play(user_id):
                self[session].quick = None
                self[session].refresh()

    def _remind(self, session: TableSession) -> None:
        connected = self._services.scheduler.uptime(session.table.guild_id) >= 0
        if connected and not self.context.backlog_lane.working:
            self._services.tasks.start(self[session].remind())

    def _sender(self, row: PostRow) -> MessageSender | None:
        board = self.get(row.subject)
        return board.sender if board else None

    async def _draw_ping(self, row: PostRow) -> Notice | None:
        board = self.get(row.subject)
        return board.pings.draw(row) if board else None

    async def _draw_slow_ping(self, row: PostRow) -> Notice | None:
        """It stands for as long as its turn lasts."""
        for table in await self._tables.look_at([row.subject]):
            if table.match and table.due_at and len(table.match.turns) == row.number:
                seat, board = table.match.mover, self.get(table.id)
                user_id = table.players[seat].id or 0
                there = bool(board and board.pings.has_just_pressed(user_id))
                with speaking(table.language):
                    return Notice(
                        turn_ping(table, seat, table.due_at), pings=[user_id], stale=there
                    )
        return None

    async def _draw_winner(self, row: PostRow) -> Notice:
        sender = self._posts[row].sender  # for a guest, it alone knows the server for the link
        try:
            table = (await self._tables.find(row.subject)).table
        except Refusal:  # its moves cannot be read, so only a void can have changed it
            with speaking(self.context.language_of(row.guild_id)):
                return Notice(voided(None), stale=True)
        url = sender.link_to(table.message_id)
        won = table.ending is Ending.WON
        in_group = won and len(table.players) > 2
        old_best = await beaten_best(self._services.store, table) if in_group else None
        with speaking(table.language):
            return Notice(announcement(table, url, old_best) if won else voided(url), stale=not won)

    async def _take_down_spares(self, row: PostRow) -> None:
        """Delete the boards that a cut-off move to a new message left. The first is its number."""
        context, boards = self.context, [row.number]
        if await history.can_look(context, row.channel_id):
            mark = history.mark_for(f"{BOARD}{row.subject}")
            own = history.own_messages(context, row.channel_id, row.number)
            boards += [message.id async for message in own if message.mark == mark]
        stored = await self._services.store.matches.get(row.subject)
        sender = MessageSender(context, row.channel_id, row.guild_id)
        for message_id in boards:
            if not stored or message_id != stored.row.message_id:
                await sender.wait_for_pacer(None)
                await sender.delete(message_id)
        if 0 < (row.tried_until or 0) - self._services.now() <= LATE_EDIT_SECONDS * 1000:
            raise TimeoutError  # an unanswered board may yet land, so this is done once more
