"""The board once a match has ended, and the message that announces its winner."""

from bot.i18n import _, ngettext
from bot.rules import Forfeit, Format, Match
from bot.tables.result_notes import ResultNotes
from bot.tables.table import Ending, Table
from cogs.tables.views.closed import NO_RESULT
from cogs.tables.views.match import roll_off_news
from cogs.tables.views.moments import big_moment
from cogs.tables.views.solo import Solo
from cogs.tables.views.turns import since_last_press, turn_lines, was_unseen
from cogs.ui import dice, words
from cogs.ui.components import (
    GOLD,
    PRIMARY,
    Item,
    View,
    button,
    link,
    notice,
    row,
    small,
    text,
)
from cogs.ui.podium import MEDALS
from data.queries.results import COUNTED_PER_DAY

ROOMY_SEATS = 5  # at most, for a result to have a line to spare on a phone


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
            *_deciding(table, match, emoji),
            big_moment(table, match, notes.old_best if notes else None),
            _ranking(table, match),
            small(words.dotted(_tied_rounds(match), notes and _record(table, notes))),
            small(notes and _not_counted(table, match, notes)),
        ]
    buttons: list[Item | None] = [
        button(_("Review"), "review", table.id),
        button(_("Verify"), "verify", table.id),
    ]
    # Never where the last move's button was, as a second tap must not start another match.
    buttons.insert(1 if _ended_on_reroll(table, match) else 2, solo.button or _rematch(table))
    return [
        text(f"### {headline}", *lines),
        row(*buttons),
    ]


def announcement(table: Table, url: str) -> View:
    assert table.match is not None
    return notice(
        f"🏆 **{_wins(table, table.match)}**",
        _forfeit(table, table.match),
        buttons=[link(_("See the board"), url), _rematch(table)],
        colour=GOLD,
    )


def voided(url: str | None) -> View:
    """What a winner's message becomes when its match is voided."""
    to_board = link(_("See the board"), url) if url else button(_("Play"), "play")
    return notice("⚓ " + _(NO_RESULT[Ending.VOID]), buttons=[to_board])


def _rematch(table: Table) -> Item | None:
    return button(_("Rematch"), "rematch", table.id, style=PRIMARY) if table.mode.rematch else None


def _ended_on_reroll(table: Table, match: Match) -> bool:
    last = next(iter(since_last_press(table, match)), None)
    return bool(last and not last.turn.kept and not dice.in_one_press(last.turn))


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
    last_round = match.round - match.roll_off
    roll_offs = [p.turn.score for p in match.turns if p.seat == seat and p.round > last_round]
    return seat not in match.forfeited, match.scores[seat], roll_offs


def _forfeit(table: Table, match: Match) -> str | None:
    last = table.events[-1]
    if not (isinstance(last, Forfeit) and match.won_by_forfeit):
        return None
    line = _("{name} ran out of time.") if last.by_clock else _("{name} forfeited.")
    return line.format(name=words.seat_name(table, last.seat))


def _deciding(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """The last round's dice of the winner, the last to roll and, given room, the runner-up."""
    if match.won_by_forfeit:
        if match.roll_off:
            return [roll_off_news(table, match), _forfeit(table, match)]
        return [_forfeit(table, match), _score(table, match) if match.seats == 2 else None]
    last = next(iter(since_last_press(table, match)))
    winner, runner_up = _ranked(match)[:2]
    seats = {winner, last.seat}
    if len(seats) == 1 or (match.round == 1 and match.seats <= ROOMY_SEATS):
        seats.add(runner_up)
    lines = [_before_dice(table, match)]
    for played in match.turns[-match.seats :]:
        if played.round == match.round and played.seat in seats:
            unseen = played is last and was_unseen(table, played)
            lines += turn_lines(table, emoji, played, every_roll=unseen)
    return lines


def _before_dice(table: Table, match: Match) -> str | None:
    if match.roll_off:
        return roll_off_news(table, match)
    room = match.seats <= ROOMY_SEATS
    return small(_("The last round:")) if match.round > 1 and room else None


def _score(table: Table, match: Match) -> str | None:
    """How things stood in a match that was cut short."""
    scores = (f"{words.seat_name(table, s)} {n}" for s, n in enumerate(match.standings))
    return small(words.dotted(*scores)) if any(match.standings) else None


def _ranking(table: Table, match: Match) -> str | None:
    if match.seats == 2:
        return None
    merits = [_merit(match, seat) for seat in range(match.seats)]
    entries = []
    for seat in _ranked(match):
        name, place = words.seat_name(table, seat), sum(other > merits[seat] for other in merits)
        if seat in match.forfeited:
            entries.append(_("{name} forfeited").format(name=name))
        else:
            medal = [MEDALS[place + 1]] if len(entries) < len(MEDALS) else []
            entries.append("\N{NO-BREAK SPACE}".join((*medal, name, str(match.scores[seat]))))
    medals = min(len(MEDALS), match.seats - len(match.forfeited))
    top, rest = entries[:medals], entries[medals:]
    return "\n".join(filter(None, [" ".join(top), small(words.dotted(*rest))]))


def _tied_rounds(match: Match) -> str | None:
    tied = sum(len(each.top) > 1 for each in match.rounds)
    if match.rules.format is not Format.WINS or not tied:
        return None
    return "🤝 " + ngettext("{n} round was tied", "{n} rounds were tied", tied).format(n=tied)


def _record(table: Table, notes: ResultNotes) -> str | None:
    """All the matches between the two, from their second on."""
    if len(table.players) > 2 or notes.won + notes.lost < 2:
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
