"""The board once a match has ended, and the message that announces its winner."""

from bot.i18n import _
from bot.rules import Forfeit, Match
from bot.tables.result_notes import ResultNotes
from bot.tables.table import Ending, Table
from cogs.tables.views import news
from cogs.tables.views.closed import NO_RESULT
from cogs.tables.views.moments import big_moment
from cogs.tables.views.moves import result_row
from cogs.tables.views.scorecard import forfeits, roll_offs, score_line
from cogs.tables.views.solo import Solo
from cogs.ui import dice, words
from cogs.ui.components import GOLD, PRIMARY, Item, View, button, link, notice, small, text
from cogs.ui.ranking import Place, podium, with_roll_offs
from data.queries.results import COUNTED_PER_DAY


def result(
    table: Table,
    match: Match,
    emoji: dice.Emoji,
    notes: ResultNotes | None,
    solo: Solo,
) -> list[Item | None]:
    assert table.ending is not None
    lines: list[str | None]
    if solo.headline:
        headline, lines = solo.headline, list(solo.lines)
    elif table.ending is not Ending.WON:
        headline, lines = "⚓ " + _("No result"), [_(NO_RESULT[table.ending]), _score(table, match)]
    else:
        headline = "🏆 " + _wins(table, match)
        lines = [
            *_scores(table, match),
            *([] if match.won_by_forfeit else news.latest(table, match, emoji)),
            _forfeit(table, match),
            _last_word(table, match, notes),
        ]
    last = news.last_played_by_hand(table, match)
    return [
        text(f"### {headline}", *lines),
        result_row(table, last, solo.button or _rematch(table)),
    ]


def announcement(table: Table, url: str, old_best: int | None) -> View:
    assert table.match is not None
    return notice(
        f"🏆 **{_wins(table, table.match)}**",
        news.roll_off_news(table, table.match) if table.match.roll_off else None,
        _forfeit(table, table.match),
        big_moment(table, table.match, old_best) if table.match.seats > 2 else None,
        buttons=[link(_("See the board"), url), _rematch(table)],
        colour=GOLD,
    )


def voided(url: str | None) -> View:
    """What a winner's message becomes when its match is voided."""
    to_board = link(_("See the board"), url) if url else button(_("Play"), "play")
    return notice("⚓ " + _(NO_RESULT[Ending.VOID]), buttons=[to_board])


def _last_word(table: Table, match: Match, notes: ResultNotes | None) -> str | None:
    """One more line at most. A group's podium leaves its big moment to the winner's message."""
    if notes and (why := _not_counted(table, match, notes)):
        return small(why)
    if match.seats > 2:
        return None
    moment = big_moment(table, match, notes.old_best if notes else None)
    return moment or small(notes and _record(table, notes))


def _rematch(table: Table) -> Item | None:
    return button(_("Rematch"), "rematch", table.id, style=PRIMARY) if table.mode.rematch else None


def _wins(table: Table, match: Match) -> str:
    assert table.winner is not None
    name, ranked = words.seat_name(table, table.winner), _ranked(match)
    if match.won_by_forfeit:
        return _("{name} wins!").format(name=name)
    if match.roll_off:
        cargoes = match.cargoes
        line, scores = _("{name} wins the roll-off {score}"), [cargoes[s] for s in ranked[:2]]
    else:
        line, scores = _("{name} wins {score}"), [match.scores[seat] for seat in ranked[:2]]
    return line.format(name=name, score=words.score(*scores))


def _ranked(match: Match) -> list[int]:
    return sorted(range(match.seats), key=lambda seat: _merit(match, seat), reverse=True)


def _merit(match: Match, seat: int) -> tuple[bool, int, list[int]]:
    """What ranks a player: staying to the end, their score, and then each roll-off."""
    return seat not in match.forfeited, match.scores[seat], roll_offs(match, seat)


def _forfeit(table: Table, match: Match) -> str | None:
    last = table.events[-1]
    if not (isinstance(last, Forfeit) and match.won_by_forfeit):
        return None
    line = _("{name} ran out of time.") if last.by_clock else _("{name} forfeited.")
    return line.format(name=words.seat_name(table, last.seat))


def _score(table: Table, match: Match) -> str | None:
    """How things stood in a match that was cut short."""
    scores = (f"{words.seat_name(table, s)} {n}" for s, n in enumerate(match.standings))
    return small(words.dotted(*scores)) if any(match.standings) else None


def _scores(table: Table, match: Match) -> list[str | None]:
    """A duel's scorecard, or a group's podium."""
    ranked = _ranked(match)
    if match.seats == 2:
        return [score_line(table, match, seat) for seat in ranked]
    merits = [_merit(match, seat) for seat in range(match.seats)]
    places = [
        Place(
            1 + sum(other > merits[seat] for other in merits),
            table.players[seat],
            with_roll_offs(match.scores[seat], roll_offs(match, seat)),
        )
        for seat in ranked
        if seat not in match.forfeited
    ]
    left = [] if match.won_by_forfeit else forfeits(table, match)
    return [*podium(places), small(words.dotted(*left))]


def _record(table: Table, notes: ResultNotes) -> str | None:
    """All the matches between the two, from their second on."""
    if notes.won + notes.lost < 2:
        return None
    other = words.computer_name(table.level) if table.level else words.seat_name(table, 1)
    return _("Matches won: {one} {won}, {other} {lost}").format(
        one=words.seat_name(table, 0), won=notes.won, other=other, lost=notes.lost
    )


def _not_counted(table: Table, match: Match, notes: ResultNotes) -> str | None:
    if not match.throws:
        return _("Not counted, because nobody had rolled.")
    if table.level or notes.counted:
        return None
    if table.guest:
        return _("Matches played here stay off the leaderboards.")
    note = _("Not counted: the leaderboard takes {n} a day among the same players.")
    return note.format(n=COUNTED_PER_DAY)
