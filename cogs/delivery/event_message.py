"""The live message of a timed event: a table's board, a tournament's bracket, a contest's card."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, ClassVar, Generic

import discord

from bot.platform.failures import (
    DISCORD_FAILURES,
    UNKNOWN_MESSAGE,
    did_nothing,
    error_code,
)
from bot.runtime.runner import Runner, S
from bot.runtime.sequencer import made_at
from cogs.delivery import history
from cogs.delivery.live_message import LATE_EDIT_SECONDS, LiveMessage
from cogs.delivery.posts import Posts
from cogs.delivery.reply import Interaction, Reply
from cogs.delivery.sender import MessageSender, NoRoute
from cogs.ui.components import Drawing, View
from data.queries.posts import new_post
from data.records import PostRow


class EventMessage(LiveMessage, Generic[S]):
    """Follows an event, comes back if it is deleted, and retires the event once that is over.

    An end that cannot be shown yet is left to `Posts`, so the event need not stay in memory.
    """

    kind: ClassVar[str]  # of the post that redraws it once its event has left memory

    def __init__(self, posts: Posts, runner: Runner[Any, S], session: S) -> None:
        state, context = session.state, posts.context
        super().__init__(context, MessageSender(context, state.channel_id, state.guild_id))
        self.session = session
        self.maybe_posted = False  # a newer message than the stored one, by a try that was cut off
        self._posts = posts
        self._runner = runner
        self._asked_for = self._retiring = False
        self._insurance: PostRow | None = None
        self._reposting = asyncio.Lock()
        self._answers_posting = 0

    @property
    def message_id(self) -> int | None:
        message_id: int | None = self.session.state.message_id
        return message_id

    @property
    def label(self) -> str:
        """What marks every message that is posted for this event."""
        return f"{self.kind}{self.session.state.id}"

    @property
    def _needs_edit(self) -> bool:
        """Whoever is storing a new event posts its message."""
        return self.session.stored and super()._needs_edit

    async def post(self, reply: Reply) -> None:
        """Answer the command that opened the event, with its first message."""
        with self.replying():
            try:
                with self._edit(answering=True):
                    self.maybe_posted = True
                    view = history.marked((await self.draw(None)).view, self.label)
                    message_id = await reply.send_public(view)
                    self.sender.remember(reply)
                    await self._record(message_id or 0)
            except DISCORD_FAILURES as error:
                await self._post_failed(reply, error)
            await self.catch_up()

    async def answer(self, reply: Reply) -> None:
        """Show the latest state as the answer to a press on this message."""
        self.outdated = self.reachable = True
        try:
            if self._editing:  # that edit may hang, and this press has only 3 s
                await reply.defer()
            else:
                with self._edit(answering=True):
                    await reply.update(*await self.draw(reply.interaction))
            self.sender.remember(reply)
        except DISCORD_FAILURES as error:
            await reply.note_failure(error)
        await self.catch_up()

    def queue(self) -> None:
        """Bring the message up to date when its turn comes in a lane."""
        self.context.backlog_lane.add(self, self.catch_up)

    def look_for(self) -> None:
        """Redraw the message for a member who asks for it, which posts it again if it is gone."""
        self._asked_for = True
        self.refresh()

    async def update(self) -> None:
        shown_in = self.message_id
        if shown_in and await self._edit_if_there(shown_in):
            self.maybe_posted = False
            return
        async with self._reposting:
            if self._answers_posting:  # each catches up afterwards
                raise NoRoute
            if self.message_id != shown_in:
                self.outdated = True
            else:
                await self._find_or_repost()

    async def after_edits(self) -> None:
        if self.session.state.over and (self._insurance or self.session in self._runner):
            await self._scheduler.attempt((self, "retire"), self._retire)

    @asynccontextmanager
    async def _posting_as_answer(self) -> AsyncIterator[None]:
        """Wait for a post in the background, and hold back the next. Answers wait for no other."""
        async with self._reposting:
            self._answers_posting += 1
        try:
            yield
        finally:
            self._answers_posting -= 1

    async def _find_or_repost(self) -> None:
        state = self.session.state
        if self.maybe_posted and self.sender.has_channel:
            can_look = await history.can_look(self.context, state.channel_id)
            # Where the bot is shut out, a look tells it so. A post might land, as access returns.
            shut_out = self.sender.is_shut_out() and not self.sender.must_follow_up()
            if (can_look or shut_out) and (found := await self._find_unrecorded()):
                await self._record(found)  # first, as an edit takes its mark away
                self.outdated |= not await self._edit_if_there(found)
                return
            if shut_out and not can_look:
                raise TimeoutError  # it has been let in, and has yet to hear whether it may look
            if not (can_look or self.message_id or self._asked_for or self.needed):
                return  # a second could stand beside the first, which any press on it will show us
        if not state.over and await self.may_repost():
            await self._repost()

    async def _post_failed(self, reply: Reply, error: Exception) -> None:
        if did_nothing(error, reply.received_at):
            self.maybe_posted = False
        elif not self.message_id:
            self.rest(LATE_EDIT_SECONDS)  # it may yet land, and a reply has no nonce
        await reply.note_failure(error)

    async def _edit_if_there(self, message_id: int) -> bool:
        try:
            await self.sender.edit(message_id, *await self.draw(None))
        except discord.HTTPException as error:
            if error_code(error) != UNKNOWN_MESSAGE:
                raise
            return False
        return True

    async def _find_unrecorded(self) -> int | None:
        state = self.session.state
        after = self.message_id or history.id_before(made_at(state.id))
        async for message in history.own_messages(self.context, state.channel_id, after):
            if message.mark == history.mark_for(self.label):
                return message.id
        return None

    async def _repost(self) -> None:
        self.outdated, self.maybe_posted = False, True
        view, files = await self.draw(None)
        marked: View = history.marked(view, self.label)
        if self.sender.must_follow_up():
            posted = await self.sender.follow_up(marked, self.to_ping(), files)
        else:
            if self.message_id:  # the edit that found it gone has used our place in the queue
                await self.sender.wait_for_pacer(None)
            nonce = f"{self.kind[:2]}{self.message_id or self.session.state.id}"
            posted = await self.sender.post(marked, nonce, self.to_ping(), files)
        await self._record(posted.id)
        self.on_reposted()

    async def _record(self, message_id: int) -> None:
        await self.move_to(message_id)
        # A table that has ended meanwhile stores nothing more, so the message must be looked for.
        self.maybe_posted = (self.message_id or 0) < message_id

    async def _retire(self) -> None:
        if self._retiring:
            return
        self._retiring = True
        try:
            if self.session in self._runner:
                await self._leave_rest_to_posts()
                await self._runner.retire(self.session)
            if self._insurance and not (self.at_risk or self.outdated):
                await self.services.store.posts.drop(self._insurance)
                self._insurance = None
        finally:
            self._retiring = False

    async def _leave_rest_to_posts(self) -> None:
        state, posts = self.session.state, self.services.store.posts
        if not self.outlasts_tokens:
            return
        row = new_post(self.kind, state.id, state.guild_id, state.channel_id)
        if self.outdated:
            await posts.redraw(self.kind, state)
            if self.maybe_posted:
                await posts.claim(
                    row._replace(number=1, nonce=self.label, tried_at=made_at(state.id))
                )
        elif self.at_risk and self.message_id:  # this draws it again, unless the process is killed
            row = row._replace(message_id=self.message_id)
            self._posts[row].expect_late_edit()  # a correction meanwhile must not settle it
            self._insurance = row if await posts.reserve(row) else None

    @abstractmethod
    async def draw(self, interaction: Interaction | None) -> Drawing:
        """The screen for the latest state. This changes nothing."""

    @abstractmethod
    async def move_to(self, message_id: int) -> None:
        """Store that this message now shows the event."""

    @property
    def needed(self) -> bool:
        """Whether the event cannot go on without a message, so that two are better than none."""
        return False

    @property
    def outlasts_tokens(self) -> bool:
        """Whether the bot's own token can be expected to reach the message."""
        return True

    @property
    def reopens(self) -> bool:
        """Whether showing the end is worth unarchiving a thread."""
        return True

    def differs_from(self, before: Any) -> bool:
        """Whether the change from an earlier state shows. A move to a new message does not."""
        return bool(before.message_id == self.message_id)

    def to_ping(self) -> Sequence[int]:
        """Who a message pings that is posted with no command to answer."""
        return ()

    async def may_repost(self) -> bool:
        """Whether to post the message, which was deleted or never posted."""
        return True

    def on_reposted(self) -> None:
        return
