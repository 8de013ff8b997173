"""Holds each slow match's pings, and the board of one that still waits, to its stored moves."""

import re
from collections.abc import Container, Iterator

from bench.soak.audit.promises import Fault, Truth, once
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.rules import Forfeit, Keep, Roll, steps
from bot.tables.table import Ending, Table
from tests.support.players import buttons

NEAR_SECONDS = 60  # to its deadline, when a table may change while it is being judged


def slow_faults(scene: Scene, tables: list[Table], left: Container[int]) -> Iterator[Fault]:
    """`left` has the matches in which nobody has pressed for days."""
    for table in (table for table in tables if table.terms.slow):
        time_left = (table.due_at or 0) / 1000 - scene.server.clock.now()
        if abs(time_left) < NEAR_SECONDS:
            continue
        found = [*_pings_sent(scene, table), *_ping_standing(scene, table, table.id in left)]
        if not table.ending:
            found += _waiting(scene, table) if time_left > 0 else ["nothing came of a deadline"]
        elif table.ending in (Ending.THREAD_CLOSED, Ending.NO_ACCESS):
            found.append(f"a slow match ended as {table.ending}")
        for what in found:
            yield Fault(what, f"slow match {table.id} in channel {table.channel_id}")


def _pings_sent(scene: Scene, table: Table) -> Iterator[str]:
    """Each was for the mover of a later turn than the one before it."""
    states = steps(table.rules, len(table.players), table.events) if table.match else ()
    turns = dict.fromkeys((match.round, match.mover) for match in states if not match.over)
    movers = iter([[table.players[seat].id or 0] for _round, seat in turns])
    sent = scene.witness.posted(Kind.SLOW_PING, table.id)
    if not all([*map(int, ping.pings)] in movers for ping in sent):
        yield "a slow match pinged twice in a turn, or out of turn"


def _ping_standing(scene: Scene, table: Table, left: bool) -> Iterator[str]:
    standing = scene.witness.standing(Kind.SLOW_PING, table.id)
    # With no history, an unanswered ping cannot be found to be taken down. `_pings_sent` holds.
    if not scene.is_sure(scene.server.places[table.channel_id]):
        return
    if not table.turn:
        if standing:
            yield "a ping stands for a slow match that is over"
        return
    mover, last = table.players[table.turn[1]].id, table.events[-1]
    truth = Truth([f"<@{mover}>, it is your turn", _deadline(table)])
    due = left and isinstance(last, Roll | Keep | Forfeit) and last.by_clock
    yield from once("a slow match's ping", standing, truth, sure=True, due=due)


def _waiting(scene: Scene, table: Table) -> Iterator[str]:
    place, boards = (
        scene.server.places[table.channel_id],
        scene.witness.standing(Kind.BOARD, table.id),
    )
    muted = place.channel_id in scene.muted
    sure = scene.is_sure(place) or (muted and bool(table.message_id))
    truth = Truth([_deadline(table), *["No pings here"] * muted])
    yield from once("a waiting board", boards, truth, sure=sure)
    if sure and len(boards) == 1 and table.match:
        moves = " ".join(buttons(boards[0]).values())
        if not re.search(rf":(roll|quick|keep):{table.id}:{table.version}\b", moves):
            yield "a waiting board is behind its match"


def _deadline(table: Table) -> str:
    return f"<t:{(table.due_at or 0) // 1000}:"
