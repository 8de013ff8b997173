"""A finished daily voyage: on its own board, and as it is shared."""

from bot.daily.days import date_of
from bot.i18n import _, ngettext, percent
from bot.rules import Match
from bot.solver.review import decisions
from bot.solver.strategy import percentile
from bot.tables.outcome import accuracy_figures
from bot.tables.result_notes import ResultNotes
from bot.tables.table import Table
from cogs.tables.views.moments import big_moment
from cogs.tables.views.turns import turn_lines, was_unseen
from cogs.ui import dice, words
from cogs.ui.components import GOLD, SUCCESS, View, button, notice, small, timestamp
from cogs.ui.podium import place


def voyage_headline(table: Table, match: Match) -> str:
    return f"{table.mode.icon} " + _("{total} cargo in all").format(total=match.scores[0])


def voyage_lines(
    table: Table, match: Match, emoji: dice.Emoji, standing: ResultNotes | None
) -> list[str | None]:
    last = match.turns[-1]
    turns = " + ".join(str(played.turn.score) for played in match.turns)
    return [
        small(_("Your turns: {cargoes}").format(cargoes=turns)),
        *turn_lines(table, emoji, last, every_roll=was_unseen(table, last)),
        big_moment(table, match, standing) or small(_beats(match)),
        _standing(standing),
        small(standing and _next(standing)),
    ]


def shared_voyage(table: Table, emoji: dice.Emoji, standing: ResultNotes | None) -> View:
    match = table.match
    assert match is not None and table.day is not None
    date = date_of(table.day).isoformat()
    title = _("{name}'s daily voyage: {total} cargo")
    return notice(
        "### 🧭 " + title.format(name=words.name(table.players[0]), total=match.scores[0]),
        *(dice.turn_line(emoji, played, None) for played in match.turns),
        _standing(standing),
        small(words.dotted(date, _beats(match), _accuracy(table, match))),
        buttons=[button(_("Play"), "voyage", style=SUCCESS)],
        colour=GOLD,
    )


def _standing(standing: ResultNotes | None) -> str | None:
    if standing is None:
        return None
    days = standing.streak
    return words.dotted(
        standing.place and place(*standing.place),
        ngettext("Streak: {n} day", "Streak: {n} days", days).format(n=days) if days else None,
    )


def _next(standing: ResultNotes) -> str:
    if standing.next_voyage is None:
        return _("Sail today's with `/daily`.")
    return _("Next voyage {when}").format(when=timestamp(standing.next_voyage))


def _beats(match: Match) -> str:
    share = words.chance(percentile(match.scores[0], match.rules.length))
    return _("Beats {share} of a good player's voyages").format(share=share)


def _accuracy(table: Table, match: Match) -> str | None:
    accuracy = accuracy_figures(table, decisions(match.rules, 1, table.events), 0).accuracy
    return None if accuracy is None else _("Accuracy {share}").format(share=percent(accuracy))
