"""What a finished match adds to each member's record."""

from collections import Counter
from itertools import takewhile

from bot.rules import Forfeit, Format, Hint, Match, Roll
from bot.rules.turn import FACES
from bot.solver.review import Decision, decisions, is_reviewable, luck
from bot.solver.turns import SCORES
from bot.tables.table import Ending, Table
from data.records import Figures, Outcome


def outcome(table: Table) -> Outcome | None:
    match = table.match
    if table.ending is not Ending.WON or not table.mode.counts or not match or not match.throws:
        return None
    before_any_roll = takewhile(lambda event: not isinstance(event, Roll), table.events)
    never_played = {event.seat for event in before_any_roll if isinstance(event, Forfeit)}
    seated = {s: p.id for s, p in enumerate(table.players) if s not in never_played}

    made = decisions(match.rules, match.seats, table.events)
    lucks = luck(match, table.events[0].seat, made) if is_reviewable(match) else [0.0] * match.seats
    figures = {
        user_id: _figures(table, match, seat, made, lucks[seat])
        for seat, user_id in seated.items()
        if user_id
    }
    level = table.level and table.level.value
    totals = None
    if match.rules.format is Format.TOTAL:
        totals = {user_id: match.scores[seat] for seat, user_id in seated.items() if user_id}
    return Outcome(figures, tuple(seated.values()), level, totals) if figures else None


def accuracy_figures(table: Table, made: list[Decision], seat: int) -> Figures:
    """The clock's decisions do not count, nor any of a player who took a hint."""
    if Hint(seat) in table.events:
        return Figures()
    own = [each for each in made if each.before.mover == seat and not each.by_clock]
    return Figures(
        decisions=len(own), cost=sum(d.cost for d in own), stake=sum(d.stake for d in own)
    )


def _figures(table: Table, match: Match, seat: int, made: list[Decision], luck: float) -> Figures:
    turns = {played.round: played.turn for played in match.turns if played.seat == seat}
    tops = [each.top for each in match.rounds if each.number in turns]
    rolls = (event for event in table.events if isinstance(event, Roll) and event.seat == seat)
    faces = Counter(face for roll in rolls for face in roll.dice)
    scores = Counter(turn.score for turn in turns.values())
    return accuracy_figures(table, made, seat)._replace(
        played=1,
        won=int(match.winner == seat),
        rounds_won=sum(top == (seat,) for top in tops),
        rounds_lost=sum(seat not in top for top in tops),
        rounds_tied=sum(seat in top and len(top) > 1 for top in tops),
        luck=luck,
        faces=tuple(faces[face] for face in FACES),
        scores=tuple(scores[score] for score in range(len(SCORES))),
    )
