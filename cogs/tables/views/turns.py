"""The private page with every turn of a match, roll by roll."""

from itertools import groupby

from bot.i18n import _
from bot.rules import Match, PlayedTurn
from bot.tables.table import Table
from cogs.tables.views.news import round_verdict, told
from cogs.ui import dice
from cogs.ui.components import View, button, card, pager, pages, row, small, text

PAGE_SIZE, PAGE_TURNS = 3600, 4


def turns_view(table: Table, match: Match, emoji: dice.Emoji, page: int) -> View:
    entries = []
    for number, turns in groupby(match.turns, lambda played: played.round):
        heading = [f"**{_round_name(table, match, number)}**"]
        for played in turns:
            entries.append("\n".join([*heading, *_turn(table, emoji, played)]))
            heading = []
        if verdict := round_verdict(table, match, number):
            entries[-1] += f"\n{small(verdict)}"
    runs = pages(entries or [_("Nobody has finished a turn.")], PAGE_SIZE, PAGE_TURNS)
    page = min(page, len(runs) - 1)
    review = button(_("Review"), "review_page", table.id, 0) if table.ending else None
    return card(
        text(*runs[page]),
        pager(page, len(runs), "turns", table.id),
        row(review, button(_("More"), "more_page", table.id)),
    )


def _turn(table: Table, emoji: dice.Emoji, played: PlayedTurn) -> list[str]:
    rolls = " › ".join(dice.roll_lines(emoji, played.turn))
    return [f"-# {rolls}", told(table, played)]


def _round_name(table: Table, match: Match, number: int) -> str:
    if table.mode.solo:
        return _("Turn {number}").format(number=number)
    if number > match.round - match.roll_off:
        return _("Roll-off")
    return _("Round {number}").format(number=number)
