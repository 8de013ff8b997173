"""Reads match records and checks them: the commitment, then every die, then the rules."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal, Self, get_args

import msgspec
from msgspec import Meta, Struct

from bot.records.json_stream import BadJson, json_values
from bot.records.record import VERSION, summary
from bot.refusals import explain
from bot.rules import MAX_PLAYERS, Begin, Event, Forfeit, Format, Match, Refusal, Roll, Rules, steps
from bot.rules.dice import commitment, fair_draw, lead_off
from bot.rules.turn import FACES
from bot.tables.absence import missed_latest_move
from bot.tables.rows import read_event
from bot.tables.table import Ending
from data.records import EventRow

MAX_SHOWN = 300  # characters of one value in a message

EventKind = Literal["begin", "roll", "keep", "forfeit", "hint"]
# In place of msgspec's words, which would quote the file's value or a regular expression.
EXPECTED = {
    "kind": f"one of {', '.join(get_args(EventKind))}",
    "format": f"one of {', '.join(Format)}",
    "ending": f"one of {', '.join(Ending)}",
    "seed": "a string of hex digits, in pairs",
    "message_id": "a string of 1 to 20 digits",
}


class NotARecord(Exception):
    """Why a file cannot be read as records."""


class Mismatch(Exception):
    """The first thing in a record that does not hold."""


class Move(Struct):
    """One event, as a record tells it."""

    kind: EventKind
    seat: int
    dice: list[int] = []
    hold: int | None = None
    by_clock: bool = False


class Claimed(Struct):
    """A record of the right shape, not yet checked."""

    version: Annotated[int, Meta(le=VERSION)]
    id: str
    format: Format
    length: int | None
    house_rule: bool
    ending: Ending
    players: Annotated[list[str], Meta(min_length=1, max_length=MAX_PLAYERS)]
    winner: str | None
    turns: list[dict[str, Any]]
    scores: list[int]
    forfeits: list[str]
    commitment: str
    # Possessive, or the matcher would keep a way back for each pair of a huge seed.
    seed: Annotated[str, Meta(pattern=r"^(?:[0-9a-fA-F]{2})++\Z")]
    message_id: Annotated[str, Meta(pattern=r"^[0-9]{1,20}\Z")]
    events: Annotated[list[Move], Meta(min_length=1)]

    @classmethod
    def of(cls, record: object) -> Self:
        """Raise `msgspec.ValidationError` at the first thing that has the wrong shape."""
        return msgspec.convert(record, cls)


def stream_records(file: BinaryIO) -> Iterator[Claimed]:
    """Each record in turn: a line each, pretty-printed or in an array, in UTF-8 or UTF-16."""
    count = 0
    try:
        for value in json_values(file):
            yield Claimed.of(value)
            count += 1
    except BadJson as error:
        raise NotARecord(f"after entry {count}, {error}" if count else str(error)) from None
    except msgspec.ValidationError as error:
        raise NotARecord(f"in entry {count + 1}, {_fault(error)}") from None
    if not count:
        raise NotARecord("it is empty")


def _fault(error: msgspec.ValidationError) -> str:
    """Where a record has the wrong shape, and how, in none of the file's words."""
    # The last place that is named, because a quoted value before it may imitate one.
    why, found, place = str(error).removesuffix("`").rpartition(" - at `$.")
    if not found:
        return f"the whole: {error}"
    expected = EXPECTED.get(place.rpartition(".")[2])
    return f"{place}: Expected {expected}" if expected else f"{place}: {why}"


def shown(text: str) -> str:
    """Text from a record, safe to print: a plain word or number as it is, and the rest quoted."""
    return text if re.fullmatch(r"[0-9A-Za-z]{1,64}", text) else _as_json(text)


def check(claimed: Claimed) -> None:
    """Raise `Mismatch` at the first thing that does not hold."""
    seed = bytes.fromhex(claimed.seed)
    if commitment(seed) != claimed.commitment.lower():
        raise Mismatch("the seed does not match the commitment")
    if len(set(claimed.players)) < len(claimed.players):
        raise Mismatch("a player has two seats")
    try:
        rules = Rules.of(claimed.format, claimed.length, claimed.house_rule)
    except Refusal as refusal:
        raise Mismatch(explain(refusal)) from None
    events, match = _replay(claimed, rules, seed)

    actual = summary(rules, claimed.players, events)
    for number, (told, real) in enumerate(zip(claimed.turns, actual["turns"], strict=False), 1):
        for field, value in real.items():
            _compare(f"the {field} of turn {number}", told.get(field), value)
    _compare("the number of turns", len(claimed.turns), len(actual["turns"]))
    if claimed.scores != _scores_as_first_released(rules, match.seats, events):
        _compare("the scores", claimed.scores, actual["scores"])
    _compare("the forfeits", claimed.forfeits, actual["forfeits"])
    decided = claimed.ending in (Ending.WON, Ending.VOID)
    if decided and not match.over:
        raise Mismatch("the events stop before the match is decided")
    if match.winner is not None and not decided and not missed_latest_move(events, match.winner):
        raise Mismatch("the events decide the match, and the record gives no result")
    winner = claimed.players[match.winner] if decided and match.winner is not None else None
    _compare("the winner", claimed.winner, winner)


def _scores_as_first_released(rules: Rules, seats: int, events: list[Event]) -> list[int]:
    """The scores in a record from version 1.0, which left out cargo that a forfeit cut off."""
    matches = list(steps(rules, seats, events))
    last = matches[-1]
    scores = list(last.standings if last.counts_totals else last.scores)
    for before, event, after in zip(matches, events[1:], matches[1:], strict=False):
        if isinstance(event, Forfeit) and not (before.roll_off or before.over):
            for seat in (event.seat, *after.playing) if len(after.playing) == 1 else (event.seat,):
                scores[seat] -= rules.gain(before.cargoes.get(seat, 0), took_round=False)
    return scores


def _replay(claimed: Claimed, rules: Rules, seed: bytes) -> tuple[list[Event], Match]:
    anchor, seats = int(claimed.message_id), len(claimed.players)
    leader = lead_off(fair_draw, seed, anchor, seats)
    first, *moves = claimed.events
    if (first.kind, first.seat) != ("begin", leader):
        raise Mismatch(f"the seed's draw gives the lead-off to seat {leader}")
    events: list[Event] = [Begin(leader)]
    match = Match.begin(rules, seats, leader)
    for number, move in enumerate(moves, 2):
        event = read_event(EventRow(move.kind, move.seat, None, move.hold, move.by_clock))
        if isinstance(event, Roll):
            dice = fair_draw(seed, anchor, match.throws + 1, len(FACES), len(move.dice))
            _compare(f"the dice of roll {match.throws + 1}", move.dice, list(dice))
            event = Roll(event.seat, dice, event.hold, event.by_clock)
        try:
            match = match.apply(event)
        except Refusal as refusal:
            why = refusal.reason.name.lower().replace("_", " ")
            raise Mismatch(f"event {number} breaks the rules ({why})") from None
        events.append(event)
    return events, match


def _compare(what: str, told: object, real: object) -> None:
    if told != real:
        raise Mismatch(f"{what} should be {_as_json(real)}, not {_as_json(told)}")


def _as_json(value: object) -> str:
    """One short line of printable ASCII."""
    text = json.dumps(value)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."
