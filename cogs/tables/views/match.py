"""The board while a match is played: a scorecard, the dice, one sentence and the moves."""

from collections.abc import Container

from bot import i18n
from bot.i18n import _, ngettext
from bot.rules import Format, Match
from bot.solver.coach import is_exact, win_chances
from bot.tables.absence import as_contested
from bot.tables.table import Table
from cogs.tables.views import news
from cogs.tables.views.moves import move_rows
from cogs.tables.views.scorecard import ROWS, scorecard
from cogs.tables.views.sentence import sentence
from cogs.tables.views.solo import Solo, own_total
from cogs.ui import dice, words
from cogs.ui.components import Item, small, text, timestamp


def in_play(
    table: Table,
    emoji: dice.Emoji,
    deadline: int | None,
    hints: bool,
    quick: Container[int],
    solo: Solo,
) -> list[Item | None]:
    match, contested = table.live_match(), as_contested(table)
    mover, catch_up = table.players[match.mover], news.missed_round(table, match)
    return [
        text(
            small(_stage(table, contested)),
            *(_own_score(table, match, solo) if table.mode.solo else scorecard(table, contested)),
            small(catch_up),
            *news.latest(table, match, emoji),
            small(_no_show(table, match, contested)),
            sentence(contested, words.mention(mover), solo.to_beat, brief=bool(catch_up)),
            *map(small, _footer(table, match, deadline, solo)),
        ),
        *move_rows(table, contested, hints=hints, quick=mover.id in quick),
    ]


def _stage(table: Table, match: Match) -> str:
    rules = match.rules
    if table.mode.solo:
        title = _("Roll-off") if table.roll_off else _(table.mode.title)
        turn = _("Turn {number} of {count}").format(number=match.round, count=rules.length)
        return words.dotted(title, turn if rules.length > 1 else None)
    if match.roll_off:
        stage = _("Roll-off")
    elif rules.format is Format.SINGLE:
        stage = _("One turn each")
    elif rules.format is Format.TOTAL:
        stage = _("Round {number} of {count}").format(number=match.round, count=rules.length)
    else:
        stage = words.goal(rules)
    if table.terms.slow and table.due_at:  # here, as the footer gives way to the rival's turn
        return words.dotted(stage, f"⏰ {timestamp(table.due_at)}")
    return words.dotted(stage, _chance(table, match))


def _chance(table: Table, match: Match) -> str | None:
    if not is_exact(match):
        return None
    chance = i18n.chance(win_chances(match)[match.mover])
    name = words.seat_name(table, match.mover)
    return _("{name} {chance} to win").format(name=name, chance=chance)


def _own_score(table: Table, match: Match, solo: Solo) -> list[str | None]:
    """A table for one has no lobby, so its first board tells the game."""
    to_beat = solo.to_beat
    return [
        own_total(match) if match.turns else None,
        None if match.throws or table.roll_off else words.introduction(),
        None if to_beat is None else _("Total to beat: **{score}**").format(score=to_beat),
    ]


def _no_show(table: Table, match: Match, contested: Match) -> str | None:
    """Why the scorecard has 0 for the cargo that the clock has just rolled."""
    if (
        match.turn.rolls
        or not match.turns
        or match.turns[-1].turn.score == contested.turns[-1].turn.score
    ):
        return None
    return _("Someone who never rolled cannot win with it.")


def _footer(table: Table, match: Match, deadline: int | None, solo: Solo) -> list[str | None]:
    """Between two turns the last one's news takes its place, and a reminder gives the time."""
    left = match.turn.rolls_left
    rolls = ngettext("{n} roll left", "{n} rolls left", left).format(n=left)
    clock = next_up = None
    if deadline is not None and not table.terms.slow:
        clock = _("turn ends {when}").format(when=timestamp(deadline))
    elif solo.closes_at:  # a private board may outlast it, so this is no countdown
        clock = _("open until {when}").format(when=timestamp(solo.closes_at, "t"))
    if len(match.playing) > ROWS and (following := match.waiting[1:3]):
        names = ", ".join(words.seat_name(table, seat) for seat in following)
        next_up = _("Next: {names}").format(names=names)
    between_turns = match.turns and not match.turn.rolls
    return [None if between_turns else words.dotted(rolls, clock), next_up]
