"""The page on where the bot plays, and in which language."""

from discord import ChannelType, ComponentType

from bot.i18n import LANGUAGES, N_, _, language_name
from cogs.admin.views.panel import MENU_SIZE, page, shown_channels
from cogs.ui.components import View, menu, option, picker, small, text
from data.records import Server

TITLE = N_("Channels and language")
AUTOMATIC = "auto"
PLAYABLE = ("text", "news", "voice", "stage_voice", "forum", "public_thread")
NAMED = 2  # channels on the first page


def summary(server: Server) -> list[str | None]:
    allowed = ", ".join(f"<#{id}>" for id in server.channels[:NAMED])
    if server.channels[NAMED:]:
        allowed = _("{some} and {n} more").format(some=allowed, n=len(server.channels) - NAMED)
    listed = _("Allowed channels: {channels}").format(channels=allowed)
    return [
        listed if allowed else _("Allowed channels: all"),
        server.language and language_line(server.language),
    ]


def channels_page(server: Server, note: str | None) -> View:
    languages = (
        option(language_line(code), code, server.language or AUTOMATIC)
        for code in (AUTOMATIC, *LANGUAGES)
    )
    return page(
        TITLE,
        note or small(_("Changes are saved at once.")),
        text(_("I post only in these channels and their threads.")),
        picker(
            ComponentType.channel_select,
            "admin_channels",
            placeholder=_("Allowed channels: all"),
            channel_types=[ChannelType[kind].value for kind in PLAYABLE],
            default_values=shown_channels(server.channels),
            min_values=0,
            max_values=MENU_SIZE,
        ),
        text(_("Public messages are in this language. Private ones follow their reader's.")),
        menu(languages, "admin_language"),
    )


def language_line(code: str) -> str:
    name = _("automatic") if code == AUTOMATIC else language_name(code)
    return _("Language: {name}").format(name=name)
