"""A message that goes out once, whatever fails on the way, and is corrected afterwards."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

from bot.platform import failures
from bot.platform.failures import DISCORD_FAILURES, did_nothing, error_code, is_final
from bot.rules import Refusal
from cogs.delivery import history
from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LATE_EDIT_SECONDS, LiveMessage
from cogs.delivery.reply import Reply
from cogs.delivery.sender import MessageSender, NoRoute, Posted
from cogs.ui.components import View, parts_of
from data.queries.posts import new_nonce
from data.records import NO_SERVER, PostRow

NONCE_MS = 90_000  # Discord remembers one for "a few minutes", and a request may take some seconds
TOKEN_WAIT_SECONDS = 3  # in which every interaction is answered


class Notice(NamedTuple):
    """What a post says now. It has at least one button."""

    view: View
    files: Sequence[discord.File] = ()
    pings: Sequence[int] = ()  # members, or a `RoleId`
    stale: bool = False  # it is kept true if it stands, and is no longer worth sending
    reopens: bool = True  # a correction is worth unarchiving its thread


@dataclass(frozen=True)
class PostKind:
    """How a feature's posts of one kind are drawn and treated."""

    # From the latest state. None takes the message down.
    draw: Callable[[PostRow], Awaitable[Notice | None]]
    # One that knows an interaction, for where the bot has no access of its own.
    sender: Callable[[PostRow], MessageSender | None] = lambda row: None
    fleeting: bool = False  # it is never edited, and stays due until it has been taken down
    comes_back: int = 0  # times, after someone has deleted it
    rest_seconds: float = 0  # between edits
    # Whether it waits in the slow lane, as it is not urgent and thousands may fall due together.
    slow: Callable[[PostRow], bool] = lambda row: False


class ShutOut(Exception):
    """The bot cannot act in the channel for now."""


class Post(LiveMessage):
    """Sees to one row of `posts`.

    Each try is stored before it is made. If its answer is lost, the channel's history says whether
    it landed. Where that cannot be read, it is repeated only while its nonce holds.
    """

    def __init__(self, context: DeliveryContext, kind: PostKind, row: PostRow) -> None:
        guild_id = None if row.guild_id == NO_SERVER else row.guild_id
        sender = kind.sender(row)
        super().__init__(context, sender or MessageSender(context, row.channel_id, guild_id))
        self._awaits_token = sender is not None
        self._kind = kind
        self._key = row.key
        self._stored = context.services.store.posts
        self._turn = asyncio.Lock()
        self._sent: tuple[str, Posted] | None = None  # with its nonce, in case storing it fails
        self._try_ended_at = 0

    @property
    def message_id(self) -> None:
        """No interaction's token edits a post, so the pacer always applies."""
        return None

    async def update(self) -> None:
        async with self._turn:
            row = await self._stored.get(self._key)
            if not (row and row.due):
                return
            queue = self.context.queue_for(row.channel_id, editing=bool(row.message_id))
            waited = queue.locked()
            async with queue:
                if waited:
                    await self.sender.wait_for_pacer(None)
                    row = await self._stored.get(self._key)
                self._begin_request()
                await self._see_to(row)

    async def deliver(self) -> bool:
        """Make one try now, and return whether the post stands."""
        try:
            await self.update()
        except DISCORD_FAILURES as error:
            self.services.metrics.note_failure(error)
        row = await self._stored.get(self._key)
        return bool(row and row.message_id)

    async def send_as_answer(self, row: PostRow, answer: Callable[[], View], reply: Reply) -> bool:
        """Post in answer to a press, and return False instead if the post may stand already."""
        async with self._turn:
            await self._see_to(await self._stored.get(self._key))
            if await self._stored.get(self._key):
                return False
            view = history.marked(answer(), row.nonce)
            self.sender = MessageSender(self.context, row.channel_id, row.guild_id)
            row = row._replace(**self._try_now(as_reply=True))
            if not await self._stored.reserve(row):
                return False
            started = time.monotonic()
            try:
                message_id = await reply.send_public(view)
            except DISCORD_FAILURES as error:
                if did_nothing(error, started):
                    await self._stored.drop(row)
                else:
                    self.outdated = True
                    self.try_later()
                raise
            await self._stored.note(row, message_id=message_id, settled=True)
            return True

    async def on_lost(self, error: Exception) -> None:
        if error_code(error) == failures.UNKNOWN_CHANNEL:
            if row := await self._stored.get(self._key):
                await self._stored.drop(row)
        elif not self.failures or self.context.access_changed_at > self._requested_at:
            self.try_later()  # access may have come back while that request was under way
        else:
            self.context.refused[self.sender.channel_id] = self.sender.guild_id or NO_SERVER

    async def _see_to(self, row: PostRow | None) -> None:
        if not (row and row.due):
            return
        self.rest_seconds = self._kind.rest_seconds if row.message_id else 0
        if row.in_doubt and (posted := self._posted(row)):
            row = await self._stored.note(row, message_id=posted.id)
        try:
            notice = await self._kind.draw(row)
        except Refusal:  # what it tells of has been erased
            await self._close(row)
            return
        try:
            if row.in_doubt:
                row = await self._look_for(row, notice)
                if row.message_id:  # its correction waits among the edits, and holds up no post
                    self.refresh()
                    return
            if row.message_id:
                await self._correct(row, row.message_id, notice)
            elif notice and self._may_send(row, notice):
                await self._send(row, notice)
            else:
                await self._close(row)
        except ShutOut:
            self.context.waiting.add(row.guild_id)
        except NoRoute:
            if self._awaits_token:  # the press that made it due may not have been answered yet
                self._awaits_token = False
                self._scheduler.after((self, "token"), TOKEN_WAIT_SECONDS, self.redraw)
            elif self._kind.fleeting or row.guild_id == NO_SERVER:
                await self._close(row)
            else:  # an admin may yet add the bot
                self.context.waiting.add(row.guild_id)

    async def _look_for(self, row: PostRow, notice: Notice | None) -> PostRow:
        """The row without its doubt, if the channel's history can settle that."""
        if not self.sender.has_channel:
            return row
        self._check_access()
        if not await history.can_look(self.context, row.channel_id):
            self._check_access()  # which may have been lost meanwhile, and can return
            return row
        mark, after = history.mark_for(row.nonce), history.id_before(row.tried_at or 0)
        until = history.id_after(row.tried_until) if row.tried_until else None
        # Discord may keep no mark on plain text, and database revision 3 set none.
        by_words = notice and (notice.pings or not (until or notice.stale))
        words = history.headline(parts_of(notice.view)) if notice and by_words else None
        async for found in history.own_messages(self.context, row.channel_id, after, until):
            if found.mark == mark or (found.mark is None and found.headline == words):
                return await self._stored.note(row, message_id=found.id)
        age = self.services.now() - max(row.tried_at or 0, self._try_ended_at)
        if not 0 <= age < LATE_EDIT_SECONDS * 1000:
            return await self._stored.note(row, tried_at=None)
        if not self._may_send(row, notice):
            raise TimeoutError  # it may yet land, with no nonce to tell us of it
        return row

    def _try_now(self, *, as_reply: bool) -> dict[str, Any]:
        now = self.services.now()
        return {"tried_at": now, "tried_until": now + NONCE_MS, "tried_as_reply": as_reply}

    def _may_send(self, row: PostRow, notice: Notice | None) -> bool:
        if not notice or notice.stale:
            return False
        if row.tried_at is None:
            return row.deletions <= self._kind.comes_back
        nonce_holds = row.tried_at <= self.services.now() < (row.tried_until or 0)
        return nonce_holds and not (row.tried_as_reply or self.sender.must_follow_up())

    async def _send(self, row: PostRow, notice: Notice) -> None:
        sender, view, repeat = self.sender, history.marked(notice.view, row.nonce), row.in_doubt
        if not (as_reply := sender.must_follow_up()):
            self._check_access(to_post=True)
        if not repeat:
            row = await self._stored.note(row, **self._try_now(as_reply=as_reply))
        started = time.monotonic()
        try:
            if as_reply:
                posted = await sender.follow_up(view, notice.pings, notice.files)
            else:
                posted = await sender.post(view, row.nonce, notice.pings, notice.files)
        except discord.HTTPException as error:
            if did_nothing(error, started) and not repeat:
                row = await self._stored.note(row, tried_at=None)
            if not is_final(error) or (error.code in failures.OUT_OF_REACH and not as_reply):
                raise
            self.services.metrics.note_failure(error)
            if as_reply:  # that token is spent, and the bot's own may yet serve
                self.outdated = True
            else:
                await self._stored.note(row, settled=True)
            return
        finally:
            self._try_ended_at = self.services.now()
        self._sent, self.rest_seconds = (row.nonce, posted), self._kind.rest_seconds
        await self._stored.note(
            row, message_id=posted.id, settled=not (repeat or self._kind.fleeting)
        )
        self.outdated |= repeat  # Discord may have answered with an earlier try and its older news

    async def _correct(self, row: PostRow, message_id: int, notice: Notice | None) -> None:
        if notice and self._kind.fleeting:
            return
        reopens = notice.reopens if notice else not self._kind.fleeting
        posted = self._posted(row)
        if notice or not isinstance(posted, discord.WebhookMessage):
            self._check_access()
            if not (reopens or self.context.client.get_channel(row.channel_id)):
                raise ShutOut
        try:
            if notice:
                view = history.marked(notice.view, row.nonce)
                await self.sender.edit(message_id, view, notice.files, notice.pings)
            else:
                await self.sender.delete(posted or message_id)
        except discord.HTTPException as error:
            if error.code == failures.THREAD_ARCHIVED and reopens:
                await self.sender.reopen_thread()
            elif error.code == failures.UNKNOWN_MESSAGE:
                deleted = {"message_id": None, "tried_at": None, "deletions": row.deletions + 1}
                await self._stored.note(row, settled=False, nonce=new_nonce(), **deleted)
            elif isinstance(posted, discord.WebhookMessage) and not notice and is_final(error):
                self._sent = None  # its token has expired
            else:
                raise
            self.outdated = True
            return
        if not notice:
            await self._stored.drop(row)
        elif not self.at_risk:
            await self._stored.note(row, settled=True)

    async def _close(self, row: PostRow) -> None:
        """Do no more. The row stays if it keeps the post from being claimed and sent again."""
        if self._kind.fleeting or not (row.message_id or row.tried_at or row.deletions):
            await self._stored.drop(row)
        else:
            await self._stored.note(row, settled=True)

    def _check_access(self, *, to_post: bool = False) -> None:
        if not self.sender.has_channel:
            raise NoRoute
        if self.sender.channel_id in self.context.refused or self.sender.is_shut_out(
            to_post=to_post
        ):
            raise ShutOut

    def _posted(self, row: PostRow) -> Posted | None:
        return self._sent[1] if self._sent and self._sent[0] == row.nonce else None
