"""The lifecycle of a timed event: stored, changed under a lock, woken, and retired."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from bot.runtime.scheduler import LONGEST_SLEEP, Scheduler
from data.errors import Forgotten
from data.records import Shards
from data.signals import Signal


class EventState(Protocol):
    """What the lifecycle needs to know of any event's state, which is an immutable value."""

    @property
    def id(self) -> int: ...
    @property
    def guild_id(self) -> int: ...
    @property
    def channel_id(self) -> int: ...
    @property
    def message_id(self) -> int | None: ...
    @property
    def over(self) -> bool: ...


State = TypeVar("State", bound=EventState)


@dataclass(eq=False, slots=True)
class Session(Generic[State]):
    """One event in memory. `state` only ever holds what has been committed, once it is `stored`."""

    state: State
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    woken: bool = False  # something has happened that it must look at, whatever the time
    stored: bool = True  # not while its first commit is under way, when nothing may show it


S = TypeVar("S", bound=Session[Any])


class Runner(ABC, Generic[State, S]):
    """Keeps the live events of one kind. A feature fills in the abstract methods."""

    def __init__(self, scheduler: Scheduler) -> None:
        # With the state as it was, or None if the event is new or its session alone has changed.
        self.on_changed: Signal[[S, State | None], None] = Signal()
        self.on_closed: Signal[[S], None] = Signal()  # it has left memory
        self.now = scheduler.now
        self._scheduler = scheduler
        self._sessions: dict[int, S] = {}

    def __iter__(self) -> Iterator[S]:
        return iter(list(self._sessions.values()))

    def __len__(self) -> int:
        return len(self._sessions)

    def __contains__(self, session: S) -> bool:
        return self._sessions.get(session.state.id) is session

    def get(self, id: int) -> S | None:
        return self._sessions.get(id)

    async def restore(self, shards: Shards) -> None:
        """Load the events that the last process left. Their timers wait for `resume`."""
        async for session in self.unretired(shards):
            self._sessions[session.state.id] = session

    def resume(self) -> None:
        for session in self:
            self.reschedule(session)

    async def add(self, session: S) -> S:
        """Store a new event and start its time."""
        self._sessions[session.state.id] = session
        session.stored = False
        async with session.lock:
            try:
                await self.save(None, session.state)
            except BaseException:
                self._drop(session)
                raise
            session.stored = True
        self.on_added(session)
        return session

    def on_added(self, session: S) -> None:
        self.reschedule(session)
        self.on_changed(session, None)

    async def change(self, session: S, action: Callable[[State], State]) -> None:
        """Apply `action` under the event's lock, commit the result, and then signal it."""
        async with session.lock:
            await self.apply(session, action)

    async def catch_up(self, session: S) -> None:
        """Take out of an event whoever was forgotten while this process could not hear of it."""
        async with session.lock:
            await self.apply(session, lambda state: state, stale=True)

    async def apply(
        self, session: S, action: Callable[[State], State], *, stale: bool = False
    ) -> None:
        """Commit an action, under the lock. If it names someone forgotten, catch up and redo it."""
        while True:
            try:
                if stale:
                    await self.drop_forgotten(session)
                return await self.commit(session, action(session.state))
            except Forgotten:
                stale = True

    async def commit(self, session: S, after: State) -> None:
        """Store a state and signal it, for a caller that holds the lock."""
        if after != session.state:
            await self.save(session.state, after)
            self.publish(session, after)

    def publish(self, session: S, after: State) -> None:
        """Take on a state that has been committed."""
        before, session.state = session.state, after
        self.reschedule(session)
        self.on_changed(session, before)

    def wake(self, session: S) -> None:
        """Have an event advanced now, because something that it depends on has changed."""
        session.woken = True
        self.reschedule(session)

    def reschedule(self, session: S) -> None:
        if session not in self:
            return
        if (seconds := 0 if session.woken else self.next_wake(session)) is None:
            self._scheduler.cancel(session)
        else:
            advance = partial(self._advance, session)
            self._scheduler.after(session, min(seconds, LONGEST_SLEEP), advance)

    async def retire(self, session: S) -> None:
        """Let go of an event that is over, once its live message needs it no more."""
        await self.mark_retired(session.state)
        self._drop(session)

    async def uptime(self, session: S) -> float:
        """The uptime of an event's server, once a probe bears it out. Presses arrive meanwhile."""
        uptime, guild_id = self._scheduler.uptime, session.state.guild_id
        believed = uptime(guild_id)
        await uptime.probe(guild_id)
        return min(believed, uptime(guild_id))

    async def _advance(self, session: S) -> None:
        if session not in self:
            return
        woken, session.woken = session.woken, False
        try:
            try:
                await self.advance(session)
            except Forgotten:
                await self.catch_up(session)
                await self.advance(session)
        except Exception:
            session.woken |= woken
            raise
        self.reschedule(session)

    def _drop(self, session: S) -> None:
        self._sessions.pop(session.state.id, None)
        self._scheduler.cancel(session)
        self.on_closed(session)

    @abstractmethod
    def unretired(self, shards: Shards) -> AsyncIterator[S]:
        """Read the events that are live, or whose end may not have been shown."""

    @abstractmethod
    async def find(self, id: int) -> S:
        """A live event, or one that is over, read from the store. Refused if there is none."""

    @abstractmethod
    async def save(self, before: State | None, after: State) -> None:
        """Store a change in one commit, which also claims the posts that it makes due."""

    @abstractmethod
    async def drop_forgotten(self, session: S) -> None:
        """Take out the members whom the event's stored rows no longer name. The lock is held."""

    @abstractmethod
    async def mark_retired(self, state: State) -> None: ...

    @abstractmethod
    def next_wake(self, session: S) -> float | None:
        """The seconds until something is due, or None if only a press can move the event on."""

    @abstractmethod
    async def advance(self, session: S) -> None:
        """Do whatever is due by now, which may be nothing.

        Ask `uptime` before holding a deadline against anyone. Each feature has its own rule for
        lost time.
        """
