"""The one line that a big moment earns on a result."""

from itertools import groupby

from bot.i18n import _, ngettext
from bot.rules import Format, Match
from bot.rules.turn import CARGOES, ROLLS, lay
from bot.tables.table import Table
from cogs.ui import words

MIDNIGHT = CARGOES[-1]
FAR_BEHIND = {Format.WINS: 2, Format.TOTAL: 12, Format.TARGET: 12}  # in rounds, or in cargo


def big_moment(table: Table, match: Match, old_best: int | None) -> str | None:
    """The rarest that applies, if any does."""
    assert match.winner is not None
    if match.won_by_forfeit:
        return None
    name, last = words.seat_name(table, match.winner), match.latest_turn(match.winner)
    if last and last.turn.score == MIDNIGHT:
        if table.mode.solo:
            return "🌙 " + _("**Midnight!** Two sixes as cargo.")
        return "🌙 " + _("**Midnight!** Two sixes for {name}.").format(name=name)
    if old_best is not None:
        return "⭐ " + _("**A personal best!** It was {old}.").format(old=old_best)
    if table.mode.solo:
        return None
    behind = _most_behind(match, match.winner)
    if behind >= FAR_BEHIND.get(match.rules.format, behind + 1):
        if match.rules.format is Format.WINS:
            line = ngettext(
                "**Comeback!** {name} was {n} round behind.",
                "**Comeback!** {name} was {n} rounds behind.",
                behind,
            )
        else:
            line = _("**Comeback!** {name} was {n} behind.")
        return "🌊 " + line.format(name=name, n=behind)
    if match.played_out and _won_on_last_roll(match):
        return "🔨 " + _("**Won on the very last roll!**")
    return None


def _most_behind(match: Match, seat: int) -> int:
    """The furthest that a player trailed the leader after any round."""
    scores, most = [0] * match.seats, 0
    turns = {n: list(each) for n, each in groupby(match.turns, lambda played: played.round)}
    for finished in match.rounds[: len(match.rounds) - match.roll_off]:
        for played in turns[finished.number]:
            took_round = finished.top == (played.seat,)
            scores[played.seat] += match.rules.gain(played.turn.score, took_round=took_round)
        most = max(most, max(scores) - scores[seat])
    return most


def _won_on_last_roll(match: Match) -> bool:
    """Whether the winner rolled last, used every roll, and had not won before the third."""
    seat, last_round, turn, _by_clock = match.turns[-1]
    if seat != match.winner or len(turn.rolls) < ROLLS:
        return False
    before = lay(turn.rolls[-2]).cargo or 0
    if not match.counts_totals:
        return before <= max(p.turn.score for p in match.turns[:-1] if p.round == last_round)
    rival = max(match.scores[other] for other in match.playing if other != seat)
    without = match.scores[seat] - turn.score + before
    return without <= rival or not match.rules.ends_after(last_round, without)
