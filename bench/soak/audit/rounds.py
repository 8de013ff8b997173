"""Holds each round for all hands to its stored entries."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Container, Iterator, Mapping

from bench.soak.audit.promises import Fault, Truth, is_podium, once
from bench.soak.game_nights import GameNights
from bench.soak.ledger import Round
from bench.soak.merits import LEAST_FOR_A_WIN, Merits, merits_of
from bench.soak.scene import Scene
from bench.soak.subjects import Kind
from bot.rules import Roll
from bot.tables.table import Ending, Table
from data.periods import ALL_TIME, among_all_hands
from data.records import Player
from tests.support.players import buttons, words

WINS = among_all_hands(ALL_TIME)
PAGE = 10  # rows of a Ranking


class Result:
    """What a round came to, and what voids have left of that."""

    def __init__(self, round: Round, entries: list[Table]) -> None:
        self.night = bool(round.week)
        self.wins = "wins game night" if self.night else "wins all hands"
        self.at_the_end = merits_of(entries)
        self.voided = {table.players[0] for table in entries if table.ending is Ending.VOID}
        self.ranked = {p: merit for p, merit in self.at_the_end.items() if p not in self.voided}
        self.winner = next(iter(self.at_the_end), None)
        self.fallen = self.winner in self.voided
        self.counts = not self.fallen and len(self.ranked) >= LEAST_FOR_A_WIN

    @property
    def notes(self) -> list[str]:
        """What the card, the Ranking and the winner's message must all say after a void."""
        if self.fallen:
            return ["passes to nobody"]
        return ["Not counted"] if self.voided and not (self.counts or self.night) else []


async def round_faults(
    scene: Scene, tables: list[Table], lost_cards: Container[int], rankings: Mapping[int, str]
) -> AsyncIterator[Fault]:
    for round in await scene.ledger.rounds():
        where = f"round {round.id} in channel {round.channel_id}"
        if not round.ended_at:
            yield Fault("a round never ended", where)
            continue
        entries = [table for table in tables if table.group_id == round.id]
        result = Result(round, entries)
        for what in (
            *_entries(round, entries),
            *_roll_offs(round, entries, result.at_the_end),
            *_messages(scene, round, result, card_lost=round.id in lost_cards),
            *(
                _ranking("a Ranking", rankings[round.id], result, PAGE)
                if round.id in rankings
                else ()
            ),
        ):
            yield Fault(what, where)
        for player in {table.players[0] for table in entries}:
            totals = await scene.ledger.store.stats.totals(round.guild_id, player.id or 0, [WINS])
            if totals[WINS].won != (result.counts and player == result.winner):
                yield Fault("the leaderboard disagrees with a round's ranking", where)


async def night_faults(scene: Scene, nights: GameNights) -> AsyncIterator[Fault]:
    """Besides what holds for any round."""
    rounds = await scene.ledger.rounds()
    for place in nights.places:
        where = f"channel {place.channel_id}"
        held = [each for each in rounds if each.week and each.channel_id == place.channel_id]
        days = [each.day for each in held if each.day]
        if len(set(days)) < len(days) or not all(map(nights.falls_on, days)):
            yield Fault("a game night was held twice, or on another day", where)
        if nights.due.difference(days):
            yield Fault("a game night was not held", where)


def _messages(scene: Scene, round: Round, result: Result, *, card_lost: bool) -> Iterator[str]:
    sure, winner = scene.is_sure(scene.server.places[round.channel_id]), result.winner
    cards = scene.witness.standing(Kind.CARD, round.id)
    # The winner's message stands in for a deleted card. A card with nobody on it names no round.
    yield from once("a card", cards, Truth(), sure=sure, due=bool(winner) and not card_lost)
    if sure and len(cards) == 1:
        if ("season" if result.night else "hands_again") not in buttons(cards[0]):
            yield "a card never became the podium"
        else:
            yield from _ranking("a card", words(cards[0]), result)
    if winner and not result.fallen:
        truth = Truth(result.notes or [*_won(winner, result), _played(result)])
    else:
        truth = Truth(result.notes, never=[result.wins])
    told = scene.witness.standing(Kind.ROUND_WINNER, round.id)
    yield from once("a round's winner's message", told, truth, sure=sure, due=bool(winner))


def _won(winner: Player, result: Result) -> list[str]:
    score, *roll_offs = result.ranked[winner]
    wins = f"🏆 {winner.name} {result.wins}"
    if roll_offs:
        return [f"{wins}!", f"A tie at {score} went to a roll-off"]
    return [f"{wins} with {score}!" if score else f"{wins}!"]


def _ranking(name: str, text: str, result: Result, most: int | None = None) -> Iterator[str]:
    yield from Truth(result.notes).faults(name, text)
    merits = {player.name: merit for player, merit in result.ranked.items()}
    if not is_podium(text, merits, most):
        yield f"{name} has the wrong podium"
    if merits and not re.search(rf"\b{_played(result)}", text):
        yield f"{name} does not say how many are ranked"


def _played(result: Result) -> str:
    count = len(result.ranked)
    return f"{count} {'has' if count == 1 else 'have'} played"


def _entries(round: Round, entries: list[Table]) -> Iterator[str]:
    if max(Counter((t.players[0].id, t.roll_off) for t in entries).values(), default=1) > 1:
        yield "a member has two entries in a round, or in one roll-off"
    for table in entries:
        rolled = any(isinstance(event, Roll) for event in table.events)
        if table.ending not in ((Ending.WON, Ending.VOID) if rolled else (Ending.EXPIRED,)):
            yield f"an entry ended as {table.ending}"
        if table.rules.length != (1 if table.roll_off else round.turns):
            yield "an entry had the wrong number of turns"


def _roll_offs(round: Round, entries: list[Table], merits: Merits) -> Iterator[str]:
    """Each is among the tied leaders only, and they go on until one leads."""
    for number in range(1, round.roll_off + 2):
        top = max((merit[:number] for merit in merits.values()), default=())
        leaders = {player for player, merit in merits.items() if merit[:number] == top}
        if (len(leaders) > 1) != (number <= round.roll_off):
            yield "a round had a roll-off without a tie, or a tie without a roll-off"
        if {table.players[0] for table in entries if table.roll_off == number} - leaders:
            yield "someone who was beaten played in a roll-off"
