"""What a tournament's bracket and its last message say of its end."""

from bot.i18n import _, ngettext
from bot.tournaments.tournament import FINAL, MIN_ENTRANTS, Stage, Tournament
from cogs.tables.views.closed import NO_RESULT
from cogs.tournaments.views.rounds import both_absent
from cogs.ui import ranking, words
from cogs.ui.components import Item, button, small
from cogs.ui.names import told_apart


def verdict(tournament: Tournament) -> str:
    """Who has won, or why nobody has."""
    final = tournament.bracket()[FINAL]
    if final.winner is not None:
        name = words.name(told_apart(tournament.entrants)[final.winner])
        return "👑 " + _("**{name}** wins the tournament!").format(name=name)
    if final.sides == (None, None) or both_absent(tournament, final):
        return _("Nobody came to the final, so the tournament has no champion.")
    return _("There is no champion: a title needs a win that was played and not voided.")


def podium(tournament: Tournament) -> list[str]:
    players = told_apart(tournament.entrants)
    placings = tournament.placings()
    return ranking.podium([ranking.Place(rank, players[slot], "") for rank, slot in placings])


def voids(tournament: Tournament) -> str | None:
    count = sum(bout.void for bout in tournament.bracket().values())
    voided = ngettext("An admin voided {n} match.", "An admin voided {n} matches.", count)
    return small(voided.format(n=count)) if count else None


def next_steps(tournament: Tournament) -> list[Item]:
    rules = tournament.rules
    terms = rules.format.value, rules.length, int(rules.house_rule)
    return [button(_("New tournament"), "cup_new", *terms), button(_("Play"), "play")]


def why_not_held(tournament: Tournament) -> str | None:
    if tournament.stage is Stage.CANCELLED:
        mishap = f"\n{_(NO_RESULT[tournament.mishap])}" if tournament.mishap else ""
        return _("The tournament was cancelled.") + mishap
    if tournament.stage is Stage.MISSED:
        return _(
            "I was offline or could not post here when the tournament was due to start, "
            "so it is off. Nobody lost."
        )
    if tournament.stage is not Stage.EXPIRED:
        return None
    if not tournament.row.starts_at:
        return _("Nobody started it in time, so it expired.")
    why = _("The tournament did not start, because fewer than {n} players had signed up.")
    return why.format(n=MIN_ENTRANTS)
