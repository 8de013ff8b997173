"""The private message that carries a leaderboard's file."""

from bot.i18n import _
from cogs.standings.spreadsheet import Dialect
from cogs.ui.components import Drawing, attachment, button, card, download, row, small, text
from data.queries.leaderboards import Ranking


def csv_view(content: bytes, name: str, board: Ranking, scope: str, dialect: Dialect) -> Drawing:
    """A member's spreadsheet need not speak their Discord's language, so the other is offered."""
    if dialect is Dialect.COMMAS:
        other = button(_("With semicolons"), "csv_as", board, scope, Dialect.SEMICOLONS)
    else:
        other = button(_("With commas"), "csv_as", board, scope, Dialect.COMMAS)
    view = card(
        text(_("Here is the whole leaderboard, for Excel or Sheets.")),
        download(name),
        text(small(_("If it opens in one column, or its figures look wrong, try this:"))),
        row(other),
    )
    return Drawing(view, [attachment(content, name)])
