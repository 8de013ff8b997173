"""Set up: its questions, the search for a zone, and what happens next."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import discord
from msgspec import Meta

from bot.daily import days
from bot.daily.zones import COMMON, labels
from bot.i18n import LANGUAGES, _
from bot.rules import Refusal
from cogs.admin.views.channels import language_line
from cogs.admin.views.game_night import (
    NightStatus,
    TimeOfDay,
    ping_picker,
    time_options,
    weekday_options,
)
from cogs.admin.views.panel import channel_picker, role_picker, warning
from cogs.game_night.views import next_night
from cogs.ui.components import (
    SUCCESS,
    View,
    button,
    card,
    menu,
    option,
    question,
    row,
    small,
    text,
    timestamp,
)
from data.periods import next_month
from data.records import Server

NO_NIGHT = 7

WeekdayOrNone = Annotated[int, Meta(ge=0, le=NO_NIGHT)]


class Draft(NamedTuple):
    """The answers so far. They travel in the ids of the controls, so a restart loses none."""

    channel_id: int  # or 0
    zone: str
    weekday: WeekdayOrNone
    time: TimeOfDay
    language: str


class Outlook(NamedTuple):
    """What a server that has been set up can expect."""

    posted: bool  # today's post stands
    obstacle: Refusal | None  # to the daily post
    night: NightStatus
    champion_role: int | None  # if it still exists
    role_obstacle: Refusal | None


def questions(
    draft: Draft, now: int, found: Sequence[str] | None = None, note: str | None = None
) -> View:
    """`found` are the zones that a search has turned up, if one was just made."""
    zones = labels(dict.fromkeys((draft.zone, *(found if found and found[1:] else COMMON))), now)
    nights = [*weekday_options(draft.weekday), option(_("No game night"), NO_NIGHT, draft.weekday)]
    times = time_options(draft.time, draft.zone) if draft.weekday != NO_NIGHT else ()
    languages = (option(language_line(code), code, draft.language) for code in LANGUAGES)
    return card(
        text("### ⚓ " + _("Set up"), note, small(_("Where I post each day's voyage"))),
        channel_picker(draft.channel_id, "setup_channel", draft, placeholder=_("Pick a channel")),
        text(small(_zone_label(found))),
        menu((option(name, zone, draft.zone) for zone, name in zones.items()), "setup_zone", draft),
        text(small(_("Game night, a round for everyone"))),
        menu(nights, "setup_day", draft),
        menu(times, "setup_time", draft),
        menu(languages, "setup_language", draft),
        row(
            button(_("Start"), "setup_start", draft, style=SUCCESS),
            button(_("Find my time zone"), "setup_find", draft),
        ),
    )


def _zone_label(found: Sequence[str] | None) -> str:
    if found is None or len(found) == 1:
        return _("Your time zone, and the time there now")
    if found:
        return "🔎 " + _("**{n} zones fit.** Pick yours.").format(n=len(found))
    return "⚠️ " + _("**No zone found.** Try your country, its capital, or an offset such as UTC+2.")


def zone_search(draft: Draft) -> discord.ui.Modal:
    asked, example = _("Your country, city or offset"), _("India, Chicago or UTC+2")
    return question(_("Find my time zone"), asked, example, "setup_found", draft)


def ending(server: Server, outlook: Outlook, now: int, note: str | None = None) -> View:
    """What happens next, unless something needs the admin first. `note` is why a pick failed."""
    night = outlook.night
    # In one channel, the two have the same thing in their way.
    shared = server.night_channel == server.daily_channel
    obstacles = [
        outlook.obstacle,
        None if shared else night.obstacle,
        night.ping_obstacle,
        outlook.role_obstacle,
    ]
    title = "⚠️ " + _("Almost ready") if any(obstacles) else "✅ " + _("All set")
    return card(
        text(
            f"### {title}",
            note,
            *([] if note else map(warning, obstacles)),
            *([] if note or any(obstacles) else _next(server, outlook, now)),
        ),
        text(small(_("Optional: a role to ping on game night"))) if server.night_channel else None,
        ping_picker(night, "setup_ping") if server.night_channel else None,
        text(small(_("Optional: a role for the champion"))),
        role_picker(outlook.champion_role, "setup_champion", _("Champion's role: none")),
        row(
            button(_("Check again"), "setup_check") if note or any(obstacles) else None,
            button(_("All settings"), "admin"),
        ),
    )


def _next(server: Server, outlook: Outlook, now: int) -> list[str | None]:
    today = days.today(server, now)
    month_ends = days.end_of(server, next_month(today) - 1)
    posted = (
        _("Today's voyage is in {channel}. The next opens {when}.")
        if outlook.posted
        else _("Each day's voyage goes to {channel}. The next opens {when}.")
    )
    opens = timestamp(days.next_voyage(server, now))
    night = next_night(outlook.night.plan)
    return [
        "🧭 " + posted.format(channel=f"<#{server.daily_channel}>", when=opens),
        night and f"🎲 {night}",
        "👑 " + _("Next crowning: {when}").format(when=timestamp(month_ends, "f")),
    ]
