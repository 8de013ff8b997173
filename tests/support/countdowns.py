"""Moves a table's countdown on, for the tests that run in real time."""


def run_out(services, session):
    """The bot counts as connected all through the turn if it was when that really began."""
    session.reminder_due = False
    session.countdown = session.countdown._replace(seconds=session.countdown.elapsed)
    services.tables.reschedule(session)


def reach_halfway(services, session):
    countdown = session.countdown
    session.countdown = countdown._replace(since=countdown.since - countdown.until(0.5))
    services.tables.reschedule(session)
