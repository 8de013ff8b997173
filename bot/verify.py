"""Reads match records and checks them: the commitment, then every die, then the rules."""

import io
import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.json_stream import BadJson, json_values
from bot.play.referee import missed_latest_move
from bot.play.rows import read_event
from bot.play.table import Ending
from bot.record import VERSION, summary
from bot.refusals import explain
from bot.rules import MAX_PLAYERS, Begin, Event, Format, Match, Refusal, Roll, Rules
from bot.rules.dice import commitment, fair_draw, lead_off
from bot.rules.turn import FACES
from data.records import EventRow


class NotARecord(Exception):
    pass


class Mismatch(Exception):
    """The first thing in a record that does not hold."""


class Move(BaseModel):
    model_config = ConfigDict(strict=True)

    kind: Literal["begin", "roll", "keep", "forfeit", "hint"]
    seat: int
    dice: list[int] = []
    hold: int | None = None
    by_clock: bool = False


class Claimed(BaseModel):
    model_config = ConfigDict(strict=True)

    version: Annotated[int, Field(le=VERSION)]
    id: str
    format: Literal["single", "total", "wins", "target"]
    length: int | None
    house_rule: bool
    ending: Annotated[Ending, Field(strict=False)]
    players: Annotated[list[str], Field(min_length=1, max_length=MAX_PLAYERS)]
    winner: str | None
    turns: list[dict[str, Any]]
    scores: list[int]
    forfeits: list[str]
    commitment: str
    seed: Annotated[str, Field(pattern="^([0-9a-fA-F]{2})+$")]
    message_id: Annotated[str, Field(pattern="^[0-9]{1,20}$")]
    events: Annotated[list[Move], Field(min_length=1)]


def read_records(content: bytes) -> list[Claimed]:
    """One record or many, a line each or pretty-printed, in any encoding that editors save."""
    try:
        values = list(json_values(io.BytesIO(content)))
    except BadJson as error:
        raise NotARecord(str(error)) from None
    if not values:
        raise NotARecord("it is empty")
    records = []
    for number, value in enumerate(values, 1):
        try:
            records.append(Claimed.model_validate(value))
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"])) or "the whole"
            raise NotARecord(f"in entry {number}, {field}: {first['msg']}") from None
    return records


def check(claimed: Claimed) -> None:
    seed = bytes.fromhex(claimed.seed)
    if commitment(seed) != claimed.commitment.lower():
        raise Mismatch("the seed does not match the commitment")
    if len(set(claimed.players)) < len(claimed.players):
        raise Mismatch("a player has two seats")
    try:
        rules = Rules.of(Format(claimed.format), claimed.length, claimed.house_rule)
    except Refusal as refusal:
        raise Mismatch(explain(refusal)) from None
    events, match = _replay(claimed, rules, seed)

    actual = summary(rules, claimed.players, events)
    for number, (told, real) in enumerate(zip(claimed.turns, actual["turns"], strict=False), 1):
        for field, value in real.items():
            _compare(f"the {field} of turn {number}", told.get(field), value)
    _compare("the number of turns", len(claimed.turns), len(actual["turns"]))
    _compare("the scores", claimed.scores, actual["scores"])
    _compare("the forfeits", claimed.forfeits, actual["forfeits"])
    decided = claimed.ending in (Ending.WON, Ending.VOID)
    if decided and not match.over:
        raise Mismatch("the events stop before the match is decided")
    if match.winner is not None and not decided and not missed_latest_move(events, match.winner):
        raise Mismatch("the events decide the match, and the record gives no result")
    winner = claimed.players[match.winner] if decided and match.winner is not None else None
    _compare("the winner", claimed.winner, winner)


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
        raise Mismatch(f"{what} should be {json.dumps(real)}, not {json.dumps(told)}")
