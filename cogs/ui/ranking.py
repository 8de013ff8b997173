"""The one way to show a ranking: a row for each place, which fits a phone's line."""

from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.i18n import _
from cogs.ui import words
from cogs.ui.names import plain_name, shortened, told_apart, width
from data.records import Player

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
ROW = 27  # small letters, beside a medal
BOLD = 2  # small letters, by which a name that fills its row is wider than it is reckoned
READER = " ◂"


class Place(NamedTuple):
    """Equal figures have equal ranks. With no rank, the player is not on this board."""

    rank: int | None
    player: Player
    figure: str


def rows(places: Sequence[Place], reader: int, no_medal: Container[int | None] = ()) -> list[str]:
    """A row for each player."""
    lines = []
    for place in _told_apart(places):
        own = READER * (place.player.id == reader)
        medal = place.rank in MEDALS and place.player.id not in no_medal
        room = _room(place.figure + own) - BOLD - (0 if medal else len(str(place.rank or "")))
        lines.append(_row(place, f"**{words.name(shortened(place.player, room))}**", medal) + own)
    return lines


def podium(places: Sequence[Place], unlisted: int = 0) -> list[str]:
    """A row for each medal. `unlisted` is how many more are tied with the last of `places`."""
    lines, places = [], _told_apart(places)
    for rank, each in groupby(places, lambda place: place.rank):
        if rank not in MEDALS:
            break
        tied = list(each)
        more = unlisted * (tied[-1] is places[-1])
        names = as_many_as_fit([place.player for place in tied], _room(tied[0].figure), more)
        lines.append(_row(tied[0], names, medals=True))
    return lines


def as_many_as_fit(players: Sequence[Player], room: float = ROW, unlisted: int = 0) -> str:
    """In bold, as "Anne, Ben and 4 more". It always names one."""
    players, total = told_apart(players), len(players) + unlisted
    for count in range(min(len(players), ROW // 3), 0, -1):
        rest = _("{some} and {n} more").format(some="", n=total - count) if count < total else ""
        left = (
            room
            - width(rest)
            - width(_("{some} and {last}").format(some="", last="")) * (1 < count == total)
        )
        if width(", ".join(map(plain_name, players[:count]))) <= left:
            break
    named = players[:count] if count > 1 else [shortened(players[0], left)]
    if count == total:
        return words.names(named)
    some = ", ".join(words.names([player]) for player in named)
    return _("{some} and {n} more").format(some=some, n=total - count)


def with_roll_offs(score: int | str, cargoes: Iterable[int]) -> str:
    """A figure that shows why equal scores have different places."""
    rolled = ", ".join(map(str, cargoes))
    return words.dotted(str(score), rolled and _("roll-off {cargoes}").format(cargoes=rolled))


def own_place(rank: int, of: int, *, final: bool) -> str:
    """A place that can still change has no medal."""
    if not final:
        return _("Place **{rank}** of {count} so far").format(rank=rank, count=of)
    medal = f"{MEDALS[rank]} " if rank in MEDALS and of > 1 else ""
    return medal + _("Place **{rank}** of {count}").format(rank=rank, count=of)


def _row(place: Place, names: str, medals: bool) -> str:
    mark = place.rank and ((medals and MEDALS.get(place.rank)) or f"`{place.rank}.`")
    return (f"{mark} " if mark else "") + words.dotted(names, place.figure)


def _room(figure: str) -> float:
    return ROW - width(f" · {figure}".replace("*", ""))


def _told_apart(places: Sequence[Place]) -> list[Place]:
    players = told_apart([place.player for place in places])
    return [place._replace(player=each) for place, each in zip(places, players, strict=True)]
