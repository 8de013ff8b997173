"""The new messages about a tournament, as its first may be far up the channel by then."""

from bot.i18n import _
from bot.tournaments.tournament import Stage, Tournament
from cogs.tournaments.views.ending import next_steps, podium, verdict, voids, why_not_held
from cogs.tournaments.views.sign_up import shortfall
from cogs.ui import words
from cogs.ui.components import GOLD, GREY, View, jump_url, link, notice, timestamp


def call_to_start(tournament: Tournament) -> View:
    """The ping shortly before a planned start, and what it says afterwards."""
    url = jump_url(tournament.guild_id, tournament.channel_id, tournament.message_id)
    players = _mentions(tournament)
    if not (starts_at := tournament.planned_for):
        started = _("{players}, your tournament of Ship, Captain, Crew has started.")
        to_bracket = link(_("See the bracket"), url)
        return notice("⏰ " + started.format(players=players), buttons=[to_bracket])
    call = _("{players}, your tournament of Ship, Captain, Crew starts {when}.")
    call = call.format(players=players, when=timestamp(starts_at))
    return notice("⏰ " + call, shortfall(tournament), buttons=[link(_("See the sign-up"), url)])


def last_word(tournament: Tournament) -> View:
    """Who has won, or else why it is off, which its entrants are pinged for."""
    buttons = next_steps(tournament)
    if tournament.stage is not Stage.FINISHED:
        return notice(why_not_held(tournament), _mentions(tournament), buttons=buttons)
    url = jump_url(tournament.guild_id, tournament.channel_id, tournament.message_id)
    crowned, places = tournament.champion is not None, podium(tournament)
    afloat = _("The last of {n} ships afloat.").format(n=len(tournament.entrants))
    return notice(
        # A lost post is looked for by its first line, so that must differ from the bracket's.
        verdict(tournament),
        *([afloat, f"## {places[0]}", *places[1:]] if crowned else []),
        voids(tournament),
        buttons=[*buttons, link(_("See the bracket"), url)],
        colour=GOLD if crowned else GREY,
    )


def _mentions(tournament: Tournament) -> str:
    return " ".join(words.mention(player) for player in tournament.entrants if player.id)
