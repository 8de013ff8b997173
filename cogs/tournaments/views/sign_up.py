"""A tournament's message before the draw."""

from itertools import accumulate
from math import inf

from bot.i18n import _, ngettext
from bot.tournaments.tournament import MAX_ENTRANTS, MIN_ENTRANTS, Tournament
from cogs.ui import words
from cogs.ui.components import (
    PRIMARY,
    SUCCESS,
    View,
    button,
    card,
    notice,
    row,
    small,
    text,
    timestamp,
)
from cogs.ui.names import plain_name, shortened, told_apart, width

NAME, LISTED = 15, 115  # small letters: of one name, and of all, beyond which More has them


def sign_up_view(tournament: Tournament, deadline: int | None) -> View:
    id, enough = tournament.id, len(tournament.entrants) >= MIN_ENTRANTS
    rules = small(_("Each match: {rules}").format(rules=words.rules_line(tournament.rules)))
    seats = (button(_("Join"), "cup_join", id, style=SUCCESS), button(_("Leave"), "cup_leave", id))
    more, cancel = button(_("More"), "cup_more", id), button(_("Cancel"), "cup_cancel", id)
    if at := tournament.planned_for:
        heading = "### 🏆 " + _("Tournament {when}").format(when=timestamp(at))
        note = small(_("I will ping the players shortly before."))
        lines = [heading, timestamp(at, "F"), *_sign_up(tournament), rules, note]
        early = button(_("Start early"), "cup_start", id) if enough else None
        return card(text(*lines), row(*seats, more), row(early, cancel))
    closes = _("Closes {when}").format(when=timestamp(deadline)) if deadline else None
    lines = ["### 🏆 " + _("Tournament"), *_sign_up(tournament), _room(tournament), rules]
    start = button(_("Start"), "cup_start", id, style=PRIMARY) if enough else None
    return card(text(*lines, small(closes)), row(*seats, start), row(more, cancel))


def start_early(tournament: Tournament) -> View:
    asked = _("It is planned for {when}. Start now? Anyone who is away will lose their match.")
    yes = button(_("Yes, start now"), "cup_start_yes", tournament.row.id, style=PRIMARY)
    when = timestamp(tournament.row.starts_at or 0, "f")
    return notice(asked.format(when=when), buttons=[button(_("Wait"), "cup_wait"), yes])


def signed_up(tournament: Tournament, room: float = inf) -> str | None:
    """The entrants' names, or as many of the first as fit in so many small letters."""
    if not (count := len(tournament.entrants)):
        return None
    players = [shortened(player, NAME) for player in told_apart(tournament.entrants)]
    fit = sum(used <= room for used in accumulate(width(f"{plain_name(p)}, ") for p in players))
    names = words.names(players)
    if fit < count:
        some = ", ".join(words.names([player]) for player in players[:fit])
        names = _("{some} and {n} more").format(some=some, n=count - fit)
    return _("Signed up ({count}): {names}").format(count=count, names=names)


def shortfall(tournament: Tournament) -> str | None:
    if (n := MIN_ENTRANTS - len(tournament.entrants)) <= 0:
        return None
    line = ngettext("It takes {n} more player to start.", "It takes {n} more players to start.", n)
    return line.format(n=n)


def _room(tournament: Tournament) -> str | None:
    if shortfall(tournament):
        return None
    if free := MAX_ENTRANTS - len(tournament.entrants):
        return _("Ready to start, with room for {n} more.").format(n=free)
    return _("It is full, and ready to start.")


def _sign_up(tournament: Tournament) -> list[str | None]:
    return [
        _("A knockout at Ship, Captain, Crew: win your dice duel to reach the next round."),
        signed_up(tournament, LISTED),
        shortfall(tournament),
    ]
