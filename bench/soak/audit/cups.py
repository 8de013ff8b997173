"""Holds each tournament's bracket, call, last word and title to its stored matches."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator

from bench.soak.audit.matches import DECIDED, winner_of
from bench.soak.audit.promises import Fault, Truth, once
from bench.soak.ledger import Cup
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.tables.table import Ending, Table
from tests.support.players import words

FINAL = 1
WHY_OFF = {"cancelled": "cancelled", "expired": "did not start", "missed": "is off"}
CROWNED = "wins the tournament!"


async def cup_faults(scene: Scene, tables: list[Table]) -> AsyncIterator[Fault]:
    for cup in (await scene.ledger.look()).cups.values():
        bouts = [t for t in tables if t.tournament_id == cup.id and t.ending in DECIDED]
        if cup.stage == "finished":
            found = [*_knockout(cup, bouts)] or [*_finished(scene, cup, bouts)]
        else:
            found = [*_off(scene, cup)] if cup.stage in WHY_OFF else ["a tournament never ended"]
        for what in (*found, *[what async for what in _titles(scene, cup, bouts)]):
            yield Fault(what, f"{cup.stage} tournament {cup.id} in channel {cup.channel_id}")


def _knockout(cup: Cup, bouts: list[Table]) -> Iterator[str]:
    numbers = Counter(table.bout for table in bouts)
    if FINAL not in numbers or max(numbers.values()) > 1:
        yield "a tournament's matches were not each decided once"
        return
    (final,) = (table for table in bouts if table.bout == FINAL)
    losses = Counter(p.id for table in bouts for p in table.players if p != winner_of(table))
    if losses != Counter({*cup.entrants} - {winner_of(final).id}):
        yield "not everyone but the champion lost exactly once"


def _finished(scene: Scene, cup: Cup, bouts: list[Table]) -> Iterator[str]:
    brackets, calls, last_words = (
        scene.witness.standing(kind, cup.channel_id)
        for kind in (Kind.BRACKET, Kind.CALL, Kind.LAST_WORD)
    )
    (final,) = (table for table in bouts if table.bout == FINAL)
    voided = [table for table in bouts if table.ending is Ending.VOID]
    if final in voided:
        truth = Truth(["There is no champion", "voided"], never=[CROWNED])
    else:
        crowning = f"👑 {winner_of(final).name} {CROWNED}"
        truth = Truth([crowning, "voided"]) if voided else Truth([crowning], never=["voided"])
    yield from once("a bracket", brackets, truth, sure=True)
    yield from once("a champion's message", last_words, truth, sure=True)
    yield from once("a call", calls, Truth(["has started"]), sure=True, due=bool(cup.starts_at))
    if len(brackets) == 1:
        says = [f"An admin voided {len(voided)} match"] * bool(voided)
        if final not in voided:
            (beaten,) = set(final.players) - {winner_of(final)}
            says += [f"🥇 {winner_of(final).name}\n", f"🥈 {beaten.name}"]
        yield from Truth(says).faults("a bracket", words(brackets[0]))


def _off(scene: Scene, cup: Cup) -> Iterator[str]:
    brackets, calls, last_words = (
        scene.witness.standing(kind, cup.channel_id)
        for kind in (Kind.BRACKET, Kind.CALL, Kind.LAST_WORD)
    )
    planned, name = bool(cup.starts_at), "the word that a tournament is off"
    truth = Truth([WHY_OFF[cup.stage] if planned or cup.stage != "expired" else "expired"])
    # A sign-up that a kill kept from being posted is not worth posting once it is off.
    yield from once("a bracket", brackets, truth, sure=bool(cup.message_id))
    yield from once(name, last_words, truth, sure=True, due=planned)
    if planned and any({*map(int, each.pings)} != {*cup.entrants} for each in last_words):
        yield f"{name} does not ping its entrants"
    if calls:
        yield "a call stands for a tournament that is off"


async def _titles(scene: Scene, cup: Cup, bouts: list[Table]) -> AsyncIterator[str]:
    finals = (table for table in bouts if table.bout == FINAL and table.ending is Ending.WON)
    champions = [winner_of(table).id for table in finals if cup.stage == "finished"]
    guild_id = scene.server.places[cup.channel_id].guild_id or 0
    for user in cup.entrants:
        if await scene.ledger.store.stats.titles(guild_id, user) != (user in champions):
            yield "a member has the wrong number of titles"
