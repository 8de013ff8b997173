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
    format = server.format and _(words.FORMATS[Format(server.format)])
    return [
        format and _("Format: {name}").format(name=format),
        _clock(server.turn_seconds or TimeLimits.turn),
        _hints(server) if server.hints else None,
        _house_rule(server) if server.house_rule else None,
    ]


def matches_page(server: Server, note: str | None) -> View:
    seconds = server.turn_seconds or TimeLimits.turn
    return page(
        TITLE,
        note or small(_("Changes are saved at once.")),
        menu(format_options(server.format), "admin_format"),
        menu((option(_clock(n), n, seconds) for n in TURN_SECONDS), "admin_clock"),
        row(button(_hints(server), "admin_hints", int(not server.hints))),
        text(small(_(words.HOUSE_RULE))),
        row(button(_house_rule(server), "admin_house_rule", int(not server.house_rule))),
    )


def _clock(seconds: float) -> str:
    return _("Time for a turn: {n} seconds").format(n=seconds)


def _hints(server: Server) -> str:
    return _("Hints between people: on") if server.hints else _("Hints between people: off")


def _house_rule(server: Server) -> str:
    return _("House rule: on") if server.house_rule else _("House rule: off")
