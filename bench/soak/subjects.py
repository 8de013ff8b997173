"""Tells from a public message alone what kind it is, and what it is about."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from bot.demo import walk
from tests.support.payloads import Message
from tests.support.players import buttons, words

SLOW_PLACE = "slow"  # the name of each place in which slow matches are played, and no others


class Kind(StrEnum):
    # About a table.
    BOARD = "board"
    WINNER = "winner's message"
    SLOW_PING = "slow match's ping"
    # About a round for all hands.
    CARD = "card"
    ROUND_WINNER = "round's winner's message"
    # About a channel. The soak holds no second tournament in one.
    BRACKET = "bracket"
    CALL = "call"
    LAST_WORD = "last word"  # on a tournament: its champion, or why it is off
    DAILY_POST = "daily post"
    CROWNING = "crowning"
    WELCOME = "welcome"
    PING = "ping"  # for a live turn or a roll-off
    # About a member's name. Nobody in the soak shares two voyages.
    SHARE = "Share"


class Subject(NamedTuple):
    kind: Kind
    key: int | str


def subject_of(message: Message, known: Mapping[int, Subject]) -> Subject | None:
    """`known` has the subjects of earlier messages, as a winner's only links to its board."""
    offered, text, channel = buttons(message), words(message), message.place.channel_id
    if button := offered.get("more") or offered.get("review"):
        return Subject(Kind.BOARD, _argument(button))
    if (button := offered.get("down")) and message.place.name == SLOW_PLACE:
        return Subject(Kind.SLOW_PING, _argument(button))
    if "setup" in offered:
        return Subject(Kind.WELCOME, channel)
    if re.match("(### )?👑 (Season|The title)", text):
        return Subject(Kind.CROWNING, channel)
    if re.search(r"it is your turn|your match of .* has started|Take one more turn", text):
        return Subject(Kind.PING, channel)
    if button := offered.get("hands_ranking"):
        return Subject(Kind.ROUND_WINNER if "🏆" in text else Kind.CARD, _argument(button))
    if sharer := re.search(r"(\w+)'s daily voyage", text):
        return Subject(Kind.SHARE, sharer[1])
    if "Daily voyage ·" in text:
        return Subject(Kind.DAILY_POST, channel)
    if (linked := known.get(_linked_id(message))) and linked.kind is Kind.BOARD:
        return Subject(Kind.WINNER, linked.key)
    if text.startswith("### 🏆 Tournament"):
        return Subject(Kind.BRACKET, channel)
    if re.search(r"your tournament of Ship, Captain, Crew (starts|has started)", text):
        return Subject(Kind.CALL, channel)
    if re.search(r"tournament|champion", text):
        return Subject(Kind.LAST_WORD, channel)
    return None


def _argument(custom_id: str) -> int:
    return int(custom_id.split(":")[2])


def _linked_id(message: Message) -> int:
    urls = (part["url"] for part in walk(message.components) if "url" in part)
    return int(next(urls, "0").rpartition("/")[2])
