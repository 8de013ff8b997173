"""A match as a JSON record, for export and for checking. docs/fair-dice.md has the format."""

from collections.abc import Sequence
from typing import Any

from bot.rules import Event, Hint, Match, Roll, Rules, steps
from bot.rules.dice import commitment
from bot.tables.rows import event_row
from bot.tables.table import Table
from data.periods import moment
from data.records import COMPUTER

VERSION = 1

Record = dict[str, Any]


def record(table: Table) -> Record:
    """Write the record of a match. It must have ended, as the record gives away the seed."""
    assert table.match is not None and table.ended_at is not None
    players = [_player(seat, player.id) for seat, player in enumerate(table.players)]
    group = {"group": str(table.group_id), "roll_off": table.roll_off} if table.group_id else {}
    return {
        "version": VERSION,
        "id": str(table.id),
        "kind": table.kind.value,
        **group,
        "format": table.rules.format.value,
        "length": table.terms.length,
        "house_rule": table.rules.house_rule,
        "level": table.level and table.level.value,
        "server": None if table.guest else str(table.guild_id),
        "ended_at": moment(table.ended_at).isoformat(timespec="seconds"),
        "ending": table.ending,
        "players": players,
        "winner": None if table.winner is None else players[table.winner],
        **summary(table.rules, players, table.events),
        "commitment": commitment(table.seed),
        "seed": table.seed.hex(),
        "message_id": str(table.anchor_id),
        "events": [_event(event) for event in table.events],
    }


def summary(rules: Rules, players: Sequence[str], events: Sequence[Event]) -> Record:
    """The part of a record that follows from its events."""
    hints: dict[tuple[int, int], list[int]] = {}
    match: Match
    for event, match in zip(events, steps(rules, len(players), events), strict=True):
        if isinstance(event, Hint):
            hints.setdefault((event.seat, match.round), []).append(len(match.turn.rolls))
    turns = [
        {
            "player": players[played.seat],
            "round": played.round,
            "rolls": [list(faces) for faces in played.turn.rolls],
            "score": played.turn.score,
            "by_clock": played.by_clock,
            "hints": hints.get((played.seat, played.round), []),
        }
        for played in match.turns
    ]
    forfeits = [players[seat] for seat in match.forfeited]
    return {"turns": turns, "scores": list(match.standings), "forfeits": forfeits}


def _player(seat: int, user_id: int | None) -> str:
    if user_id is None:
        return f"forgotten-{seat}"
    return "computer" if user_id == COMPUTER else str(user_id)


def _event(event: Event) -> Record:
    row = event_row(event)
    written: Record = {"kind": row.kind, "seat": row.seat}
    if isinstance(event, Roll):
        written["dice"] = list(event.dice)
    return written | {name: v for name in ("hold", "by_clock") if (v := getattr(row, name))}
