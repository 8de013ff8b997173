"""The loopback server's messages, with their nonces and each channel's history."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping

from bot.demo import walk
from tests.support.clock import Clock
from tests.support.payloads import EPHEMERAL, LAYOUT, Json, Message, Place
from tests.support.wire import Refused

NONCE_SECONDS, NONCE_LENGTH = 120, 25
USUAL_PAGE, LONGEST_PAGE = 50, 100


class Messages:
    def __init__(self, clock: Clock, on_shown: Callable[[Message], None]) -> None:
        self.standing: dict[int, Message] = {}  # the bot's: delete one and it is gone
        self._clock, self._on_shown = clock, on_shown
        self._public: dict[int, list[Message]] = defaultdict(list)  # by channel, the deleted too
        self._nonces: dict[str, tuple[float, Message]] = {}

    def create(self, place: Place, body: Json, installer: int | None = None) -> Message:
        pings = body.get("allowed_mentions", {}).get("users", [])
        message = Message(self._clock.new_id(), place, pings=pings, installer=installer)
        message.flags |= body.get("flags", 0) & EPHEMERAL
        _fill(message, body)
        self.standing[message.id] = message
        if not message.private:
            self._public[place.channel_id].append(message)
        self._on_shown(message)
        return message

    def post(self, place: Place, body: Json) -> Message:
        """Create a message, or return the one that was lately made with the same nonce."""
        nonce, now = str(body.get("nonce", "")), self._clock.now()
        if len(nonce) > NONCE_LENGTH:
            raise Refused(400, 50035)
        if not (nonce and body.get("enforce_nonce")):
            return self.create(place, body)
        if nonce not in self._nonces or now - self._nonces[nonce][0] >= NONCE_SECONDS:
            self._nonces[nonce] = now, self.create(place, body)
        return self._nonces[nonce][1]

    def edit(self, message: Message, body: Json) -> None:
        _fill(message, body)
        self._on_shown(message)

    def chat(self, place: Place, author: int) -> None:
        """Add a member's message. Without a privileged intent, the bot gets none of its words."""
        self._public[place.channel_id].append(Message(self._clock.new_id(), place, author=author))

    def last_id(self, place: Place) -> int | None:
        """As on Discord, that message may have been deleted."""
        posted = self._public[place.channel_id]
        return posted[-1].id if posted else None

    def history(self, place: Place, query: Mapping[str, str]) -> list[Message]:
        """A page, newest first: the oldest messages `after` an id, or the newest `before` one."""
        limit = int(query.get("limit", USUAL_PAGE))
        if not 1 <= limit <= LONGEST_PAGE or len(query.keys() - {"limit"}) > 1:
            raise Refused(400, 50035)
        assert "around" not in query, "the loopback server does not serve this"
        after, before = int(query.get("after", 0)), int(query.get("before", 1 << 64))
        found = [
            message
            for message in self._public[place.channel_id]
            if after < message.id < before and (message.id in self.standing or not message.own)
        ]
        return (found[:limit] if "after" in query else found[-limit:])[::-1]


def _fill(message: Message, body: Json) -> None:
    content = body.get("content", message.content) or ""
    flags = message.flags | body.get("flags", 0) & LAYOUT
    assert not (content and flags & LAYOUT), "Discord refuses a card that has plain text too"
    components = body.get("components", message.components) or []
    _number(components)
    message.content, message.flags, message.components = content, flags, components


def _number(components: list[Json]) -> None:
    """Give each component that has no id the lowest that is free."""
    parts = list(walk(components))
    taken = [part["id"] for part in parts if part.get("id")]
    if len(set(taken)) < len(taken) or not all(0 < id < 1 << 31 for id in taken):
        raise Refused(400, 50035)
    free = (id for id in itertools.count(1) if id not in taken)
    for part in parts:
        part["id"] = part.get("id") or next(free)
