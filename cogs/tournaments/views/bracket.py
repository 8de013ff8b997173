"""A tournament's message from the draw on: the tree, and what is being played or has been won."""

from typing import NamedTuple

from bot.i18n import _
from bot.tables.table import Table
from bot.tournaments.tournament import Bout, Stage, State, Tournament
from cogs.tournaments.views import ending
from cogs.tournaments.views.chart import bracket_chart, numbered
from cogs.tournaments.views.rounds import pairing, round_name, short_names
from cogs.ui import words
from cogs.ui.canvas import stand_in
from cogs.ui.components import (
    DANGER,
    GOLD,
    Drawing,
    View,
    attachment,
    button,
    card,
    jump_url,
    link,
    notice,
    picture,
    row,
    small,
    text,
)

CHART = "bracket.png"
LISTED, EXPLAINED = 4, 3  # matches and numbers, beyond which All matches has them
NAME = 10  # small letters, two of which share a row


class Wait(NamedTuple):
    """Why a match that is due cannot begin."""

    table: Table  # that has the channel
    lacking: list[str]  # of the permissions for threads


def bracket_view(tournament: Tournament, wait: Wait | None, with_picture: bool) -> Drawing:
    """The picture is slow, so call this off the event loop."""
    if why := ending.why_not_held(tournament):
        heading = "### 🏆 " + _("Tournament")
        return Drawing(notice(heading, why, buttons=ending.next_steps(tournament)))
    everything = button(_("All matches"), "cup_matches", tournament.id, 0)
    if tournament.over:
        verdict, lines = ending.verdict(tournament), ending.podium(tournament)
        heading = f"### {verdict}" if lines else "### 🏆 " + _("Tournament") + f"\n{verdict}"
        buttons = [*ending.next_steps(tournament), everything]
    else:
        bouts = [b for b in tournament.bracket().values() if b.state in (State.LIVE, State.DUE)]
        rounds = {round_name(bout.number) for bout in bouts}
        heading = "### 🏆 " + words.dotted(_("Tournament"), *(rounds if len(rounds) == 1 else ()))
        lines = _waiting(wait) if wait else _playing(tournament, bouts)
        buttons = [everything, button(_("Cancel"), "cup_cancel", tournament.id)]
    view = card(
        text(heading),
        picture(CHART, _("The bracket. All matches lists it in words.")) if with_picture else None,
        text(_legend(tournament) if with_picture else None, *lines, ending.voids(tournament)),
        row(*buttons),
        colour=GOLD,
    )
    return Drawing(view, [attachment(bracket_chart(tournament), CHART)] if with_picture else [])


def cancel_question(tournament: Tournament) -> View:
    if tournament.stage is Stage.SIGN_UP:
        asked = _("Cancel the tournament? Its sign-up closes, and nothing is played.")
    else:
        asked = _(
            "Cancel the tournament? Matches in progress end with no result, and nobody gets "
            "the title. Finished matches keep their results."
        )
    yes = button(_("Yes, cancel it"), "cup_cancel_yes", tournament.id, style=DANGER)
    # The safe answer comes first, where a second tap would land.
    return notice(asked, buttons=[button(_("Back"), "cup_stay"), yes])


def match_waiting(table: Table) -> View:
    """Point a player to their match, with a way to play here all the same."""
    said = _("Your tournament match is waiting in {channel}.")
    url = jump_url(table.guild_id, table.channel_id, table.message_id)
    return notice(
        "🏆 " + said.format(channel=f"<#{table.channel_id}>"),
        buttons=[link(_("Go to the match"), url), button(_("Play here"), "play_here")],
    )


def _playing(tournament: Tournament, bouts: list[Bout]) -> list[str]:
    live = [bout for bout in bouts if bout.state is State.LIVE]
    if len(live) > LISTED:
        return [_("{n} matches are being played.").format(n=len(live))]
    due = [bout for bout in bouts if bout.state is State.DUE]
    names = short_names(tournament, NAME)
    return [pairing(tournament, bout, names) for bout in (live + due)[:LISTED]]


def _waiting(wait: Wait) -> list[str]:
    url = jump_url(wait.table.guild_id, wait.table.channel_id, wait.table.message_id)
    said = _(
        "The next match waits until [this channel's table]({link}) is over. "
        "An admin can end that in `/shipadmin`."
    )
    remedy = _("With {permissions}, I would use threads.")
    remedy = remedy.format(permissions=words.permission_names(wait.lacking))
    return ["⏳ " + said.format(link=url), *([f"-# {remedy}"] if wait.lacking else [])]


def _legend(tournament: Tournament) -> str | None:
    """Whom the picture's numbers stand for."""
    slots, names = numbered(tournament), short_names(tournament, NAME)
    if len(slots) > EXPLAINED:
        return small(_("**All matches** says who each number is."))
    return small(words.dotted(*(f"{names[slot]} ({stand_in(slot)})" for slot in slots)))
