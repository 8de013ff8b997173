"""The scorecard: a line for each player, which adds up."""

from functools import lru_cache

from bot.i18n import _, language
from bot.rules import Format, Match
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import small
from cogs.ui.names import plain_name, shortened, told_apart, width
from cogs.ui.ranking import ROW, with_roll_offs
from data.records import Player

TERMS = 5  # of a sum, at most
ROWS = 5  # a more crowded table shows its leaders and the mover
LINE = ROW + 3  # as there is no medal
NAME = 10  # of a line, which a sum leaves to a long name


def scorecard(table: Table, match: Match) -> list[str | None]:
    """A duel's players keep their lines, and a group's leader comes first."""
    if match.seats == 2:
        return [score_line(table, match, seat) for seat in match.playing]
    standings, cargoes = match.standings, match.cargoes
    seats = [*cargoes, *match.waiting]  # equals stay in the order of play
    seats.sort(key=lambda seat: (-standings[seat], -cargoes.get(seat, -1)))
    shown = seats[:ROWS]
    if match.mover not in shown:
        shown[-1] = match.mover
    rest = len(seats) - len(shown)
    return [
        *(score_line(table, match, seat) for seat in shown),
        small(words.dotted(_and_more(rest), *forfeits(table, match))),
    ]


def score_line(table: Table, match: Match, seat: int) -> str:
    """As "Anne 19 · 9 + 10", or "Ben ●●○ · cargo 8 this round"."""
    rules, player = match.rules, told_apart(table.players)[seat]
    if rules.format is Format.WINS:
        won, cargo = match.scores[seat], match.cargoes.get(seat)
        said = None if cargo is None else _("cargo **{cargo}** this round").format(cargo=cargo)
        return _line(player, "", " " + "●" * won + "○" * (rules.length - won), said)
    if match.roll_off:
        said = with_roll_offs("", roll_offs(match, seat))
        return _line(player, f" {match.scores[seat]}", "", said)
    if rules.format is Format.SINGLE:
        cargo = match.cargoes.get(seat)
        said = None if cargo is None else _("cargo **{cargo}**").format(cargo=cargo)
        return _line(player, "", "", said)
    total = (match.scores if seat in match.waiting else match.standings)[seat]
    return _sum_line(player, total, _latest_terms(match, seat), language.get())


def sum_of_turns(match: Match, seat: int) -> str:
    return _sum(_latest_terms(match, seat), LINE)


@lru_cache(maxsize=512)  # as a line changes once in a turn, and is drawn at every press
def _sum_line(player: Player, total: int, terms: tuple[int, ...], _language: str) -> str:
    room = LINE - min(width(plain_name(player)), NAME) - width(f" {total} · ")
    return _line(player, f" {total}", "", _sum(terms, room))


def _line(player: Player, total: str, pips: str, detail: str | None) -> str:
    after = pips + (f" · {detail}" if detail else "")
    room = max(8, LINE - width(total) - width(after.replace("*", "")) - 0.8 * len(pips))
    return f"**{words.name(shortened(player, room))}{total}**{after}"


def _latest_terms(match: Match, seat: int) -> tuple[int, ...]:
    """Of a player's total, and one more than can be shown if there are that many."""
    last_round = match.round - match.roll_off
    lately = match.turns[-(TERMS + 2 + match.roll_off) * match.seats :]
    terms = [p.turn.score for p in lately if p.seat == seat and p.round <= last_round]
    return tuple(terms[-TERMS - 1 :])


def _sum(scores: tuple[int, ...], room: float) -> str:
    """As many of the latest as fit. One term is no sum."""
    terms = list(map(str, scores)) if len(scores) > 1 else []
    while len(terms) > TERMS or (len(terms) > 2 and width(" + ".join(terms)) > room):
        terms[:2] = ["…"]
    return " + ".join(terms)


def roll_offs(match: Match, seat: int) -> list[int]:
    last_round = match.round - match.roll_off
    return [p.turn.score for p in match.turns if p.seat == seat and p.round > last_round]


def forfeits(table: Table, match: Match) -> list[str]:
    if len(match.forfeited) > 2:
        return [_("{n} forfeited").format(n=len(match.forfeited))]
    return [_("{name} forfeited").format(name=words.seat_name(table, s)) for s in match.forfeited]


def _and_more(count: int) -> str | None:
    return _("and {n} more").format(n=count) if count else None
