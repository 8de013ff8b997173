"""The board before the first roll: an open table, or an invitation."""

from collections.abc import Mapping

from bot.i18n import _, ngettext
from bot.tables.modes import Kind
from bot.tables.table import Table, Terms
from cogs.tables.views.moves import more_button
from cogs.tables.views.terms import pack
from cogs.ui import words
from cogs.ui.components import (
    DANGER,
    PRIMARY,
    SUCCESS,
    Item,
    View,
    button,
    link,
    notice,
    row,
    small,
    text,
    timestamp,
)

CROWD = 5


def lobby(table: Table, deadline: int | None, tally: Mapping[int, int]) -> list[Item | None]:
    closes = _("Closes {when}").format(when=timestamp(deadline)) if deadline else None
    mode = table.mode
    if table.kind is Kind.GROUP_REMATCH:
        return _group_rematch(table, closes, tally)
    if mode.open_seats and table.terms.slow:
        return _slow_table(table, closes)
    if mode.open_seats:
        return _open_table(table, closes)
    if mode.computer:
        return _computer_table(table)
    if table.invited:
        return _invitation(table, closes)
    if mode.solo:
        return [text(_title(table), words.introduction())]
    one, other = map(words.mention, table.players)
    call = _("{one} against {other}: your match starts now.").format(one=one, other=other)
    about = text(f"{mode.icon} {call}", small(words.rules_line(table.rules)))
    return [about, row(button(_("How to play"), "rules"))]


def channel_taken(url: str, terms: Terms, opponent_id: int, *, seated: bool, threads: bool) -> View:
    """Say why no table was opened, and offer the other ways to play on these terms."""
    if seated:
        why = _("You already have a table here, so I opened no other. Finish or leave it first.")
    else:
        why = _("This channel already has a table.")
    buttons = [
        board_link(url),
        button(_("Open my own in a thread"), "thread", pack(terms), opponent_id)
        if threads
        else None,
        button(_("Play the computer"), "solo", pack(terms)),
    ]
    return notice(why, buttons=buttons)


def board_link(url: str) -> Item:
    return link(_("Go to the table"), url)


def _title(table: Table) -> str:
    return f"### {table.mode.icon} {_(table.mode.title)}"


def _open_table(table: Table, closes: str | None) -> list[Item | None]:
    if len(table.players) == 1:
        who = _("{name} is looking for a game.").format(name=words.names(table.players))
        who, about = f"{words.introduction()}\n{who}", [_chosen_rules(table)]
        begin: Item | None = button(_("Play the computer"), "computer", table.id, style=PRIMARY)
    else:
        who, about, begin = _seated(table), [words.rules_line(table.rules), closes], _start(table)
        if len(table.players) >= CROWD and not table.guest:
            about.append(_("A crowd? With `/allhands`, everyone plays at once."))
    return [
        text(_title(table), who, *map(small, about)),
        row(_join(table), begin),
        _host_row(table),
    ]


def _slow_table(table: Table, closes: str | None) -> list[Item | None]:
    who = _("{name} is looking for a game.").format(name=words.names(table.players))
    return [
        text(_title(table), words.introduction(), who, small(_terms(table)), small(closes)),
        row(_join(table), more_button(table), button(_("Leave"), "leave", table.id)),
    ]


def _terms(table: Table) -> str:
    pace = _("**a day a turn**") if table.terms.slow else None
    return words.dotted(words.rules_line(table.rules), pace)


def _chosen_rules(table: Table) -> str | None:
    """With no format chosen, the goal depends on who comes, and is told once that is known."""
    if table.terms.format:
        on = _("House rule: on") if table.terms.house_rule else None
        return words.dotted(words.goal(table.rules), on)
    return words.house_rule(table.terms.house_rule)


def _seated(table: Table) -> str:
    ready = [player for player in table.players if player.ready]
    line = ngettext("{names} is in.", "{names} are in.", len(ready))
    return line.format(names=words.names(ready))


def _group_rematch(table: Table, closes: str | None, tally: Mapping[int, int]) -> list[Item | None]:
    invited = " ".join(words.mention(player) for player in table.players if not player.ready)
    call = _("{invited}, **{host}** wants a rematch!")
    seats_free = len(table.players) < table.mode.seats
    wins = {player: tally[player.id or 0] for player in table.players if player.id in tally}
    evening = words.dotted(
        *(
            f"{words.name(player) if player.name else words.mention(player)} **{wins[player]}**"
            for player in sorted(wins, key=lambda player: -wins[player])
        )
    )
    return [
        text(
            "⚔️ " + call.format(invited=invited, host=words.name(table.players[0]))
            if invited
            else _title(table),
            _seated(table) + (" " + _("Anyone may join.") if seats_free else ""),
            "🏆 " + _("Wins so far: {tally}").format(tally=evening) if evening else None,
            small(words.rules_line(table.rules)),
            small(closes),
        ),
        row(_join(table), _start(table)),
        _host_row(table),
    ]


def _computer_table(table: Table) -> list[Item | None]:
    versus = _("{one} against {other}").format(
        one=words.names(table.players[:1]), other=f"**{words.computer_name(table.terms.level)}**"
    )
    return [
        text(_title(table), words.introduction(), versus, small(words.rules_line(table.rules))),
        row(_start(table)),
        _host_row(table),
    ]


def _invitation(table: Table, closes: str | None) -> list[Item | None]:
    """The call comes first, as a phone's notification shows only the first words."""
    host, invited = table.players
    if rematch := table.kind is Kind.REMATCH:
        call = _("{invited}, **{host}** wants a rematch!")
    else:
        call = _("{invited}, **{host}** challenges you to Ship, Captain, Crew!")
    return [
        text(
            "⚔️ " + call.format(invited=words.mention(invited), host=words.name(host)),
            None if rematch else words.introduction(),
            small(_terms(table)),
            small(closes),
        ),
        row(
            button(_("Accept"), "accept", table.id, style=SUCCESS),
            button(_("Decline"), "decline", table.id, style=DANGER),
        ),
        row(more_button(table), button(_("Withdraw"), "withdraw", table.id)),
    ]


def _join(table: Table) -> Item | None:
    room = table.invited or len(table.players) < table.mode.seats
    return button(_("Join"), "join", table.id, style=SUCCESS) if room else None


def _start(table: Table) -> Item | None:
    enough = sum(player.ready for player in table.players) > 1
    return button(_("Start"), "start", table.id, style=PRIMARY) if enough else None


def _host_row(table: Table) -> Item | None:
    return row(button(_("Leave"), "leave", table.id), more_button(table))
