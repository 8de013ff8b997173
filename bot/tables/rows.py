"""A table as the store's plain records, and back."""

from bot.rules import Begin, Event, Forfeit, Format, Hint, Keep, Refusal, Roll, replay
from bot.solver.computer import Level
from bot.tables.modes import Kind
from bot.tables.outcome import outcome
from bot.tables.table import Ending, Table, Terms
from data.queries.matches import Change
from data.records import EventRow, MatchRow, StoredMatch


class Unreadable(Exception):
    """The stored rows make no table or tournament that the rules allow."""


def match_row(table: Table) -> MatchRow:
    return MatchRow(
        id=table.id,
        kind=table.kind.value,
        guild_id=table.guild_id,
        channel_id=table.channel_id,
        message_id=table.message_id,
        anchor_id=table.anchor_id,
        format=table.terms.format and table.terms.format.value,
        length=table.terms.length,
        house_rule=table.terms.house_rule,
        level=table.terms.level.value,
        language=table.language,
        seed=table.seed.hex(),
        opened_at=table.opened_at,
        ended_at=table.ended_at,
        ending=table.ending and table.ending.value,
        winner=table.winner,
        day=table.day,
        tournament_id=table.tournament_id,
        bout=table.bout,
        group_id=table.group_id,
        roll_off=table.roll_off,
        score=table.score if table.group_id else None,
        moved_to=table.moved_to,
        slow=table.terms.slow,
        due_at=table.due_at,
    )


def difference(before: Table, after: Table) -> Change:
    """What to store: in mid-match the new events alone, and with the last one the result."""
    known = len(before.events)
    change = Change(after.id, known, [event_row(event) for event in after.events[known:]])
    new_slow_turn = after.terms.slow and after.turn != before.turn
    if after._replace(events=before.events, match=before.match) == before and not new_slow_turn:
        return change
    return change._replace(
        row=match_row(after),
        players=after.players if after.players != before.players else None,
        seats_vacated=len(after.players) < len(before.players),
        staying=[p.id for p in after.players if p.id and before.seat_of(p.id) is not None],
        outcome=outcome(after),
        voyage_score=None if after.day is None else after.score,
        announced=after.ending is Ending.WON and not (after.mode.private or after.mode.computer),
        calls_turn=_turn_to_call(after) if new_slow_turn else None,
    )


def _turn_to_call(after: Table) -> int | None:
    """The number of a slow match's new turn, unless its mover's own press has brought it."""
    if after.ending or not after.match:
        return None
    last = after.events[-1]
    own = isinstance(last, Roll | Keep) and last.seat == after.match.mover and not last.by_clock
    return None if own or after.guest else len(after.match.turns)


def event_row(event: Event) -> EventRow:
    match event:
        case Roll(seat, dice, hold, by_clock):
            return EventRow("roll", seat, "".join(map(str, dice)), hold, by_clock)
        case Keep(seat, by_clock):
            return EventRow("keep", seat, None, None, by_clock)
        case Forfeit(seat, by_clock):
            return EventRow("forfeit", seat, None, None, by_clock)
        case Hint(seat):
            return EventRow("hint", seat, None, None, False)
        case Begin(seat):
            return EventRow("begin", seat, None, None, False)


def read_event(row: EventRow) -> Event:
    match row.kind:
        case "roll":
            return Roll(row.seat, tuple(map(int, row.dice or "")), row.hold, row.by_clock)
        case "keep":
            return Keep(row.seat, row.by_clock)
        case "forfeit":
            return Forfeit(row.seat, row.by_clock)
        case "hint":
            return Hint(row.seat)
        case "begin":
            return Begin(row.seat)
    raise ValueError(f"{row.kind!r} is no kind of event")


def read_table(stored: StoredMatch) -> Table:
    try:
        return _read_table(stored)
    except (Refusal, ValueError, TypeError) as error:
        raise Unreadable(f"match {stored.row.id} cannot be read: {error}") from error


def _read_table(stored: StoredMatch) -> Table:
    row = stored.row
    format = Format(row.format) if row.format else None
    kind = Kind(row.kind)
    if kind is Kind.REMATCH and len(stored.players) > 2 and not stored.events:
        kind = Kind.GROUP_REMATCH  # versions up to 1.1 stored both as one kind
    table = Table(
        id=row.id,
        kind=kind,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        language=row.language,
        players=tuple(stored.players),
        terms=Terms(format, row.length, row.house_rule, Level(row.level), row.slow),
        seed=bytes.fromhex(row.seed),
        opened_at=row.opened_at,
        message_id=row.message_id,
        anchor_id=row.anchor_id,
        day=row.day,
        tournament_id=row.tournament_id,
        bout=row.bout,
        group_id=row.group_id,
        roll_off=row.roll_off,
        events=tuple(map(read_event, stored.events)),
        ending=Ending(row.ending) if row.ending else None,
        ended_at=row.ended_at,
        moved_to=row.moved_to,
        due_at=row.due_at,
    )
    rules = table.rules
    if not table.players:
        raise ValueError("it has no players")
    match = replay(rules, len(table.players), table.events) if table.events else None
    over = bool(match and match.over)
    if (over and not table.ending) or (table.ending is Ending.WON and not over):
        raise ValueError("its moves and its ending disagree")
    if match and not table.anchor_id:
        raise ValueError("it has moves and no board")
    return table._replace(match=match)
