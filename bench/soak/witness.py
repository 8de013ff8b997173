"""Notes all that the bot shows during the soak."""

from collections import defaultdict
from typing import NamedTuple

from bench.soak.mishaps import LateRequest, being_served
from tests.support.loopback import Loopback
from tests.support.payloads import Message
from tests.support.players import buttons, words

CROWN = "👑"


class Shown(NamedTuple):
    message_id: int
    version: int
    text: str
    late: bool


class Witness:
    def __init__(self, server: Loopback) -> None:
        self.shown: dict[int, list[Shown]] = defaultdict(list)  # by match
        self.overwritten: dict[int, LateRequest] = {}  # the messages whose latest edit is one
        self.boards: dict[int, Message] = {}  # each channel's newest
        self.brackets: dict[int, dict[int, Message]] = defaultdict(dict)  # by tournament and id
        self.running: dict[int, int] = {}  # each channel's tournament, until it is crowned
        self._seen: set[int] = set()
        server.on_shown = self._note

    def _note(self, message: Message) -> None:
        offered, channel = buttons(message), message.place.channel_id
        self.overwritten.pop(message.id, None)
        if message.private:
            return
        if not offered:
            if words(message).startswith(CROWN):
                self.running.pop(channel, None)
            return
        if (late := being_served.get()) and message.id in self._seen:
            self.overwritten[message.id] = late
        self._seen.add(message.id)
        if cancel := offered.get("cup_cancel"):
            if (id := int(cancel.split(":")[2])) not in self.brackets:
                self.running[channel] = id
            self.brackets[id][message.id] = message
        elif channel not in self.boards or message.id >= self.boards[channel].id:
            self.boards[channel] = message
        if move := offered.get("roll") or offered.get("keep"):
            match_id, version = map(int, move.split(":")[2:])
            self.shown[match_id].append(Shown(message.id, version, words(message), bool(late)))
