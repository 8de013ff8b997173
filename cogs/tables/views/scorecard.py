"""The scorecard: a line for each player, which adds up."""

from bot.i18n import _
from bot.rules import Format, Match
from bot.tables.table import Table
from cogs.ui import words
from cogs.ui.components import small
from cogs.ui.names import plain_name, shortened, told_apart, width
from cogs.ui.ranking import ROW, with_roll_offs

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
    rules, total, detail, player = match.rules, "", None, told_apart(table.players)[seat]
    if rules.format is Format.WINS:
        won, cargo = match.scores[seat], match.cargoes.get(seat)
        figure = " " + "●" * won + "○" * (rules.length - won)
        if cargo is not None:
            detail = _("cargo **{cargo}** this round").format(cargo=cargo)
    elif match.roll_off:
        total = f" {match.scores[seat]}"
        figure, detail = "", with_roll_offs("", roll_offs(match, seat))
    elif rules.format is Format.SINGLE:
        figure, cargo = "", match.cargoes.get(seat)
        detail = None if cargo is None else _("cargo **{cargo}**").format(cargo=cargo)
    else:
        total, figure = f" {match.standings[seat]}", ""
        room = LINE - min(width(plain_name(player)), NAME) - width(f"{total} · ")
        detail = sum_of_turns(match, seat, room)
    after = figure + (f" · {detail}" if detail else "")
    room = max(8, LINE - width(total) - width(after.replace("*", "")) - 0.8 * len(figure))
    name = words.name(shortened(player, room))
    return f"**{name}{total}**{after}"


def sum_of_turns(match: Match, seat: int, room: float = LINE) -> str:
    """As many of the latest terms of a player's total as fit."""
    terms, last_round = [], match.round - match.roll_off
    for played in reversed(match.turns):
        if played.seat == seat and played.round <= last_round:
            terms.append(str(played.turn.score))
            if len(terms) > TERMS:
                break
    terms = terms[::-1] if len(terms) > 1 else []  # one term is no sum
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
