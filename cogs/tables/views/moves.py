"""The buttons under a match: only those that work, and More wherever a second tap would land."""

from bot.i18n import _
from bot.rules import Match, Turn
from bot.rules.turn import lay
from bot.tables.table import Table
from cogs.tables.views.sentence import keeping_loses
from cogs.ui import words
from cogs.ui.components import PLAIN, PRIMARY, SUCCESS, Item, button, row


def move_rows(table: Table, match: Match, *, hints: bool, quick: bool) -> list[Item | None]:
    at, turn, more = (table.id, match.version), match.turn, more_button(table)
    if not match.choices:
        label, action = (_("Quick roll"), "quick") if quick else (_("Roll"), "roll")
        return [row(button(label, action, *at, style=PRIMARY), more)]
    style = PLAIN if keeping_loses(match) else SUCCESS  # green would read as advice
    keep = button(_("Keep {cargo}").format(cargo=turn.cargo), "keep", *at, style=style)
    reroll = button(_("Reroll"), "reroll", *at, style=PRIMARY)
    hint = button(_("Hint"), "hint", *at) if hints else None
    holds = [
        button(words.choice_name(choice, turn), "hold", *at, choice.hold)
        for choice in match.choices
        if choice.hold
    ]
    if turn.holds:
        return [row(keep, reroll, hint), row(more), row(*holds)]
    first = row(keep, reroll, more, hint) if rerolls(turn) else row(more, keep, reroll, hint)
    return [first, row(*holds)]


def result_row(table: Table, last: Turn | None, onward: Item | None) -> Item | None:
    """`onward` starts or posts something, so it keeps away from where `last` was ended."""
    review, more = button(_("Review"), "review", table.id), more_button(table)
    ended_third = last and not last.kept and rerolls(last) == 1
    return row(onward, review, more) if ended_third else row(review, more, onward)


def more_button(table: Table) -> Item:
    return button(_("More"), "more", table.id)


def rerolls(turn: Turn) -> int:
    return sum(bool(lay(faces).cargo) for faces in turn.rolls[:-1])
