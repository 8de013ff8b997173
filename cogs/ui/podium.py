"""The ranking of a group of one-seat tables: a round for all hands, or a day's voyages."""

from collections.abc import Iterable

from bot.i18n import _
from cogs.ui import words
from data.records import Player

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def ranked_line(rank: int, player: Player, score: int) -> str:
    line = f"{words.name(player)} {score}"
    return f"{MEDALS.get(rank) or f'`{rank}.`'} " + (f"**{line}**" if rank == 1 else line)


def podium(top: Iterable[tuple[int, Player, int]]) -> list[str]:
    """The first three of a ranking, each given as rank, player and score."""
    return [ranked_line(*each) for _medal, each in zip(MEDALS, top, strict=False)]


def place(rank: int, of: int) -> str:
    medal = f"{MEDALS[rank]} " if rank in MEDALS and of > 1 else ""
    return medal + _("Place **{rank}** of {count}").format(rank=rank, count=of)
