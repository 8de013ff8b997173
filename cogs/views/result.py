"""The board once a table has closed, and the message that announces a winner."""

from bot.i18n import N_, _, ngettext, percent
from bot.play.modes import Sequel
from bot.play.outcome import accuracy_figures
from bot.play.standing import Standing
from bot.play.table import Ending, Table
from bot.rules import Forfeit, Format, Match
from bot.solver.review import decisions
from bot.solver.strategy import percentile
from cogs.views import dice, words
from cogs.views.components import (
    GOLD,
    PRIMARY,
    Item,
    View,
    beside,
    button,
    notice,
    row,
    separator,
    small,
    text,
)
from cogs.views.match import players
from data.periods import moment
from data.records import DAY
from data.results import COUNTED_PER_DAY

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


def _record(table: Table, match: Match, standing: Standing) -> str | None:
    won, lost, _counted, days = standing
    first, *others = table.players
    if table.mode.solo:
        streak = ngettext("Streak: **{n}** day", "Streak: **{n}** days", days).format(n=days)
        return "\n".join([*voyage_lines(table, match), streak])
    if table.level:
        return _("Your record against the {level}: **{won}–{lost}**").format(
            level=_(words.LEVELS[table.level]), won=won, lost=lost
        )
    if len(others) == 1 and others[0].id:
        return head_to_head(words.name(first), won, lost, words.name(others[0]))
    return None


def _counting(table: Table, match: Match, standing: Standing) -> str | None:
    if not match.throws:
        return _("Nobody had rolled, so this match counts for nothing.")
    if table.level or not table.mode.counts:
        return None
    if table.guest:
        return _("Matches played here stay off the leaderboards.")
    if standing.counted:
        note = _("Counted: the leaderboard takes the first {n} a day among the same players.")
    else:
        note = _("Not counted: the leaderboard takes the first {n} a day among the same players.")
    return note.format(n=COUNTED_PER_DAY)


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


def ended(table: Table, emoji: dice.Emoji, standing: Standing | None) -> list[Item | None]:
    assert table.ending is not None
    match, why = table.match, _(NO_RESULT[table.ending]) if table.ending in NO_RESULT else None
    if not match:
        return [text("### ⚓ " + _("Table closed"), why, small(_("Type `/ship` to play.")))]
    about = words.rules_line(match.rules)
    if why:
        title = "⚓ " + _("No result")
    elif table.mode.solo:
        title, about = f"{table.mode.icon} " + _("Voyage complete"), _(table.mode.title)
    else:
        title, why = "🏆 " + _wins(table), _how(table, match)
    record, next_step = standing and _record(table, match, standing), _sequel(table)
    # Not first in its row, where a last tap on Roll would land.
    loose = None if record else next_step
    return [
        text(f"### {title}", small(about), why, *players(table, match, emoji)),
        separator(),
        beside(record, next_step) if record and next_step else text(record),
        row(
            button(_("Review"), "review", table.id), button(_("Verify"), "verify", table.id), loose
        ),
        text(small(standing and _counting(table, match, standing))),
    ]


def _sequel(table: Table) -> Item | None:
    if table.mode.sequel is Sequel.REMATCH:
        return button(_("Rematch"), "rematch", table.id, style=PRIMARY)
    if table.mode.sequel is Sequel.SHARE and table.ending is Ending.WON:
        return button(_("Share"), "share", table.id, style=PRIMARY)
    return None


def shared_voyage(table: Table, emoji: dice.Emoji, standing: Standing | None) -> View:
    assert table.match is not None and table.day is not None
    return notice(
        "### 🧭 " + _("{name}'s daily voyage").format(name=words.name(table.players[0])),
        *players(table, table.match, emoji),
        standing and _record(table, table.match, standing),
        small(words.dotted(f"{moment(table.day * DAY):%Y-%m-%d}", _("Type `/daily` for yours."))),
        colour=GOLD,
    )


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
