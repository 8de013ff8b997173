"""The admin's panel, and the questions that it asks before destroying anything."""

from discord import ChannelType, ComponentType

from bot.daily import days
from bot.i18n import LANGUAGES, _, day_and_month, language_name
from bot.refusals import explain
from bot.rules import Refusal
from bot.tables.rows import Unreadable, read_table
from bot.tables.time_limits import TURN_SECONDS, TimeLimits
from cogs.tables.views.terms import format_options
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
    timestamp,
)
from cogs.ui.names import plain_name
from data.periods import moment
from data.records import Player, Server, StoredMatch

AUTOMATIC = "auto"
MENU_SIZE = 25  # the most that Discord lists
PLAYABLE = ("text", "news", "voice", "stage_voice", "forum", "public_thread")


def panel(server: Server, now: int, obstacle: Refusal | None, done: str | None = None) -> View:
    """`obstacle` is what keeps the daily post from its channel."""
    channels = picker(
        ComponentType.channel_select,
        "admin_channels",
        placeholder=_("Allowed channels: all"),
        channel_types=[ChannelType[kind].value for kind in PLAYABLE],
        default_values=[{"id": str(channel), "type": "channel"} for channel in server.channels],
        min_values=0,
        max_values=MENU_SIZE,
    )
    seconds = server.turn_seconds or TimeLimits.turn
    clocks = (
        option(_("Time for a turn: {n} seconds").format(n=n), n, seconds) for n in TURN_SECONDS
    )
    languages = [
        option(_("Language: {name}").format(name=name), code, server.language or AUTOMATIC)
        for code, name in {
            AUTOMATIC: _("automatic"),
            **{c: language_name(c) for c in LANGUAGES},
        }.items()
    ]
    hints = _("Hints between people: on") if server.hints else _("Hints between people: off")
    hold = _("House rule: on") if server.house_rule else _("House rule: off")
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
        *_daily(server, now, obstacle),
        text("**" + _("Tidy up") + "**"),
        row(
            button(_("End this channel's table"), "admin_end"),
            button(_("Void a match"), "admin_void"),
            button(_("Hide a member"), "admin_members"),
            button(_("Reset the leaderboards"), "admin_reset", style=DANGER),
        ),
    )


def _daily(server: Server, now: int, obstacle: Refusal | None) -> list[Item | None]:
    zone = _("Time zone: `{zone}`. Change it with the `time_zone` option of `/shipadmin`.")
    opens = _("Next voyage {when}").format(when=timestamp(days.next_voyage(server, now)))
    chosen = [server.daily_channel] if server.daily_channel else []
    return [
        text(
            small(opens),
            small(zone.format(zone=days.zone_of(server))),
            "**" + _("Daily post") + "**",
            f"⚠️ {explain(obstacle)}" if obstacle else None,
        ),
        picker(
            ComponentType.channel_select,
            "admin_daily",
            placeholder=_("Off. Pick a channel"),
            channel_types=[ChannelType.text.value, ChannelType.news.value],
            default_values=[{"id": str(channel), "type": "channel"} for channel in chosen],
            min_values=0,
        ),
    ]


def question(
    asked: str, yes: str, action: str, *arguments: object, done: str | None = None
) -> View:
    answers = [button(_("Back"), "admin"), button(yes, action, *arguments, style=DANGER)]
    return notice(done, asked, buttons=answers, colour=RED)


def void_question(match: StoredMatch, done: str | None = None) -> View:
    asked = _("Void this match? It leaves the leaderboards and `/stats` for good.")
    result, detail = _summary(match)
    asked += f"\n**{words.escape(result)}**\n{small(detail)}"
    return question(asked, _("Yes, void it"), "admin_void_yes", match.row.id, done=done)


def match_picker(matches: list[StoredMatch]) -> View:
    summaries = {match.row.id: _summary(match) for match in matches}
    options = (option(result, id, description=detail) for id, (result, detail) in summaries.items())
    older = _("For an older one, give `/shipadmin` the match id from its Review.")
    return card(
        text(
            _("Which match should no longer count?") if matches else _("No matches here yet."),
            small(older) if len(matches) == MENU_SIZE else None,
        ),
        menu(options, "admin_void_pick"),
        row(button(_("Back"), "admin")),
    )


def _summary(stored: StoredMatch) -> tuple[str, str]:
    """The players and their scores, the winner first, and then when and how the match ended."""
    ended = moment(stored.row.ended_at or 0)
    when = f"{day_and_month(ended)}, {ended:%Y, %H:%M} UTC"
    names = [plain_name(player) for player in stored.players]
    try:
        table = read_table(stored)
    except Unreadable:  # its result counts all the same, so it can still be voided
        return words.dotted(*names) or str(stored.row.id), when
    match = table.match
    assert match is not None
    ranked = sorted(range(match.seats), key=lambda s: (s != match.winner, -match.scores[s]))
    result = words.dotted(*(f"{names[seat]} {match.scores[seat]}" for seat in ranked))
    if table.mode.solo:
        return f"⛵ {result}", words.dotted(
            when, _(table.mode.title) if table.group_id else _("voyage")
        )
    if match.won_by_forfeit:
        return f"🏆 {result}", words.dotted(when, _("won by forfeit"))
    return f"🏆 {result}", words.dotted(when, _("won in a roll-off") if match.roll_off else None)


def member_picker(hidden: list[Player], page: int) -> View:
    pages = -(-len(hidden) // MENU_SIZE)
    page = page if 0 <= page < pages else 0  # the list has shrunk since the button was drawn
    listed = hidden[page * MENU_SIZE :][:MENU_SIZE]
    everyone = picker(
        ComponentType.user_select, "admin_hide", placeholder=_("Take a member off the leaderboards")
    )
    back_on = (option(player.name or str(player.id), player.id) for player in listed)
    hint = _(
        "A hidden member's results are kept. "
        "For someone who has left, give `/shipadmin` their id as `member`."
    )
    return card(
        text(hint),
        everyone,
        menu(back_on, "admin_unhide", placeholder=_("Put a member back on the leaderboards")),
        pager(page, pages, "admin_hidden"),
        row(button(_("Back"), "admin")),
    )
