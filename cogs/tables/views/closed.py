"""The board of a table that closed before its match began, and why any table has no result."""

from bot.i18n import N_, _
from bot.tables.table import Ending, Table
from cogs.tables.views.lobby import board_link
from cogs.tables.views.terms import pack
from cogs.ui import words
from cogs.ui.components import PRIMARY, Item, button, jump_url, row, text

NO_RESULT = {
    Ending.VOID: N_("An admin voided this match."),
    Ending.ABSENT: N_("Everyone still playing missed their turn."),
    Ending.EXPIRED: N_("It waited too long and expired."),
    Ending.DECLINED: N_("The challenge was declined."),
    Ending.WITHDRAWN: N_("It was withdrawn."),
    Ending.MOVED: N_("The channel was taken, so this match moved to a thread."),
    Ending.BY_ADMIN: N_("An admin ended it."),
    Ending.CANCELLED: N_("The tournament was cancelled."),
    Ending.THREAD_CLOSED: N_("The thread was archived or locked."),
    Ending.NO_ACCESS: N_(
        "I could not reach the board. I need **View Channel** and **Send Messages** here "
        "(in a thread, **Send Messages in Threads**)."
    ),
    Ending.UNREADABLE: N_("Its record could not be read."),
}


def closed(table: Table) -> list[Item | None]:
    assert table.ending is not None
    why = _(NO_RESULT[table.ending])
    if table.ending is Ending.MOVED:
        there = board_link(jump_url(table.guild_id, table.moved_to)) if table.moved_to else None
        return [text(why), row(there)]
    if table.ending is Ending.EXPIRED and table.is_offer and table.invited:
        return _unanswered(table)
    # First in its row, which Leave, Decline and Withdraw never are.
    return [text("**" + _("Table closed") + "**", why), row(button(_("Play"), "play"))]


def _unanswered(table: Table) -> list[Item | None]:
    host, invited = table.players
    # The name of someone who has not accepted is never stored.
    called = words.names([invited]) if invited.name else words.mention(invited)
    said = _("{host}'s challenge expired before {invited} could answer.")
    terms, pair = table.terms, (host.id, invited.id)
    again = button(_("Challenge back"), "back", pack(terms), *pair, style=PRIMARY)
    slowly = button(_("Play a day a turn"), "back", pack(terms._replace(slow=True)), *pair)
    return [
        text("⌛ " + said.format(host=words.names([host]), invited=called)),
        row(again, None if terms.slow else slowly),
    ]
