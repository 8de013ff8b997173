"""A tournament's matches in words, which tell all that its picture does."""

from itertools import groupby

from bot.i18n import _
from bot.tables.table import Ending
from bot.tournaments.tournament import FINAL, Bout, State, Tournament
from cogs.tournaments.views.chart import numbered
from cogs.ui import words
from cogs.ui.canvas import stand_in
from cogs.ui.components import GOLD, View, card, jump_url, pager, pages, text
from cogs.ui.names import shortened, told_apart

PAGE_LETTERS, PAGE_LINES = 1500, 8
NAME = 20  # small letters


def rounds_view(tournament: Tournament, number: int) -> View:
    """A page of every match, the latest round first."""
    names = short_names(tournament, NAME)
    for slot in numbered(tournament):
        names[slot] += f" ({stand_in(slot)})"
    bouts = sorted(tournament.bracket().values())
    sheets = [
        [f"**{title}**", *lines]
        for title, each in groupby(bouts, lambda bout: round_name(bout.number))
        for lines in pages(_round(tournament, list(each), names), PAGE_LETTERS, PAGE_LINES)
        if lines
    ]
    book: list[list[str]] = [[]]
    for sheet in sheets:  # short rounds share a page
        if len(book[-1]) + len(sheet) > PAGE_LINES + 2:
            book.append([])
        book[-1] += sheet
    number = min(number, len(book) - 1)
    return card(
        text(*book[number]),
        pager(number, len(book), "cup_matches", tournament.id),
        colour=GOLD,
    )


def short_names(tournament: Tournament, most: float) -> list[str]:
    """By slot. Names that would be cut alike stay whole."""
    players = told_apart(tournament.entrants)
    cut = [words.name(shortened(each, most)) for each in players]
    return [
        name if cut.count(name) == 1 else words.name(player)
        for name, player in zip(cut, players, strict=True)
    ]


def pairing(tournament: Tournament, bout: Bout, names: list[str]) -> str:
    """A match that is being played or is due."""
    one, other = (names[slot] for slot in bout.sides if slot is not None)
    if bout.state is not State.LIVE or not bout.channel_id:
        where = _("up next")
    elif bout.channel_id == tournament.channel_id:
        where = _("playing now")
    else:  # a thread's mention would take a second line
        where = "[" + _("board") + f"]({jump_url(tournament.guild_id, bout.channel_id)})"
    return words.dotted(_("{one} vs {other}").format(one=one, other=other), where)


def thread_name(tournament: Tournament, bout: Bout) -> str:
    """A title with no member's name, which would outlast their being forgotten."""
    place = bout.number - (1 << bout.number.bit_length() - 1) + 1
    return f"🏆 {round_name(bout.number)}" + (f" #{place}" if bout.number != FINAL else "")


def round_name(bout: int) -> str:
    players = 1 << bout.bit_length()
    named = {2: _("Final"), 4: _("Semi-finals"), 8: _("Quarter-finals")}
    return named.get(players) or _("Round of {n}").format(n=players)


def both_absent(tournament: Tournament, bout: Bout) -> bool:
    return any(m.bout == bout.number and m.ending == Ending.ABSENT for m in tournament.matches)


def _round(tournament: Tournament, bouts: list[Bout], names: list[str]) -> list[str]:
    playing, over, through = [], [], []
    for bout in bouts:
        slots = [slot for slot in bout.sides if slot is not None]
        if bout.state in (State.DUE, State.LIVE):
            playing.append(pairing(tournament, bout, names))
        elif bout.decided and len(slots) == 2:
            over.append(_result(tournament, bout, names))
        elif bout.decided:
            through += [names[slot] for slot in slots]
    byes = [_("No opponent: {names}").format(names=", ".join(through))] if through else []
    return playing + over + byes


def _result(tournament: Tournament, bout: Bout, names: list[str]) -> str:
    slots = sorted((s for s in bout.sides if s is not None), key=lambda slot: slot != bout.winner)
    if both_absent(tournament, bout):
        line = _("{one} and {other} were both absent")
    elif bout.void:
        line = _("{one} vs {other} was voided")
    elif bout.winner is None:
        line = _("{one} vs {other} had no winner")
    elif bout.state is State.WALKOVER:
        line = _("{one} went through, as {other} had left")
    else:
        line = _("{one} beat {other}")
    return line.format(one=names[slots[0]], other=names[slots[1]])
