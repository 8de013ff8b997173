"""One table as one message, whatever its stage."""

from collections.abc import Sequence

from bot.i18n import _
from bot.play.table import Ending, Kind, Table
from bot.rules.dice import commitment
from cogs.ui import words
from cogs.ui.dice import Emoji
from cogs.ui.kit import GOLD, GREY, SEA, View, card, small, text
from cogs.ui.lobby_view import lobby
from cogs.ui.match_view import in_play
from cogs.ui.result_view import Afterword, ended
from data.records import Server


def hints_allowed(table: Table, server: Server) -> bool:
    return table.kind is Kind.COMPUTER or (table.kind is not Kind.VOYAGE and server.hints)


def board_view(
    table: Table,
    server: Server,
    emoji: Emoji,
    deadline: int | None,
    lacking: Sequence[str],
    after: Afterword,
) -> View:
    digest = commitment(table.seed)
    sealed = "🔒 " + _("Dice commitment {digest}").format(digest=digest)
    if table.ending:
        revealed = "🔓 " + _("Dice seed {seed}").format(seed=table.seed.hex())
        footer = text(small(sealed), small(revealed)) if table.match else None
        colour = GOLD if table.ending is Ending.WON else GREY
        return card(*ended(table, emoji, after), footer, colour=colour)
    warning = None
    if lacking:
        warning = "⚠️ " + _("I lack {permissions} here. An admin can grant that.").format(
            permissions=words.permission_names(lacking)
        )
    if table.match and table.match.rounds:  # it has been seen whole, and one line will do
        sealed = f"🔒 {digest[:24]}…"
    if table.match:
        body = in_play(table, emoji, deadline, hints_allowed(table, server))
    else:
        body = lobby(table, deadline)
    return card(*body, text(small(warning), small(sealed)), colour=SEA)
