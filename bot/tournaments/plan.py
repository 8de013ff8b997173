"""The steps of a planned tournament: its call, its start, and what lost time does to those."""

from bot.rules import Reason, Refusal
from bot.runtime.sequencer import made_at
from bot.tournaments.tournament import MIN_ENTRANTS, Stage, Tournament

MINUTE = 60_000
SOONEST, FURTHEST = MINUTE, 7 * 24 * 60 * MINUTE
NOTICE = 5 * MINUTE  # from the call to the start
STILL_THERE = 2 * MINUTE  # after the start was due, those who were called are still waiting
TOO_LATE = 60 * MINUTE  # after the start was first due, a new call would find too few of them


def next_step_at(tournament: Tournament) -> int:
    """When to call the entrants, then when to see whether that went out, and then the start."""
    row, notice = tournament.row, _notice(tournament)
    return (row.starts_at or 0) - (0 if row.called else notice // 2 if row.call_due else notice)


def step(tournament: Tournament, now: int, *, call_is_out: bool) -> Tournament:
    """Call, start, put off or end a tournament, so that none starts with its entrants unwarned."""
    if not tournament.planned_for or now < next_step_at(tournament):
        return tournament
    row, late = tournament.row, now - tournament.planned_for
    called = row.called or call_is_out or (row.call_due and not tournament.entrants)
    if late >= (STILL_THERE if called else -(_notice(tournament) // 2)):
        first = row.put_off_from or tournament.planned_for
        if now - first > TOO_LATE:
            return tournament.end(Stage.MISSED)
        return tournament.with_row(
            starts_at=now + NOTICE, put_off_from=first, called=False, call_due=False
        )
    if late < 0:
        return tournament.with_row(called=called, call_due=True)
    enough = len(tournament.entrants) >= MIN_ENTRANTS
    return tournament.start() if enough else tournament.end(Stage.EXPIRED)


def move(tournament: Tournament, starts_at: int, now: int) -> Tournament:
    """Give a planned tournament another start, for which its entrants are called afresh."""
    tournament.check_sign_up()
    if not tournament.planned_for:
        raise Refusal(Reason.UNKNOWN_CONTROL)
    if starts_at == tournament.planned_for:
        return tournament
    if starts_at - now < NOTICE:
        raise Refusal(Reason.MOVE_TOO_SOON, minutes=NOTICE // MINUTE)
    return tournament.with_row(starts_at=starts_at, put_off_from=None, called=False, call_due=False)


def _notice(tournament: Tournament) -> int:
    """A sign-up of a few minutes is called halfway, when there is someone to call."""
    row = tournament.row
    return max(0, min(NOTICE, ((row.starts_at or 0) - made_at(row.id)) // 2))
