"""One table's message: answers its presses, and keeps it true."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

import discord

from bot.i18n import _, speaking
from bot.platform.failures import (
    DISCORD_FAILURES,
    MISSING_ACCESS,
    MISSING_PERMISSIONS,
    THREAD_ARCHIVED,
    THREAD_CLOSED,
    error_code,
)
from bot.rules import Reason, Refusal
from bot.tables.modes import Kind
from bot.tables.result_notes import evening_tally, notes_on
from bot.tables.session import TableSession
from bot.tables.table import Ending, Table
from bot.tables.tables import Action
from cogs.delivery import history
from cogs.delivery.event_message import EventMessage
from cogs.delivery.live_message import LATE_EDIT_SECONDS
from cogs.delivery.posts import Posts
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.sender import MessageSender, NoRoute
from cogs.tables.pings import Pings
from cogs.tables.views.board import Circumstances, board_view
from cogs.tables.views.lobby import board_link
from cogs.tables.views.solo import Solo
from cogs.ui.components import Drawing, jump_url, notice
from cogs.ui.refusal import refusal_view
from data.errors import StoreError
from data.queries.matches import BOARD, SPARE_BOARDS
from data.queries.posts import new_post

MAX_REPOSTS = 2  # with no move in between

SoloSource = Callable[[Table], Awaitable[Solo]]


class Board(EventMessage[TableSession]):
    """The live message of one table."""

    kind = BOARD

    def __init__(
        self, posts: Posts, solos: Mapping[Kind, SoloSource], session: TableSession
    ) -> None:
        super().__init__(posts, posts.context.services.tables, session)
        if session.table.guest or session.table.mode.private:
            self.sender = MessageSender(self.context, session.table.channel_id, None)
        self.outdated = not (session.table.waits_long and self.message_id)  # else it was resting
        self.pings = Pings(posts, session)
        self.began_at_once = False
        self.quick: tuple[int, ...] | None = None  # who uses Quick roll, once that has been read
        self._solos = solos
        self._replaced: int | None = None  # the message before the latest move to a new one
        self._posting: tuple[Table, ...] = ()  # the states that answers are posting
        self._reposts: list[int] = []  # the version at each

    @property
    def table(self) -> Table:
        return self.session.table

    @property
    def needed(self) -> bool:
        table = self.table
        return table.mode.assigned or not (
            table.invited or table.mode.host_starts or table.terms.slow
        )

    @property
    def outlasts_tokens(self) -> bool:
        return self.sender.has_channel

    @property
    def reopens(self) -> bool:
        """Not one whose closing ended the match, unless the bot made it for a tournament."""
        return self.table.ending is not Ending.THREAD_CLOSED or self.table.mode.assigned

    @property
    def settled(self) -> bool:
        """Whether nothing is left that the bot could do for the message."""
        busy = self._editing or self._replies_due or self.at_risk
        return not (busy or (self.outdated and self.sender.can_reach()))

    async def update(self) -> None:
        """A thread may archive itself while a table waits for days, or while the bot is down.

        For a live table, only a thread that the bot made is reopened. A tournament replays a match.
        """
        try:
            await super().update()
        except discord.HTTPException as error:
            if error.code != THREAD_ARCHIVED or self.table.mode.assigned:
                raise
            if not await self.sender.reopen_thread(only_own=not self.table.waits_long):
                raise
            self.outdated = True

    async def press(self, reply: Reply, action: Action) -> None:
        """Apply the action of one of the board's buttons, and answer with the new board."""
        pressed, referee = reply.message_id or 0, self.services.referee
        self.pings.note_press(reply.user_id)
        with self.replying():
            try:
                # The press may be the first we hear of this message, if its posting was cut short.
                await self._change(lambda table: action(referee.show_in(table, pressed)))
            except Refusal as refusal:
                if refusal.reason is not Reason.OUTDATED:
                    await self.refuse(reply, refusal)
                    return
            await self._show(reply)

    async def refuse(self, reply: Reply, refusal: Refusal) -> None:
        """Say why a press is refused, and update the board if that may be what misled them."""
        editable = self.reachable and self.sender.has_channel
        if self.outdated and (not editable or self.sender.obstacle(reply.interaction)):
            await self._show(reply)
        await reply.send_private(refusal_view(refusal))
        if self.outdated and self.message_id:
            await self.catch_up()

    async def post(self, reply: Reply) -> None:
        """Answer with the board as a new message, and take down the old one."""
        self.pings.note_press(reply.user_id)
        table = self.table
        under_way = not all(map(self.differs_from, self._posting))
        if under_way and reply.message_id and not table.mode.private:
            await reply.defer()  # a second tap, whose board would only replace the first one's
            return
        self._posting += (table,)
        try:
            with self.replying():
                await self._move_down(reply)
        finally:
            self._posting = tuple(each for each in self._posting if each is not table)

    async def remind(self) -> None:
        if not self.outdated:
            await self.pings.remind()

    async def draw(self, interaction: Interaction | None) -> Drawing:
        services, session, table = self.services, self.session, self.table
        if table.match and session not in services.tables:
            with suppress(Refusal):  # it may have been voided since, or a player forgotten
                table = (await services.tables.find(table.id)).table
        notes, tally = None, {}
        with speaking(table.language):
            solo = await self._solos[table.kind](table) if table.mode.solo else Solo()
            with suppress(StoreError):
                if table.ending and not table.mode.solo:
                    notes = await notes_on(services.store, table)
                elif table.kind is Kind.GROUP_REMATCH:
                    tally = await evening_tally(services.store, table)
                elif table.match and self.quick is None:
                    seated = [player.id or 0 for player in table.players]
                    self.quick = await services.store.members.rolling_quickly(seated)
            now = Circumstances(
                hints=services.store.servers[table.guild_id].hints,
                deadline=session.deadline,
                obstacle=self.sender.obstacle(interaction),
                began_at_once=self.began_at_once,
                notes=notes,
                tally=tally,
                solo=solo,
                quick=self.quick or (),
                muted=table.terms.slow and self._is_muted(),
            )
            return Drawing(board_view(table, services.dice, now))

    def differs_from(self, before: Table) -> bool:
        """A hint does not show either."""
        now = self.table
        return now.version != before.version or (
            (now.ending, now.players, now.terms, now.due_at)
            != (before.ending, before.players, before.terms, before.due_at)
        )

    def to_ping(self) -> list[int]:
        """A table's first message pings those whom it invites, and waits for them as it is."""
        return [] if self.table.message_id else self.table.invited

    async def may_repost(self) -> bool:
        if self.table.mode.private:
            return False
        if self._reposts.count(self.table.version) == MAX_REPOSTS:
            await self._give_up_table(Ending.NO_ACCESS)  # something here deletes whatever we post
            return False
        self.services.tables.clock.restart(self.session)
        return True

    def on_reposted(self) -> None:
        self._reposts = [*self._reposts[-1:], self.table.version]

    async def move_to(self, message_id: int) -> None:
        def move(table: Table) -> Table:
            self._replaced = table.message_id
            return self.services.referee.show_in(table, message_id)

        self.began_at_once |= self.table.begins_when_shown
        await self._change(move)

    def before_showing(self) -> None:
        self.services.tables.clock.resume(self.session)

    def on_stalled(self) -> None:
        self.services.tables.clock.pause(self.session)

    async def on_lost(self, error: Exception) -> None:
        code, in_server = error_code(error), self.context.client.get_guild(self.table.guild_id)
        shut_out = (
            self.table.terms.slow and in_server and code in (MISSING_ACCESS, MISSING_PERMISSIONS)
        )
        if shut_out or (code == MISSING_ACCESS and self._in_unjoined_thread()):
            self.reachable = False  # the next press brings a token that reaches it
            self.on_stalled()
            return
        closed = code in THREAD_CLOSED
        await self._give_up_table(Ending.THREAD_CLOSED if closed else Ending.NO_ACCESS)

    async def after_edits(self) -> None:
        await self.pings.follow(shown=not self.outdated)
        await super().after_edits()

    async def _move_down(self, reply: Reply) -> None:
        """A post has every board but the right one taken down, should this not get that far."""
        if not self.session.stored:  # a second tap may overtake the first one's commit
            async with self.session.lock:
                pass
        table, posts = self.table, self.services.store.posts
        if table.ending or not (table.message_id and self.sender.has_channel):
            await self._replace(reply)
            return
        row = new_post(SPARE_BOARDS, table.id, table.guild_id, table.channel_id, table.message_id)
        ours, cleared = await posts.reserve(row._replace(tried_until=self._landed_by())), False
        try:
            cleared = await self._replace(reply)
        finally:
            if ours and cleared:
                await posts.drop(row)
            else:
                await posts.reserve(row)  # again, as an earlier try's may have been seen to
                self._posts.refresh(await posts.note(row, tried_until=self._landed_by()))

    def _landed_by(self) -> int:
        return self.services.now() + LATE_EDIT_SECONDS * 1000

    async def _replace(self, reply: Reply) -> bool:
        """Post the board, and return whether that has left no other standing."""
        try:
            async with self._posting_as_answer():
                shown = self.table
                message_id = await self._send(reply)
                if shown.ending:
                    return False
                await self._record(message_id)
        except DISCORD_FAILURES as error:
            await self._post_failed(reply, error)
            await self.catch_up()
            return False
        sender, spare = self.sender.fresh(), message_id
        sender.remember(reply)
        if self.message_id == message_id:
            self.sender, sender, spare = sender, self.sender, self._replaced or 0
            self.outdated, self.reachable = self.differs_from(shown), True
        await self.catch_up()
        if spare and spare != self.message_id:
            try:
                await sender.wait_for_pacer(spare)
                await sender.delete(spare)
            except (NoRoute, *DISCORD_FAILURES):
                return False
        return True

    async def _send(self, reply: Reply) -> int:
        self.maybe_posted = True
        self.before_showing()
        view = (await self.draw(reply.interaction)).view
        if self.table.mode.private:
            return await reply.send_private(view) or 0
        return await reply.send_public(history.marked(view, self.label), self.to_ping()) or 0

    def _is_muted(self) -> bool:
        """Whether the bot may not post, by the gateway, as a table that rested knows no press."""
        guild = self.context.client.get_guild(self.sender.guild_id or 0)
        return bool(guild and not guild.unavailable and self.sender.is_shut_out(to_post=True))

    def _in_unjoined_thread(self) -> bool:
        """Whether the channel is one that the gateway withholds, as it does a private thread."""
        table, guild = self.table, self.context.client.get_guild(self.table.guild_id)
        if guild is None or table.mode.assigned:  # a tournament must not wait for a press
            return False
        return guild.get_channel_or_thread(table.channel_id) is None

    async def _change(self, action: Action) -> None:
        await self.services.tables.change(self.session, action)

    async def _show(self, reply: Reply) -> None:
        """Answer a press with the board, or on an older message with a link to it."""
        table = self.table
        if (reply.message_id or 0) >= (table.message_id or 0):
            await self.answer(reply)
            return
        url = jump_url(reply.interaction.guild_id, table.channel_id, table.message_id)
        with speaking(table.language):
            await reply.update(notice(_("This board has moved."), buttons=[board_link(url)]))

    async def _give_up_table(self, ending: Ending) -> None:
        await self._change(lambda table: table.call_off(ending))
        self.reachable = False
