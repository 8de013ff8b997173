"""The board before the first roll: an open table, or an invitation."""

from discord import SelectOption

from bot.i18n import _
from bot.play.modes import Kind
from bot.play.table import Table, Terms
from bot.rules import Format, Rules
from bot.solver.computer import Level
from cogs.views import words
from cogs.views.components import (
    DANGER,
    PRIMARY,
    SUCCESS,
    Item,
    View,
    button,
    link,
    menu,
    notice,
    option,
    row,
    small,
    text,
    timestamp,
)

USUAL = "usual"
OFFERED_LENGTHS = {
    Format.TOTAL: (1, 2, 3, 5, 7, 10, 15, 20),
    Format.WINS: tuple(range(1, 11)),
    Format.TARGET: (10, 20, 30, 50, 75, 100, 150, 200),
}


def lobby(table: Table, deadline: int | None) -> list[Item | None]:
    closes = small(_("Closes {when}").format(when=timestamp(deadline))) if deadline else None
    mode = table.mode
    if mode.open_seats:
        return _open_table(table, closes)
    if mode.computer:
        return _computer_table(table, closes)
    if not mode.assigned:
        return _invitation(table, closes)
    if mode.solo:
        return [text(_title(table), _("Casting off…"))]
    versus = _("{one} against {other}").format(
        one=words.mention(table.players[0]), other=words.mention(table.players[1])
    )
    return [text(_title(table), versus, words.rules_line(table.rules))]


def _title(table: Table) -> str:
    return f"### {table.mode.icon} {_(table.mode.title)}"


def _open_table(table: Table, closes: str | None) -> list[Item | None]:
    host, *guests = table.players
    seated = [_("**{name}** (host)").format(name=words.name(host))]
    seated += [f"**{words.name(guest)}**" for guest in guests]
    count = _("Seats taken: {seated} of {most}").format(seated=len(seated), most=table.mode.seats)
    return [
        text(_title(table), ", ".join(seated), small(count), closes),
        row(
            button(_("Join"), "join", table.id, style=SUCCESS),
            button(_("Leave"), "leave", table.id),
            button(_("Start"), "start", table.id, style=PRIMARY, enabled=bool(guests)),
        ),
        None if guests else row(button(_("Play the computer"), "computer", table.id)),
        *_term_menus(table, with_level=not guests),
    ]


def _computer_table(table: Table, closes: str | None) -> list[Item | None]:
    versus = _("{one} against {other}").format(
        one=f"**{words.seat_name(table, 0)}**", other=f"**{words.seat_name(table, 1)}**"
    )
    return [
        text(_title(table), versus, closes),
        row(
            button(_("Start"), "start", table.id, style=PRIMARY),
            button(_("Leave"), "leave", table.id),
        ),
        *_term_menus(table, with_level=True),
    ]


def _invitation(table: Table, closes: str | None) -> list[Item | None]:
    host, *others = table.players
    invited = " ".join(words.mention(player) for player in others if not player.ready)
    accepted = [player for player in others if player.ready]
    if table.kind is Kind.REMATCH:
        call = _("{invited}, **{host}** wants a rematch!")
    else:
        call = _("{invited}, **{host}** challenges you!")
    return [
        text(
            _title(table),
            call.format(invited=invited, host=words.name(host)),
            words.rules_line(table.rules),
            _("Accepted: {names}").format(names=words.names(accepted)) if accepted else None,
            closes,
        ),
        row(
            button(_("Accept"), "accept", table.id, style=SUCCESS),
            button(_("Decline"), "decline", table.id, style=DANGER),
            button(_("Withdraw"), "withdraw", table.id),
            button(_("Start"), "start", table.id, style=PRIMARY) if accepted else None,
        ),
    ]


def channel_taken(url: str, terms: Terms, opponent_id: int, *, seated: bool, threads: bool) -> View:
    """Say why no table was opened, and offer the other ways to play on these terms."""
    packed = f"{terms.format or ''},{terms.length or ''},{terms.house_rule:d},{terms.level}"
    if seated:
        why = _("You already have a table here, so I opened no other. Finish or leave it first.")
    else:
        why = _("This channel already has a table.")
    buttons = [
        board_link(url),
        button(_("Open my own in a thread"), "thread", packed, opponent_id) if threads else None,
        button(_("Play the computer"), "solo", packed),
    ]
    return notice(why, buttons=buttons)


def board_link(url: str) -> Item:
    return link(_("Go to the table"), url)


def format_options(chosen: str | None) -> list[SelectOption]:
    usual = _("Total against the computer, round wins for two, one round for more")
    return [option(_("Format: the usual"), USUAL, chosen or USUAL, usual)] + [
        option(_("Format: {name}").format(name=_(label)), each, chosen, _(words.FORMAT_HELP[each]))
        for each, label in words.FORMATS.items()
    ]


def _term_menus(table: Table, *, with_level: bool) -> list[Item | None]:
    terms, rules = table.terms, table.rules
    menus = [menu(format_options(terms.format), "format", table.id)]
    if terms.format in OFFERED_LENGTHS:
        lengths = sorted({*OFFERED_LENGTHS[rules.format], rules.length})
        goals = (option(words.goal(Rules(rules.format, n)), n, rules.length) for n in lengths)
        menus.append(menu(goals, "length", table.id))
    if with_level:
        levels = (
            option(words.computer_name(level), level, terms.level, _(words.LEVEL_HELP[level]))
            for level in Level
        )
        menus.append(menu(levels, "level", table.id))
    state = _("Hold one cargo die: on") if terms.house_rule else _("Hold one cargo die: off")
    return [*menus, row(button(state, "house_rule", table.id, int(not terms.house_rule)))]
