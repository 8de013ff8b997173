"""A member's open matches, and the ways back to their boards."""

from collections.abc import Sequence

from bot.i18n import _, ngettext
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import (
    PRIMARY,
    SUCCESS,
    Item,
    View,
    button,
    card,
    jump_url,
    link,
    notice,
    pager,
    row,
    text,
    timestamp,
)
from cogs.ui.names import plain_name, shortened
from data.records import Player

PAGE = 5
NAME_WIDTH = 10


def waits_for(table: Table, user_id: int) -> bool:
    if table.match:
        return table.players[table.match.mover].id == user_id
    return user_id in table.invited


def matches_view(tables: Sequence[Table], reader: int, channel_id: int, page: int) -> View:
    """Those that wait for the reader come first, and then whichever is due sooner."""
    title = "### 🎲 " + _("My matches")
    if not tables:
        how = _("You have no open match here. For a day a turn, set `pace` in `/challenge`.")
        return card(text(title, how), row(button(_("Play"), "play", style=SUCCESS)))
    ordered = sorted(tables, key=lambda table: (not waits_for(table, reader), table.due_at or 0))
    pages = -(-len(ordered) // PAGE)
    page = min(page, pages - 1)
    shown = list(enumerate(ordered, 1))[page * PAGE :][:PAGE]
    return card(
        text(title, *(_about(*each, reader) for each in shown)),
        row(*(_way_to(*each, reader, channel_id) for each in shown)),
        pager(page, pages, "matches_page"),
    )


def waiting_line(count: int) -> str | None:
    line = ngettext("{n} match waits in `/matches`.", "{n} matches wait in `/matches`.", count)
    return "⏳ " + line.format(n=count) if count else None


def resume_offer(table: Table) -> View:
    said = _("Your earlier match against the computer is waiting too. Its turn ends {when}.")
    resume = button(_("Resume it"), "down", table.id, style=PRIMARY)
    return notice(said.format(when=timestamp(table.due_at or 0)), buttons=[resume])


def _about(number: int, table: Table, reader: int) -> str:
    rival, score = _rival(table, reader), None
    if rival is None:
        name = _("Open table")
    else:  # the name of someone who has not accepted is never stored
        name = f"**{words.name(rival)}**" if rival.ready else words.mention(rival)
    if table.match:
        own, scores = table.seat_of(reader) or 0, table.match.standings
        score = rival and words.score(scores[own], scores[1 - own])
        state = _("**Your turn**") if waits_for(table, reader) else _("Their turn")
    else:
        state = _("**Challenges you**") if waits_for(table, reader) else _("Not begun")
    until = _("ends {when}").format(when=timestamp(table.due_at)) if table.due_at else None
    return f"`{number}.` {words.dotted(name, score or None)}\n-# {words.dotted(state, until)}"


def _way_to(number: int, table: Table, reader: int, channel_id: int) -> Item:
    """In its own channel a board can be brought down, even if its message has been deleted."""
    rival = _rival(table, reader)
    label = f"{number}. {plain_name(rival)}" if rival and rival.ready else f"{number}."
    if table.channel_id == channel_id and waits_for(table, reader):
        return button(label, "down", table.id, style=PRIMARY)
    guild_id = None if table.guest else table.guild_id
    return link(label, jump_url(guild_id, table.channel_id, table.message_id))


def _rival(table: Table, reader: int) -> Player | None:
    """In a duel."""
    rivals = [player for player in table.players if player.id != reader]
    return shortened(rivals[0], NAME_WIDTH) if len(rivals) == 1 else None
