"""The admin's panel, and the questions that it asks before destroying anything."""

from discord import ChannelType, ComponentType

from bot.i18n import LANGUAGES, _, language_name
from bot.play.timeouts import TURN_SECONDS, Timeouts
from cogs.views import words
from cogs.views.components import (
    DANGER,
    RED,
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
from cogs.views.terms import format_options
from data.periods import moment
from data.records import Player, Server, StoredMatch

AUTOMATIC = "auto"
MENU_SIZE = 25  # the most that Discord lists
PLAYABLE = ("text", "news", "voice", "stage_voice", "forum", "public_thread")


def panel(server: Server, done: str | None = None) -> View:
    channels = picker(
        ComponentType.channel_select,
        "admin_channels",
        placeholder=_("Allowed channels: all"),
        channel_types=[ChannelType[kind].value for kind in PLAYABLE],
        default_values=[{"id": str(channel), "type": "channel"} for channel in server.channels],
        min_values=0,
        max_values=MENU_SIZE,
    )
    seconds = server.turn_seconds or Timeouts.turn
    clocks = (option(_("Turn clock: {n} seconds").format(n=n), n, seconds) for n in TURN_SECONDS)
    languages = [
        option(_("Language: {name}").format(name=name), code, server.language or AUTOMATIC)
        for code, name in {
            AUTOMATIC: _("the server's"),
            **{c: language_name(c) for c in LANGUAGES},
        }.items()
    ]
    hints = _("Hints between people: on") if server.hints else _("Hints between people: off")
    hold = _("Hold one cargo die: on") if server.house_rule else _("Hold one cargo die: off")
    return card(
        text("### ⚙️ " + _("Server settings"), small(_("Changes are saved at once.")), done),
        channels,
        menu(format_options(server.format), "admin_format"),
        menu(clocks, "admin_clock"),
        menu(languages, "admin_language"),
        row(
            button(hints, "admin_hints", int(not server.hints)),
            button(hold, "admin_house_rule", int(not server.house_rule)),
        ),
        text("**" + _("Tidy up") + "**"),
        row(
            button(_("End this channel's table"), "admin_end"),
            button(_("Void a match"), "admin_void"),
            button(_("Take a member off the boards"), "admin_members"),
            button(_("Reset the boards"), "admin_reset", style=DANGER),
        ),
    )


def question(
    asked: str, yes: str, action: str, *arguments: object, done: str | None = None
) -> View:
    answers = [button(_("Back"), "admin"), button(yes, action, *arguments, style=DANGER)]
    return notice(done, asked, buttons=answers, colour=RED)


def match_picker(matches: list[StoredMatch]) -> View:
    options = (
        option(
            ", ".join(map(words.plain_name, match.players)) or str(match.row.id),
            match.row.id,
            description=f"{moment(match.row.ended_at or 0):%Y-%m-%d %H:%M} UTC · {match.row.id}",
        )
        for match in matches
    )
    hint = _("For an older one, give `/shipadmin` the match id from its Review.")
    return card(
        text(
            _("Which match?") if matches else _("No matches here yet. Type `/ship` to play."),
            small(hint),
        ),
        menu(options, "admin_void_pick"),
        row(button(_("Back"), "admin")),
    )


def member_picker(hidden: list[Player], page: int) -> View:
    pages = -(-len(hidden) // MENU_SIZE)
    page = page if 0 <= page < pages else 0  # the list has shrunk since the button was drawn
    listed = hidden[page * MENU_SIZE :][:MENU_SIZE]
    everyone = picker(
        ComponentType.user_select, "admin_hide", placeholder=_("Take a member off the boards")
    )
    back_on = (option(player.name or str(player.id), player.id) for player in listed)
    hint = _(
        "Their results are kept. For someone who has left, give `/shipadmin` their id as `member`."
    )
    return card(
        text(hint),
        everyone,
        menu(back_on, "admin_unhide", placeholder=_("Put a member back on the boards")),
        pager(page, pages, "admin_hidden"),
        row(button(_("Back"), "admin")),
    )
