"""A finished daily voyage: on its own board, and as it is shared."""

from bot.daily.days import date_of
from bot.daily.voyage_notes import VoyageNotes
from bot.i18n import _, chance, day_and_month, ngettext, percent
from bot.rules import Match
from bot.solver.review import decisions
from bot.solver.strategy import percentile
from bot.tables.outcome import accuracy_figures
from bot.tables.table import Ending, Table
from cogs.seasons.views import gain_line
from cogs.tables.views.moments import big_moment
from cogs.tables.views.solo import Solo, cargo_in_all, last_roll
from cogs.tables.views.waiting import waiting_line
from cogs.ui import dice, words
from cogs.ui.components import GOLD, PRIMARY, SUCCESS, View, button, notice, small, timestamp
from cogs.ui.ranking import own_place


def voyage_parts(
    table: Table, emoji: dice.Emoji, notes: VoyageNotes | None, ends: int, waiting: int
) -> Solo:
    """What a voyage adds to its board. Its day `ends` then, and so many matches are `waiting`."""
    match = table.match
    if table.ending is Ending.EXPIRED:
        why, today = _("That day closed before your first roll."), _("Play today's")
        onward = button(today, "voyage", style=SUCCESS)
        return Solo(headline="🧭 " + _("Not ranked"), lines=[why], button=onward)
    if not match or table.ending is not Ending.WON:
        return Solo(closes_at=ends)
    lines = [
        last_roll(match, emoji),
        big_moment(table, match, notes.old_best if notes else None) or small(_beats(match)),
        small(_rank_and_streak(notes)),
        small(notes and notes.season and gain_line(notes.season)),
        small(waiting_line(waiting) or (notes and _next(notes))),
    ]
    share = button(_("Share"), "share", table.id, style=PRIMARY)
    return Solo(headline=cargo_in_all(table, match), lines=lines, button=share)


def voided_voyage() -> View:
    """What a Share becomes when its voyage is voided."""
    said = "🧭 " + _("An admin voided the voyage that was shared here.")
    return notice(said, buttons=[button(_("Play"), "voyage", style=SUCCESS)])


def shared_voyage(table: Table, emoji: dice.Emoji, notes: VoyageNotes | None) -> View:
    match = table.match
    assert match is not None and table.day is not None
    date = day_and_month(date_of(table.day))
    title = _("{name}'s daily voyage: {total} cargo")
    return notice(
        "### 🧭 " + title.format(name=words.name(table.players[0]), total=match.scores[0]),
        *(
            f"{dice.roll_line(emoji, played.turn.rolls[-1])} **{played.turn.score}**"
            for played in match.turns
        ),
        _rank_and_streak(notes),
        small(words.dotted(date, _beats(match), _accuracy(table, match))),
        buttons=[button(_("Play"), "voyage", style=SUCCESS)],
        colour=GOLD,
    )


def _rank_and_streak(notes: VoyageNotes | None) -> str | None:
    if notes is None:
        return None
    days = notes.streak
    return words.dotted(
        notes.rank and own_place(*notes.rank, final=notes.next_voyage is None),
        ngettext("Streak: {n} day", "Streak: {n} days", days).format(n=days) if days else None,
    )


def _next(notes: VoyageNotes) -> str:
    if notes.next_voyage is None:
        return _("Sail today's with `/daily`.")
    return _("Next voyage {when}").format(when=timestamp(notes.next_voyage, "f"))


def _beats(match: Match) -> str | None:
    if not match.scores[0]:
        return None
    share = chance(percentile(match.scores[0], match.rules.length))
    return _("Beats {share} of a good player's voyages").format(share=share)


def _accuracy(table: Table, match: Match) -> str | None:
    accuracy = accuracy_figures(table, decisions(match.rules, 1, table.events), 0).accuracy
    return None if accuracy is None else _("Accuracy {share}").format(share=percent(accuracy))
