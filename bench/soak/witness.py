"""Notes all that the bot shows during the soak."""

from collections import defaultdict
from contextvars import ContextVar
from typing import NamedTuple

from bench.soak.subjects import Kind, Subject, subject_of
from tests.support.loopback import Loopback
from tests.support.payloads import Message
from tests.support.players import buttons, words

# Set while a request is carried out whose sender will not hear the answer.
serving_late = ContextVar("serving_late", default=False)


class Shown(NamedTuple):
    message_id: int
    version: int
    text: str
    late: bool


class Witness:
    def __init__(self, server: Loopback) -> None:
        self.shown: dict[int, list[Shown]] = defaultdict(list)  # every live board, by match
        self.subjects: dict[int, Subject] = {}  # by message
        self._posted: dict[Subject, list[Message]] = defaultdict(list)
        self._server = server
        server.on_shown = self._note

    def posted(self, kind: Kind, key: int | str) -> list[Message]:
        """The public messages on a subject, deleted or not, oldest first."""
        return sorted(self._posted[Subject(kind, key)], key=lambda message: message.id)

    def standing(self, kind: Kind, key: int | str) -> list[Message]:
        return [each for each in self.posted(kind, key) if each.id in self._server.messages]

    def newest(self, kind: Kind, key: int | str) -> Message | None:
        return next(reversed(self.standing(kind, key)), None)

    def _note(self, message: Message) -> None:
        offered = buttons(message)
        if move := offered.get("roll") or offered.get("quick") or offered.get("keep"):
            match_id, version = map(int, move.split(":")[2:])
            shown = Shown(message.id, version, words(message), serving_late.get())
            self.shown[match_id].append(shown)
        if message.private or message.id in self.subjects:
            return
        if subject := subject_of(message, self.subjects):
            self.subjects[message.id] = subject
            self._posted[subject].append(message)
