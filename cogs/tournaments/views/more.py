"""The private panel behind a sign-up: everyone who is in, and what its organiser can change."""

from bot.i18n import _
from bot.tournaments import plan
from bot.tournaments.tournament import Tournament
from cogs.tournaments.views.planning import length
from cogs.tournaments.views.sign_up import signed_up
from cogs.ui.components import GREY, Item, View, card, menu, notice, option, small, text, timestamp
from cogs.ui.names import plain_name, told_apart

MENU_SIZE = 25
SHIFTS = (-60, -15, 15, 30, 60, 24 * 60)  # minutes


def entrants_view(tournament: Tournament) -> View:
    return notice(small(signed_up(tournament)) or _("Nobody has signed up yet."))


def organiser_view(tournament: Tournament, now: int, news: str | None = None) -> View:
    at = tournament.planned_for
    any_time = _("To move it to any other time, type `/tournament` here with `starts_in`.")
    return card(
        text(
            news,
            _("It is planned for {when}.").format(when=timestamp(at, "F")) if at else None,
            None if tournament.entrants else _("Nobody has signed up yet."),
            _("Whoever you remove can join again.") if tournament.entrants else None,
        ),
        *_removal_menus(tournament),
        _move_menu(tournament, at, now) if at else None,
        text(small(any_time)) if at else None,
        colour=GREY,
    )


def _removal_menus(tournament: Tournament) -> list[Item | None]:
    players = sorted(told_apart(tournament.entrants), key=lambda p: plain_name(p).casefold())
    options = [option(plain_name(player), player.id) for player in players]
    menus = []
    for first in range(0, len(options), MENU_SIZE):
        some = options[first : first + MENU_SIZE]
        span = f" ({first + 1}–{first + len(some)})" if len(options) > MENU_SIZE else ""
        placeholder = _("Remove a player") + span
        menus.append(menu(some, "cup_remove", tournament.id, first, placeholder=placeholder))
    return menus


def _move_menu(tournament: Tournament, at: int, now: int) -> Item | None:
    """Its values are moments, so that picking one twice moves the start once."""
    options = [
        option(
            (_("{length} later") if shift > 0 else _("{length} earlier")).format(
                length=length(abs(shift))
            ),
            at + shift,
        )
        for shift in (minutes * plan.MINUTE for minutes in SHIFTS)
        if plan.NOTICE <= at + shift - now <= plan.FURTHEST
    ]
    return menu(options, "cup_shift", tournament.id, placeholder=_("Move the start"))
