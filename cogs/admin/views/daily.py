"""The page on the daily post. `obstacle` is what keeps the post from its channel."""

from bot.daily import days
from bot.daily.zones import zone_name
from bot.i18n import N_, _
from bot.rules import Refusal
from cogs.admin.views.panel import channel_picker, page, warning
from cogs.ui.components import View, small, text, timestamp
from data.records import Server

TITLE = N_("Daily post")


def summary(server: Server, obstacle: Refusal | None) -> list[str | None]:
    posted = _("Daily post: {channel}").format(channel=f"<#{server.daily_channel}>")
    return [
        _("Time zone: `{zone}`").format(zone=zone_name(days.zone_of(server))),
        posted if server.daily_channel else _("Daily post: off"),
        warning(obstacle),
    ]


def daily_page(server: Server, now: int, obstacle: Refusal | None, note: str | None) -> View:
    zone = _("Time zone: `{zone}`. Change it with the `time_zone` option of `/shipadmin`.")
    opens = _("Next voyage: {when}").format(when=timestamp(days.next_voyage(server, now), "f"))
    blocked = warning(obstacle)
    return page(
        TITLE,
        note,
        text(
            _("One message a day invites everyone to the voyage, and pings nobody."),
            blocked if blocked != note else None,
        ),
        channel_picker(
            server.daily_channel, "admin_daily", placeholder=_("Off. Pick a channel"), min_values=0
        ),
        text(small(opens), small(zone.format(zone=zone_name(days.zone_of(server))))),
    )
