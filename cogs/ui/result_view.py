"""The board once a table has closed, and the message that announces a winner."""

from typing import NamedTuple

from bot.i18n import N_, _, ngettext, percent
from bot.play.outcome import accuracy_figures
from bot.play.table import Ending, Kind, Table
from bot.rules import Forfeit, Format, Match
from bot.solver.review import decisions
from bot.solver.strategy import percentile
from cogs.ui import dice, words
from cogs.ui.kit import GOLD, PRIMARY, Item, View, beside, button, notice, row, rule, small, text
from cogs.ui.match_view import players
from data.results import COUNTED_PER_DAY
from data.store import Store

NO_RESULT = {
    Ending.VOID: N_("An admin voided this match."),
    Ending.ABSENT: N_("Everyone still playing missed their turn."),
    Ending.EXPIRED: N_("It waited too long and expired."),
    Ending.DECLINED: N_("The challenge was declined."),
    Ending.WITHDRAWN: N_("It was withdrawn."),
    Ending.BY_ADMIN: N_("An admin ended it."),
    Ending.CANCELLED: N_("The tournament was cancelled."),
    Ending.THREAD_CLOSED: N_("The thread was archived or locked."),
    Ending.NO_ACCESS: N_(
        "I could not reach the board. I need **View Channel** and **Send Messages** here "
        "(in a thread, **Send Messages in Threads**)."
    ),
    Ending.UNREADABLE: N_("Its record could not be read."),
}


class Afterword(NamedTuple):
    """What the standings have to say about a result."""

    record: str | None = None
    note: str | None = None


async def afterword(store: Store, table: Table) -> Afterword:
    match, (first, *others) = table.match, table.players
    if table.ending is not Ending.WON or not match or not first.id:
        return Afterword()
    if table.day is not None:
        days = await store.stats.voyage_streak(table.guild_id, first.id, table.day)
        streak = ngettext("Streak: **{n}** day", "Streak: **{n}** days", days).format(n=days)
        return Afterword("\n".join([*voyage_lines(table, match), streak]))

    record = note = None
    counted = False
    if table.kind is Kind.COMPUTER:
        level = table.terms.level
        totals = (await store.stats.totals(table.guild_id, first.id, [level]))[level]
        record = _("Your record against the {level}: **{won}–{lost}**").format(
            level=_(words.LEVELS[level]), won=totals.won, lost=totals.lost
        )
    else:
        lineup = [player.id for player in table.players]
        won, lost, counted = await store.stats.verdict(table.guild_id, lineup, table.id)
        if len(others) == 1 and others[0].id:
            record = head_to_head(words.name(first), won, lost, words.name(others[0]))

    if not match.throws:
        note = _("Nobody had rolled, so this match counts for nothing.")
    elif table.kind is Kind.COMPUTER:
        note = None
    elif table.guest:
        note = _("Matches played here stay off the leaderboards.")
    elif counted:
        note = _("Counted: the leaderboard takes the first {n} a day among the same players.")
    else:
        note = _("Not counted: the leaderboard takes the first {n} a day among the same players.")
    return Afterword(record, note and note.format(n=COUNTED_PER_DAY))


def head_to_head(one: str, won: int, lost: int, other: str) -> str:
    line = _("Head to head: {one} **{won}–{lost}** {other}")
    return line.format(one=one, won=won, lost=lost, other=other)


def voyage_lines(table: Table, match: Match) -> list[str]:
    share = percentile(match.scores[0], match.rules.length)
    accuracy = accuracy_figures(table, decisions(match.rules, 1, table.events), 0).accuracy
    return [
        _("Better than **{share}** of best-average voyages").format(share=words.chance(share, 1)),
        _("Accuracy: no decision mattered")
        if accuracy is None
        else _("Accuracy **{share}**").format(share=percent(accuracy, 1)),
    ]


def ended(table: Table, emoji: dice.Emoji, after: Afterword) -> list[Item | None]:
    assert table.ending is not None
    match, why = table.match, _(NO_RESULT[table.ending]) if table.ending in NO_RESULT else None
    if not match:
        return [text("### ⚓ " + _("Table closed"), why, small(_("Type `/ship` to play.")))]
    about = words.rules_line(match.rules)
    if why:
        title, next_step = "⚓ " + _("No result"), None
    elif table.kind is Kind.VOYAGE:
        title, about = "🧭 " + _("Voyage complete"), _("Daily voyage")
        next_step = button(_("Share"), "share", table.id, style=PRIMARY)
    else:
        title, why = "🏆 " + _wins(table), _how(table, match)
        next_step = None
    if table.kind not in (Kind.VOYAGE, Kind.BOUT):
        next_step = button(_("Rematch"), "rematch", table.id, style=PRIMARY)
    # Not first in its row, where a last tap on Roll would land.
    loose = None if after.record else next_step
    return [
        text(f"### {title}", small(about), why, *players(table, match, emoji)),
        rule(),
        beside(after.record, next_step) if after.record and next_step else text(after.record),
        row(
            button(_("Review"), "review", table.id), button(_("Verify"), "verify", table.id), loose
        ),
        text(small(after.note)),
    ]


def announcement(table: Table) -> View:
    assert table.match is not None
    how = _how(table, table.match)
    return notice(f"🏆 **{_wins(table)}**" + (f" {how}" if how else ""), colour=GOLD)


def _wins(table: Table) -> str:
    assert table.winner is not None
    return _("{name} wins!").format(name=words.seat_name(table, table.winner))


def _how(table: Table, match: Match) -> str | None:
    last = table.events[-1]
    if isinstance(last, Forfeit) and len(match.playing) == 1:
        line = _("{name} ran out of time.") if last.by_clock else _("{name} forfeited.")
        return line.format(name=words.seat_name(table, last.seat))
    if match.roll_off:
        return _("Won the roll-off with a cargo of {cargo}.").format(cargo=match.rounds[-1].cargo)
    best, second = sorted((match.scores[seat] for seat in match.playing), reverse=True)[:2]
    by_rounds = match.rules.format is Format.WINS
    line = _("Rounds: {best} to {second}.") if by_rounds else _("Cargo: {best} to {second}.")
    return line.format(best=best, second=second)
