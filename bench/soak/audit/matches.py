"""Holds each match's boards, winner's message and standings to its stored moves."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator

from bench.soak.audit.promises import Fault, Truth, once
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bench.soak.witness import Shown
from bot.rules import steps
from bot.tables.table import Ending, Table
from data.periods import EVERY_MATCH
from data.records import Player

DECIDED = (Ending.WON, Ending.VOID)
VOIDED = Truth(["An admin voided this match."], never=[" wins"])


async def match_faults(scene: Scene, tables: list[Table]) -> AsyncIterator[Fault]:
    begun = {table.id: table for table in tables if table.match}
    for id, shown in list(scene.witness.shown.items()):
        found = _replay(begun[id], shown) if id in begun else ["a match was never finished"]
        for what in found:
            yield Fault(what, f"match {id}")
    public = [table for table in begun.values() if table.ending and not table.mode.private]
    for table in public:
        for what in _end(scene, table):
            yield Fault(what, f"match {table.id} in channel {table.channel_id}")
    async for fault in _totals(scene, public):
        yield fault


def winner_of(table: Table) -> Player:
    assert table.winner is not None
    return table.players[table.winner]


def _replay(table: Table, shown: list[Shown]) -> Iterator[str]:
    states = {m.version: m for m in steps(table.rules, len(table.players), table.events)}
    latest: dict[int, int] = {}
    for message_id, version, text, is_late in shown:
        if version >= latest.get(message_id, 0):
            latest[message_id] = version
        elif not is_late:
            yield "a board went back to an earlier move"
        match = states.get(version)
        if match is None or match.over:
            yield "a move was shown and lost"
            continue
        turn, mover = match.turn, table.players[match.mover].id
        told = [f"<@{mover}>"]
        if match.turns and not turn.rolls:  # the board still shows how the last turn ended
            turn = match.turns[-1].turn
        else:
            told.append(f"-# {turn.rolls_left} roll")
        if _free_dice(text) != sorted(turn.free) or not all(part in text for part in told):
            yield "a move was shown with other dice"


def _end(scene: Scene, table: Table) -> Iterator[str]:
    witness, place = scene.witness, scene.server.places[table.channel_id]
    sure, decided = scene.is_sure(place), table.ending in DECIDED
    if table.ending is Ending.WON:
        truth = Truth([f"🏆 {winner_of(table).name} wins"])
    else:
        truth = VOIDED if decided else Truth(["No result"])
    # With no history, the bot still knows a board that was pressed.
    reachable = scene.server.gateway.admits(place)
    yield from once("a board", witness.standing(Kind.BOARD, table.id), truth, sure=reachable)
    # A void may come before the winner's message has gone out.
    due = table.ending is Ending.WON or bool(witness.posted(Kind.WINNER, table.id))
    told = witness.standing(Kind.WINNER, table.id)
    yield from once("a match's winner's message", told, truth, sure=sure, due=due)
    shut_out = table.ending in (Ending.NO_ACCESS, Ending.THREAD_CLOSED)
    had_cause = not scene.troubled.isdisjoint((place.channel_id, place.parent_id))
    deserted = table.terms.slow and table.ending is Ending.ABSENT
    if not (decided or deserted or (shut_out and had_cause) or table.ending is Ending.CANCELLED):
        yield f"a match ended as {table.ending}"


async def _totals(scene: Scene, tables: list[Table]) -> AsyncIterator[Fault]:
    won = [table for table in tables if table.ending is Ending.WON]
    played = Counter(player for table in won for player in table.players)
    wins = Counter(map(winner_of, won))
    for guild, player in {(t.guild_id, player) for t in tables for player in t.players}:
        totals = await scene.ledger.store.stats.totals(guild, player.id or 0, [EVERY_MATCH])
        if totals[EVERY_MATCH][:2] != (played[player], wins[player]):
            yield Fault("a member's matches are not counted exactly once", f"member {player.id}")


def _free_dice(board: str) -> list[int]:
    """Those of its large row, as our emoji or as the keycaps that stand in for them."""
    row = "".join(re.findall(r"(?m)^# .*", board))
    faces = re.findall(r"<:(?:die|stay)([1-6])|([1-6])\N{VARIATION SELECTOR-16}", row)
    return sorted(int(ours or keycap) for ours, keycap in faces)
