"""The page of corrections, and what it asks before a table is ended or the leaderboards reset."""

from typing import NamedTuple

from discord import ComponentType

from bot.i18n import N_, _, day_and_month
from bot.tables.table import Table
from cogs.admin.views.panel import page
from cogs.ui import words
from cogs.ui.components import (
    DANGER,
    RED,
    Item,
    View,
    button,
    card,
    menu,
    notice,
    option,
    pager,
    picker,
    row,
    small,
    text,
)
from cogs.ui.names import plain_name, told_apart
from cogs.ui.ranking import ROW, as_many_as_fit
from data import periods

KEY, TITLE = "tidying", N_("Tidy up")


class TablesPage(NamedTuple):
    tables: list[Table]
    number: int
    pages: int


def tidying_page(note: str | None) -> View:
    # Each in a row of its own, so that a second tap lands on no question's Yes.
    return page(
        TITLE,
        note or small(_("Each of these first says what will go.")),
        row(button(_("End this channel's table"), "admin_end")),
        row(button(_("End a slow match"), "admin_slow", 0, 0)),
        row(button(_("Void a match"), "admin_void")),
        row(button(_("Reset the leaderboards"), "admin_reset", style=DANGER)),
    )


def back() -> Item:
    return button(_("Back"), "admin_open", KEY)


def question(*lines: str | None, yes: str, action: str, subject: int | None = None) -> View:
    agree = button(yes, action, *filter(None, [subject]), style=DANGER)
    return notice(*lines, buttons=[back(), agree], colour=RED)


def table_picker(shown: TablesPage) -> View:
    return card(
        text(_("Which table should end?")),
        _menu_of(shown.tables),
        pager(shown.number, shown.pages, "admin_end_page"),
        row(back()),
    )


def slow_picker(shown: TablesPage, member: int) -> View:
    """Of one member's slow matches, or with 0 of the server's."""
    return card(
        text(_("Which slow match should end?"), small(_("The oldest come first."))),
        _menu_of(shown.tables),
        pager(shown.number, shown.pages, "admin_slow", member),
        picker(
            ComponentType.user_select,
            "admin_slow_of",
            placeholder=_("Only those of one member"),
            default_values=[{"id": str(member), "type": "user"}] if member else [],
        ),
        row(back()),
    )


def _menu_of(tables: list[Table]) -> Item | None:
    options = (
        option(
            words.dotted(*map(plain_name, told_apart(table.players))),
            table.id,
            description=words.dotted(
                None if table.match else _("Not begun"), _since(table) if table.waits_long else None
            )
            or None,
        )
        for table in tables
    )
    return menu(options, "admin_end_pick")


def _since(table: Table) -> str:
    return _("Opened {date}").format(date=day_and_month(periods.moment(table.opened_at)))


def end_question(table: Table, replayed_in: int | None) -> View:
    """`replayed_in` is the channel of the tournament that would have it played again."""
    players = table.players[:1] if table.mode.computer else table.players
    if replayed_in:
        asked = _(
            "End the tournament match of {names}? Its score is lost, and they play it again "
            "from the start in {channel}. To stop the tournament, press **Cancel** on its bracket."
        )
    elif not table.match:
        asked = _("Close the table of {names}? Its match has not begun.")
    elif table.mode.computer:
        asked = _("End the match of {names} against the computer? It is neither a win nor a loss.")
    else:
        asked = _("End the match of {names}? Its score is lost, and nobody wins or loses.")
    asked = asked.format(names=as_many_as_fit(players, 2 * ROW), channel=f"<#{replayed_in}>")
    where = words.dotted(f"<#{table.channel_id}>", _since(table)) if table.waits_long else None
    return question(
        asked,
        small(where),
        yes=_("Yes, end it"),
        action="admin_end_yes",
        subject=table.id,
    )


def ended(replayed_in: int | None) -> str:
    again = _("The match will be played again in {channel}.").format(channel=f"<#{replayed_in}>")
    return again if replayed_in else _("The table is closed.")


def reset_question(*, champions_on_wins: bool) -> View:
    """Only the months from before there were seasons have `champions_on_wins`."""
    lost = (
        _("Every result between people, also in `/stats`"),
        _("Every score of the running season"),
        _("The champions on Wins, from before seasons") if champions_on_wins else None,
        _("Every win among all hands"),
        _("The places of today's and yesterday's voyages, with no second try"),
    )
    kept = _(
        "Season and tournament titles, voyage records and streaks, "
        "and records against the computer stay."
    )
    return question(
        _("Reset the leaderboards? This goes for good:"),
        *(f"- {line}" for line in lost if line),
        f"\n{small(kept)}",  # an empty line ends the list
        yes=_("Yes, reset"),
        action="admin_reset_yes",
    )
