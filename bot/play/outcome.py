"""What a finished match adds to each member's record."""

from collections import Counter
from itertools import takewhile

from bot.play.table import Ending, Kind, Table
from bot.rules import Forfeit, Hint, Match, Roll
from bot.rules.turn import FACES
from bot.solver.review import Decision, decisions, is_reviewable, review
from bot.solver.turns import SCORES
from data.records import Figures, Outcome


def outcome(table: Table) -> Outcome | None:
    match = table.match
    if table.ending is not Ending.WON or table.kind is Kind.VOYAGE or not match or not match.throws:
        return None
    before_any_roll = takewhile(lambda event: not isinstance(event, Roll), table.events)
    never_played = {event.seat for event in before_any_roll if isinstance(event, Forfeit)}
    seated = {s: p.id for s, p in enumerate(table.players) if s not in never_played}

    judged = judged_decisions(table)
    luck = [0.0] * match.seats
    if is_reviewable(match):
        luck = [split.luck for split in review(match.rules, match.seats, table.events).splits]
    figures = {
        user_id: _figures(table, match, seat, judged, luck[seat])
        for seat, user_id in seated.items()
        if user_id
    }
    level = table.terms.level.value if table.kind is Kind.COMPUTER else None
    return Outcome(figures, tuple(seated.values()), level) if figures else None


def judged_decisions(table: Table) -> list[Decision]:
    """Those that count for accuracy: not the clock's, and none of a player who took a hint."""
    hinted = {event.seat for event in table.events if isinstance(event, Hint)}
    return [
        decision
        for decision in decisions(table.rules, len(table.players), table.events)
        if not decision.by_clock and decision.before.mover not in hinted
    ]


def accuracy_figures(judged: list[Decision], seat: int) -> Figures:
    own = [decision for decision in judged if decision.before.mover == seat]
    return Figures(
        decisions=len(own), cost=sum(d.cost for d in own), stake=sum(d.stake for d in own)
    )


def _figures(table: Table, match: Match, seat: int, judged: list[Decision], luck: float) -> Figures:
    turns = {played.round: played.turn for played in match.turns if played.seat == seat}
    tops = [round.top for round in match.rounds if round.number in turns]
    rolls = (event for event in table.events if isinstance(event, Roll) and event.seat == seat)
    faces = Counter(face for roll in rolls for face in roll.dice)
    scores = Counter(turn.score for turn in turns.values())
    return accuracy_figures(judged, seat)._replace(
        played=1,
        won=int(match.winner == seat),
        rounds_won=sum(top == (seat,) for top in tops),
        rounds_lost=sum(seat not in top for top in tops),
        rounds_tied=sum(seat in top and len(top) > 1 for top in tops),
        luck=luck,
        faces=tuple(faces[face] for face in FACES),
        scores=tuple(scores[score] for score in range(len(SCORES))),
    )
