"""The one way to show a member's name: visibly, unlike any other beside it, and within a row."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bot.i18n import _
from data.records import COMPUTER, Player

# Letters and symbols by their category, which are drawn as nothing all the same.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"


@lru_cache(maxsize=1024)
def looks(name: str) -> str:
    """What a reader makes of a name, which is the same for two that they would confuse."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        each for each in letters if unicodedata.category(each)[0] in "LNPS" and each not in BLANKS
    )


def plain_name(player: Player) -> str:
    """A name for labels and pictures, where Discord reads no markup."""
    if player.id == COMPUTER:
        return _("Computer")
    if looks(player.name):
        return player.name.strip(f" {BLANKS}")
    return _("Player") + _tag(player.id) if player.id else _("Former player")


def told_apart(players: Sequence[Player]) -> Sequence[Player]:
    """The same players, with the end of their id after any name that two of them share."""
    seen = [looks(player.name) or looks(plain_name(player)) for player in players]
    if len(set(seen)) == len(seen):
        return players
    shared = Counter(name for name, _id in {(n, p.id) for n, p in zip(seen, players, strict=True)})
    return [
        player._replace(name=plain_name(player) + _tag(player.id))
        if player.id and shared[name] > 1
        else player
        for name, player in zip(seen, players, strict=True)
    ]


@lru_cache(maxsize=1024)
def width(words: str) -> float:
    """About how many small letters a text is as wide as."""
    return sum(map(_width, words))


def shortened(player: Player, most: float) -> Player:
    """A player whose name is at most this wide, and keeps what tells it apart."""
    name = plain_name(player)
    if width(name) <= most or not player.id:
        return player
    tag = _tag(player.id) if name.endswith(_tag(player.id)) else ""
    name = name.removesuffix(tag)
    while len(name) > 2 and width(f"{name}…{tag}") > most:
        name = name[:-1]
    return player._replace(name=f"{name.rstrip()}…{tag}")


def _tag(user_id: int) -> str:
    return f" ({user_id % 10_000:04})"


@lru_cache(maxsize=1024)
def _width(letter: str) -> float:
    if unicodedata.category(letter)[0] in "MC":
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 2.4
    if letter in "MWmw@%":
        return 1.7
    return 0.55 if letter in " .,·'iljI" else 1.25 if letter.isupper() else 1
