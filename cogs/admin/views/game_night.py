"""The page on the game night, and the menus that Set up shares with it."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from discord import SelectOption
from msgspec import Meta

from bot.daily import days
from bot.daily.zones import zone_name
from bot.game_night.game_nights import Plan
from bot.i18n import N_, _, ngettext
from bot.rules import Refusal
from cogs.admin.views.panel import channel_picker, page, role_picker, warning
from cogs.game_night.views import next_night
from cogs.ui.components import Item, View, button, menu, option, small, text, timestamp
from data.records import Server

TITLE = N_("Game night")
WEEKDAYS = (
    N_("Every Monday"),
    N_("Every Tuesday"),
    N_("Every Wednesday"),
    N_("Every Thursday"),
    N_("Every Friday"),
    N_("Every Saturday"),
    N_("Every Sunday"),
)
LENGTHS = (10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 480, 720, 1440)

TimeOfDay = Annotated[int, Meta(ge=0, lt=24 * 60)]


class NightStatus(NamedTuple):
    plan: Plan
    obstacle: Refusal | None  # to its card
    ping_obstacle: Refusal | None
    role_id: int | None  # to ping, if it still exists


def summary(server: Server, status: NightStatus) -> list[str | None]:
    if not server.night_channel:
        return [_("Game night: off")]
    if status.obstacle:
        return ["⚠️ " + _("Game night is paused.")]
    unheard = "⚠️ " + _("Its role cannot be pinged.") if status.ping_obstacle else None
    return [next_night(status.plan), unheard]


def night_page(server: Server, status: NightStatus, note: str | None) -> View:
    channel = channel_picker(
        server.night_channel, "admin_night", placeholder=_("Off. Pick a channel"), min_values=0
    )
    if not server.night_channel:
        about = _("Once a week I open a round that everyone can play. It counts for the season.")
        return page(TITLE, note, text(about), channel)
    lengths = sorted({*LENGTHS, server.night_minutes})
    return page(
        TITLE,
        note or warning(status.obstacle) or _outlook(status),
        channel,
        menu(weekday_options(server.night_weekday), "admin_night_day"),
        menu(time_options(server.night_time, days.zone_of(server)), "admin_night_time"),
        menu((option(_length(n), n, server.night_minutes) for n in lengths), "admin_night_length"),
        ping_picker(status, "admin_night_role"),
        buttons=[_skip_button(status.plan), button(_("Stop"), "admin_night_stop")],
    )


def weekday_options(chosen: int) -> list[SelectOption]:
    return [option(_(name), day, chosen) for day, name in enumerate(WEEKDAYS)]


def time_options(chosen: int, zone: str) -> Iterable[SelectOption]:
    """A menu holds 25, so it has each hour, and the half hour of the one that is chosen."""
    half = chosen if chosen % 60 else chosen + 30
    for minute in sorted({*range(0, 24 * 60, 60), half}):
        label = _("At {time}").format(time=_time(minute))
        more = _("Pick this first for {time}").format(time=_time(minute + 30))
        yield option(label, minute, chosen, zone_name(zone) if half - minute in (0, 30) else more)


def ping_picker(status: NightStatus, action: str) -> Item | None:
    return role_picker(status.role_id, action, _("Role to ping: none"))


def _outlook(status: NightStatus) -> str:
    plan = status.plan
    upcoming = plan.next and _("Next: {when}").format(when=timestamp(plan.next.starts_at, "f"))
    skipped = plan.skipped and _("Skipped: {when}").format(
        when=timestamp(plan.skipped.starts_at, "f")
    )
    lines = (upcoming or next_night(plan), small(warning(status.ping_obstacle) or skipped))
    return "\n".join(filter(None, lines))


def _time(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def _length(minutes: int) -> str:
    if minutes % 60:
        return _("For {n} minutes").format(n=minutes)
    return ngettext("For {n} hour", "For {n} hours", minutes // 60).format(n=minutes // 60)


def _skip_button(plan: Plan) -> Item | None:
    if plan.skipped:
        return button(_("Undo skip"), "admin_night_unskip")
    if plan.next:
        return button(_("Skip next"), "admin_night_skip", plan.next.week)
    return button(_("Resume"), "admin_night_unskip") if plan.resting else None
