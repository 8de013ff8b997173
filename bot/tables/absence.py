"""Who has missed their turns, and what that does to a result."""

from collections.abc import Sequence

from bot.rules import Event, Forfeit, Keep, Match, Roll, Turn
from bot.tables.table import Ending, Table

NO_CARGO = Turn()


def play(table: Table, event: Event) -> Table:
    """Play an event, without letting the clock's dice carry a no-show past someone who came.

    No-shows whom it leaves alone at the top forfeit. If only no-shows are left, there is no
    result.
    """
    before, after = table.live_match(), table.play(event)
    assert after.match is not None
    top = _decided_for(before, after.match)
    if not top or table.mode.solo or not all(is_no_show(after.events, seat) for seat in top):
        return after
    staying = set(before.playing) - set(after.match.forfeited)
    if all(is_no_show(after.events, seat) for seat in staying):
        return after._replace(ending=Ending.ABSENT)
    forfeit = Forfeit(top[0], by_clock=True)
    if after.match.over and not after.match.roll_off:
        return play(after._replace(ending=None), forfeit)
    # Before the event, as a roll-off would put out those who came.
    table = play(table, forfeit)
    stands = not table.ending and event.seat in table.live_match().playing
    return play(table, event) if stands else table


def end_if_deserted(table: Table) -> Table:
    """End a match in which everyone still playing missed their latest turn.

    It has no result, unless only one of them ever came.
    """
    match = table.match
    assert match is not None
    if len(match.playing) == 1 or not all(missed_latest_turn(table, s) for s in match.playing):
        return table
    no_shows = [seat for seat in match.playing if is_no_show(table.events, seat)]
    if len(no_shows) != len(match.playing) - 1:
        return table._replace(ending=Ending.ABSENT)
    for seat in no_shows:
        if not table.ending and seat in table.live_match().playing:
            table = play(table, Forfeit(seat, by_clock=True))
    return table


def as_contested(table: Table) -> Match:
    """The position to give odds and a score to beat for.

    In a match of one round a no-show cannot win, so their cargo counts as none.
    """
    match = table.live_match()
    if match.round > 1 or match.rules.length > 1:
        return match
    turns = (
        played._replace(turn=NO_CARGO) if is_no_show(table.events, played.seat) else played
        for played in match.turns
    )
    return match._replace(turns=tuple(turns))


def has_rolled(table: Table) -> bool:
    """Whether anyone but the clock has."""
    return any(isinstance(event, Roll) and not event.by_clock for event in table.events)


def is_no_show(events: Sequence[Event], seat: int) -> bool:
    """Whether a player has had a turn, and the clock has played every one of them."""
    by_clock = {
        event.by_clock for event in events if isinstance(event, Roll) and event.seat == seat
    }
    return by_clock == {True}


def missed_latest_turn(table: Table, seat: int) -> bool:
    """Whether the clock played the whole of a player's latest turn. One roll shows they came."""
    if not missed_latest_move(table.events, seat):
        return False
    latest = table.match and table.match.latest_turn(seat)
    rolls = [event for event in table.events if isinstance(event, Roll) and event.seat == seat]
    return bool(latest and rolls[-len(latest.turn.rolls)].by_clock)


def missed_latest_move(events: Sequence[Event], seat: int) -> bool:
    """Whether the clock made a player's latest roll or keep."""
    for event in reversed(events):
        if event.seat == seat and isinstance(event, Roll | Keep):
            return event.by_clock
    return False


def _decided_for(before: Match, after: Match) -> tuple[int, ...]:
    """The winner, or those who have just reached a roll-off."""
    if after.winner is not None:
        return (after.winner,)
    return after.playing if after.roll_off > before.roll_off else ()
