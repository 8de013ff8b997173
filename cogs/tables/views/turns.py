"""Finished turns: the latest for a board, and all of them for a private page."""

from collections.abc import Sequence
from itertools import groupby

from bot.i18n import _
from bot.rules import Format, Match, PlayedTurn
from bot.tables.table import Table
from cogs.ui import dice, words
from cogs.ui.components import View, button, card, pager, pages, row, small, text
from data.records import COMPUTER

PAGE_SIZE, PAGE_TURNS = 3600, 6


def turn_lines(
    table: Table, emoji: dice.Emoji, played: PlayedTurn, *, every_roll: bool
) -> list[str]:
    earlier = dice.earlier_rolls(emoji, played.turn) if every_roll else None
    name = words.seat_name(table, played.seat)
    if table.mode.solo:
        name = _("Turn {number}").format(number=played.round)
    return [*filter(None, [earlier]), dice.turn_line(emoji, played, name)]


def was_unseen(table: Table, played: PlayedTurn) -> bool:
    """Whether a person may have made all of a turn's rolls with one press."""
    return table.players[played.seat].id != COMPUTER and dice.in_one_press(played.turn)


def since_last_press(table: Table, match: Match) -> Sequence[PlayedTurn]:
    """The latest turn of a person, and any of the computer's that followed it."""
    turns = match.turns
    first = len(turns) - 1
    while first > 0 and table.players[turns[first].seat].id == COMPUTER:
        first -= 1
    return turns[max(first, 0) :]


def round_name(table: Table, match: Match, number: int) -> str:
    if number > match.round - match.roll_off:
        return _("Roll-off")
    return _("Round {number}").format(number=number)


def round_verdict(table: Table, match: Match, number: int) -> str | None:
    """Who took a finished round, where rounds are what counts."""
    if match.rules.format is not Format.WINS or number > len(match.rounds):
        return None
    _number, top, cargo = match.rounds[number - 1]
    names = words.names(table.players[seat] for seat in top)
    if len(top) > 1:
        line = "🤝 " + _("{names} tied at **{cargo}**, so nobody won round {number}.")
    else:
        line = _("{names} won round {number} with **{cargo}**.")
    return line.format(names=names, cargo=cargo, number=number)


def turns_view(table: Table, match: Match, emoji: dice.Emoji, page: int) -> View:
    """Every turn so far, roll by roll."""
    entries = []
    for number, turns in groupby(match.turns, lambda played: played.round):
        heading = [] if table.mode.solo else [f"**{round_name(table, match, number)}**"]
        for played in turns:
            entries.append("\n".join(heading + turn_lines(table, emoji, played, every_roll=True)))
            heading = []
        if verdict := round_verdict(table, match, number):
            entries[-1] += f"\n{small(verdict)}"
    runs = pages(entries or [_("Nobody has finished a turn.")], PAGE_SIZE, PAGE_TURNS)
    page = min(page, len(runs) - 1)
    back = ("review_page", table.id, 0) if table.ending else ("more_page", table.id)
    return card(
        text(*runs[page]),
        pager(page, len(runs), "turns", table.id),
        row(button(_("Back"), *back)),
    )
