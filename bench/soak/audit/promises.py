"""The promise that holds for every message: it stands exactly once, and what it says is true."""

import re
from collections.abc import Collection, Iterator, Mapping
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


def is_podium(text: str, merits: Mapping[str, tuple[int, ...]], most: int | None = None) -> bool:
    """Whether its rows with medals account for the best, or for the first `most` of them.

    `merits` has each name's score, and then the cargo of each roll-off, or -1 for none.
    """
    best = sorted(merits.values(), reverse=True)
    due = [merit for merit in best if best.index(merit) < len(MEDALS)][:most]
    shown = [
        (medal, name, figure)
        for medal, names, figure in re.findall(rf"(?m)^([{MEDALS}]) (.+?) · (.+)", text)
        for name in names_in(names)
    ]
    return len(shown) == len(due) and all(
        medal == MEDALS[best.index(merit)]
        and [int(n) for n in re.findall(r"\d+", figure)] == [n for n in merit if n >= 0]
        and any(stands_for(name, each) and merits[each] == merit for each in merits)
        for (medal, name, figure), merit in zip(shown, due, strict=True)
    )


def names_in(listed: str) -> list[str]:
    """One for each who is meant, which is a bare "…" for each of "and 4 more"."""
    some, more = re.findall(r"^(.*?)(?: and (\d+) more)?$", listed)[0]
    return [*re.split(", | and ", some), *"…" * int(more or 0)]


def stands_for(shown: str, name: str) -> bool:
    return name.startswith(shown[:-1]) if shown.endswith("…") else shown == name


def _in_general(phrase: str) -> str:
    return re.sub(r"\d+", "N", re.sub(r"sailor\d+", "NAME", phrase))
