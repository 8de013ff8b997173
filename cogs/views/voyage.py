"""A finished daily voyage: on its own board, and as it is shared."""

from bot.i18n import _, ngettext, percent
from bot.play.outcome import accuracy_figures
from bot.play.standing import Standing
from bot.play.table import Table
from bot.rules import Match
from bot.solver.review import decisions
from bot.solver.strategy import percentile
from cogs.views import dice, words
from cogs.views.components import GOLD, View, notice, small
from cogs.views.moments import big_moment
from cogs.views.turns import turn_lines, was_unseen
from data.periods import moment
from data.records import DAY


def voyage_headline(table: Table, match: Match) -> str:
    return f"{table.mode.icon} " + _("{total} cargo in all").format(total=match.scores[0])


def voyage_lines(
    table: Table, match: Match, emoji: dice.Emoji, standing: Standing | None
) -> list[str | None]:
    last = match.turns[-1]
    turns = " + ".join(str(played.turn.score) for played in match.turns)
    return [
        small(_("Your turns: {cargoes}").format(cargoes=turns)),
        *turn_lines(table, emoji, last, every_roll=was_unseen(table, last)),
        big_moment(table, match, standing),
        _figures(table, match, standing),
    ]


def shared_voyage(table: Table, emoji: dice.Emoji, standing: Standing | None) -> View:
    match = table.match
    assert match is not None and table.day is not None
    title = _("{name}'s daily voyage: {total} cargo")
    return notice(
        "### 🧭 " + title.format(name=words.name(table.players[0]), total=match.scores[0]),
        *(dice.turn_line(emoji, played, None) for played in match.turns),
        _figures(table, match, standing),
        small(words.dotted(f"{moment(table.day * DAY):%Y-%m-%d}", _("Type `/daily` for yours."))),
        colour=GOLD,
    )


def _figures(table: Table, match: Match, standing: Standing | None) -> str | None:
    share = words.chance(percentile(match.scores[0], match.rules.length))
    accuracy = accuracy_figures(table, decisions(match.rules, 1, table.events), 0).accuracy
    days = standing.streak if standing else 0
    return small(
        words.dotted(
            _("Beats {share} of a good player's voyages").format(share=share),
            None if accuracy is None else _("Accuracy {share}").format(share=percent(accuracy)),
            ngettext("Streak: {n} day", "Streak: {n} days", days).format(n=days) if days else None,
        )
    )
