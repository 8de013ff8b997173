"""Ranks a round for all hands from its stored entries, without the bot's code."""

from bot.tables.table import Ending, Table
from data.records import Player

LEAST_FOR_A_WIN = 3

Merits = dict[Player, tuple[int, ...]]  # a score, then each roll-off's, or -1 for none


def merits_of(entries: list[Table]) -> Merits:
    """Of all who were ranked as the round ended: best first, and then as they entered."""
    scores = {
        (table.players[0], table.roll_off or 0): table.match.scores[0]
        for table in sorted(entries, key=lambda table: table.id)
        if table.match and table.ending in (Ending.WON, Ending.VOID)
    }
    stages = range(1 + max((number for _, number in scores), default=0))
    merits = {
        player: tuple(scores.get((player, number), -1) for number in stages)
        for player, roll_off in scores
        if not roll_off
    }
    return dict(sorted(merits.items(), key=lambda item: item[1], reverse=True))
