"""The promise that holds for every message: it stands exactly once, and what it says is true."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tests.support.payloads import Message
from tests.support.players import words

MEDALS = "🥇🥈🥉"


class Fault(NamedTuple):
    what: str  # the same words for each fault of a sort
    where: str


class Truth(NamedTuple):
    """What a message must say, and what it must not."""

    says: Collection[str] = ()
    never: Collection[str] = ()

    def faults(self, name: str, text: str) -> Iterator[str]:
        for phrase in self.says:
            if phrase not in text:
                yield f'{name} does not say "{_in_general(phrase)}"'
        for phrase in self.never:
            if phrase in text:
                yield f'{name} still says "{phrase.strip()}"'


def once(
    name: str, standing: list[Message], truth: Truth, *, sure: bool, due: bool = True
) -> Iterator[str]:
    """Judge the messages on one subject. One that is not `due` may stand, and need not.

    Where the bot cannot be `sure` of what it posted, it promises only not to post twice.
    """
    if len(standing) > 1:
        yield f"{name} stands more than once"
    elif sure and standing:
        yield from truth.faults(name, words(standing[0]))
    elif sure and due:
        yield f"{name} is missing"


def podium_in(text: str) -> list[tuple[str, str, int]]:
    """Each medal, with its name and score."""
    lines = re.findall(rf"([{MEDALS}]) (\w+) (\d+)", text)
    return [(medal, name, int(score)) for medal, name, score in lines]


def _in_general(phrase: str) -> str:
    return re.sub(r"\d+", "N", re.sub(r"sailor\d+", "NAME", phrase))
