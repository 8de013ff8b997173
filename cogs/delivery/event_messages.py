"""Gives each event of one kind its live message, and has that follow whatever happens."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from bot.i18n import speaking
from bot.rules import Refusal
from bot.runtime.runner import Runner, Session
from cogs.delivery.event_message import EventMessage
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.ui.refusal import refusal_view
from data.records import PostRow

M = TypeVar("M", bound=EventMessage[Any])


class EventMessages(Generic[M]):
    """Redraws on a change, after a restart, when access returns, and after a correction.

    It subscribes to the runner, so no caller has to redraw anything.
    """

    def __init__(
        self, posts: Posts, runner: Runner[Any, Any], kind: str, make: Callable[[Any], M]
    ) -> None:
        self.context = context = posts.context
        self._runner = runner
        self._make = make
        self._messages: dict[int, M] = {}
        self._restored = list(runner)
        for session in self._restored:  # the last process may have been cut off in any request
            self[session].outdated = self[session].maybe_posted = True
            self[session].expect_late_edit()
        runner.on_changed.subscribe(self._changed)
        runner.on_closed.subscribe(self._closed)
        context.on_ready.subscribe(self._redraw_restored)
        context.on_access.subscribe(self._access_changed)
        posts.register(kind, PostKind(self._draw_retired))

    def __getitem__(self, session: Session[Any]) -> M:
        """An event's message. That of one which has left memory is not kept."""
        message = self._messages.get(session.state.id)
        if message is None:
            message = self._make(session)
            if session in self._runner:
                self._messages[session.state.id] = message
        return message

    def get(self, id: int) -> M | None:
        return self._messages.get(id)

    def _changed(self, session: Session[Any], before: Any) -> None:
        if session in self._runner and (before is None or self[session].differs_from(before)):
            self[session].refresh()

    def _closed(self, session: Session[Any]) -> None:
        self._messages.pop(session.state.id, None)

    def _redraw_restored(self) -> None:
        """Not those opened since, as a redraw could post a second message beside the reply."""
        restored, self._restored = [each for each in self._restored if each in self._runner], []
        # Those that are over first, and then the newest, whose players are likeliest there.
        for session in sorted(restored, key=lambda s: (s.state.over, s.state.id), reverse=True):
            self[session].queue()

    def _access_changed(self, guild_id: int, channel_id: int | None) -> None:
        for message in self._messages.values():
            state = message.session.state
            here = state.guild_id == guild_id and channel_id in (None, state.channel_id)
            if here and message.outdated and not state.over:
                message.reachable = True
                message.refresh()

    async def _draw_retired(self, row: PostRow) -> Notice:
        try:
            message = self._make(await self._runner.find(row.subject))
        except Refusal as refusal:  # its moves cannot be read
            with speaking(self.context.language_of(row.guild_id)):
                return Notice(refusal_view(refusal), stale=True, reopens=False)
        return Notice(*await message.draw(None), stale=True, reopens=message.reopens)
