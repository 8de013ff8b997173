"""Notes all that the bot shows during the soak."""

from collections import defaultdict
from typing import NamedTuple

from bench.soak.mishaps import LateRequest, being_served
from tests.support.loopback import Loopback
from tests.support.payloads import Message, Place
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
        # Each unfinished table's newest, by table and by channel, which takes in its threads.
        self._boards: dict[int, dict[int, Message]] = defaultdict(dict)
        self._finished: set[int] = set()
        self.brackets: dict[int, dict[int, Message]] = defaultdict(dict)  # by tournament and id
        self.running: dict[int, int] = {}  # each channel's tournament, until it is crowned
        self.cards: dict[int, dict[int, Message]] = defaultdict(dict)  # by round and id
        self._round_of: dict[int, int] = {}  # by card
        self._open: dict[int, int] = {}  # each channel's round, until its end is shown
        self._seen: set[int] = set()
        server.on_shown = self._note

    def boards_at(self, place: Place) -> list[Message]:
        return list(self._boards[_hall(place)].values())

    def open_round(self, place: Place) -> tuple[int, Message] | None:
        """The id of a channel's round for all hands, and the card drawn last, perhaps gone."""
        id = self._open.get(place.channel_id)
        return (id, [*self.cards[id].values()][-1]) if id else None

    def _note(self, message: Message) -> None:
        offered, channel = buttons(message), message.place.channel_id
        self.overwritten.pop(message.id, None)
        late = being_served.get()
        if move := offered.get("roll") or offered.get("keep"):
            match_id, version = map(int, move.split(":")[2:])
            self.shown[match_id].append(Shown(message.id, version, words(message), bool(late)))
        if message.private:
            return
        if "cup_new" in offered and words(message).startswith(CROWN):
            self.running.pop(channel, None)
        if late and offered and message.id in self._seen:
            self.overwritten[message.id] = late
        self._seen.add(message.id)
        if cancel := offered.get("cup_cancel"):
            if (id := int(cancel.split(":")[2])) not in self.brackets:
                self.running[channel] = id
            self.brackets[id][message.id] = message
        elif button := offered.get("more") or offered.get("review"):
            self._note_board(message, int(button.split(":")[2]), over="review" in offered)
        elif "hands_ranking" in offered or "hands_again" in offered:
            self._note_round(message, offered)

    def _note_round(self, message: Message, offered: dict[str, str]) -> None:
        ranking, channel = offered.get("hands_ranking"), message.place.channel_id
        id = int(ranking.split(":")[2]) if ranking else self._round_of.get(message.id, 0)
        if id and id not in self.cards:
            self._open[channel] = id
        if "hands_again" in offered and self._open.get(channel) == id:
            del self._open[channel]
        if id:
            cards = self.cards[id]
            if not words(message).startswith("🏆"):
                cards.pop(message.id, None)  # to put it last
                cards[message.id], self._round_of[message.id] = message, id

    def _note_board(self, message: Message, table_id: int, *, over: bool) -> None:
        boards = self._boards[_hall(message.place)]
        if over or table_id in self._finished:
            self._finished.add(table_id)
            boards.pop(table_id, None)
        elif message.id >= boards.get(table_id, message).id:
            boards[table_id] = message


def _hall(place: Place) -> int:
    return place.parent_id or place.channel_id
