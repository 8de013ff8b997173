"""The page on how new matches are played."""

from bot.i18n import N_, _
from bot.rules import Format
from bot.tables.time_limits import TURN_SECONDS, TimeLimits
from cogs.admin.views.panel import page
from cogs.tables.views.terms import format_options
from cogs.ui import words
from cogs.ui.components import View, button, menu, option, row, small, text
from data.records import Server

TITLE = N_("New matches")


def summary(server: Server) -> list[str | None]:
    terms = words.dotted(
        server.format and _(words.FORMATS[Format(server.format)]),
        _("{n} s a turn").format(n=server.turn_seconds or TimeLimits.turn),
        _("hints") if server.hints else None,
        _("house rule") if server.house_rule else None,
    )
    return [_("New matches: {terms}").format(terms=terms)]


def matches_page(server: Server, note: str | None) -> View:
    seconds = server.turn_seconds or TimeLimits.turn
    clocks = (
        option(_("Time for a turn: {n} seconds").format(n=n), n, seconds) for n in TURN_SECONDS
    )
    hints = _("Hints between people: on") if server.hints else _("Hints between people: off")
    house_rule = _("House rule: on") if server.house_rule else _("House rule: off")
    return page(
        TITLE,
        note or small(_("Changes are saved at once.")),
        menu(format_options(server.format), "admin_format"),
        menu(clocks, "admin_clock"),
        row(button(hints, "admin_hints", int(not server.hints))),
        text(small(_(words.HOUSE_RULE))),
        row(button(house_rule, "admin_house_rule", int(not server.house_rule))),
    )
