"""A match as an immutable value: an event gives the next match, or a refusal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.rules.events import Begin, Event, Forfeit, Hint, Keep, Roll
from bot.rules.formats import Format, Rules
from bot.rules.refusals import Reason, Refusal
from bot.rules.turn import Choice, Turn

FRESH_TURN = Turn()


class PlayedTurn(NamedTuple):
    seat: int
    round: int
    turn: Turn
    by_clock: bool


class Round(NamedTuple):
    """A finished round: who had the highest cargo, and what it was."""

    number: int
    top: tuple[int, ...]
    cargo: int


class Match(NamedTuple):
    rules: Rules
    leader: int
    playing: tuple[int, ...]  # who can still win, in seat order
    waiting: tuple[int, ...]  # who has yet to finish a turn in this round, the mover first
    scores: tuple[int, ...]  # by seat: sums or round wins before this round
    round: int = 1
    roll_off: int = 0  # which roll-off this round is, if it is one
    turn: Turn = FRESH_TURN
    hinted: bool = False
    turns: tuple[PlayedTurn, ...] = ()
    rounds: tuple[Round, ...] = ()
    forfeited: tuple[int, ...] = ()
    winner: int | None = None
    throws: int = 0
    version: int = 0  # goes up with every event that changes the board

    @classmethod
    def begin(cls, rules: Rules, seats: int, leader: int) -> "Match":
        everyone = tuple(range(seats))
        return cls(rules, leader, everyone, _starting_at(leader, everyone), (0,) * seats)

    @property
    def seats(self) -> int:
        return len(self.scores)

    @property
    def over(self) -> bool:
        return self.winner is not None

    @property
    def played_out(self) -> bool:
        return self.over and not self.forfeited

    @property
    def won_by_forfeit(self) -> bool:
        """Whether nobody else stayed to the end."""
        return bool(self.forfeited) and len(self.playing) == 1

    @property
    def mover(self) -> int:
        return self.waiting[0]

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.turn.choices(self.rules.house_rule)

    @property
    def sudden_death(self) -> bool:
        """Whether this round's highest cargo wins the match."""
        return bool(self.roll_off) or self.rules.format is Format.SINGLE

    @property
    def counts_totals(self) -> bool:
        return not self.sudden_death and self.rules.format is not Format.WINS

    @property
    def counts_rounds(self) -> bool:
        return not self.sudden_death and self.rules.format is Format.WINS

    @property
    def cargoes(self) -> dict[int, int]:
        """This round's scores so far, by seat, in the order of play."""
        return {
            seat: turn.score
            for seat, number, turn, _ in self.turns[-self.seats :]
            if number == self.round and seat in self.playing
        }

    @property
    def standings(self) -> tuple[int, ...]:
        """The scores, with this round's cargo added where cargo adds up."""
        return self._scores_with(self.cargoes) if self.waiting else self.scores

    @property
    def to_beat(self) -> int | None:
        """The best rival's total where cargo adds up, otherwise this round's best cargo."""
        if not self.counts_totals:
            return max(self.cargoes.values(), default=None)
        standings = self.standings
        rivals = (standings[seat] for seat in self.playing if seat != self.mover)
        return max(rivals, default=None) if self.turns else None

    def latest_turn(self, seat: int) -> PlayedTurn | None:
        return next((played for played in reversed(self.turns) if played.seat == seat), None)

    def check_turn(self, seat: int) -> None:
        self._check_playing(seat)
        if seat != self.mover:
            raise Refusal(Reason.NOT_YOUR_TURN)

    def apply(self, event: Event) -> "Match":
        if isinstance(event, Forfeit):
            decided = self.over and event.by_clock and len(self.playing) > 1
            return self._disqualify(event.seat) if decided else self._drop(event.seat)
        self.check_turn(event.seat)
        match event:
            case Roll(dice=dice, hold=hold):
                if hold is not None and not self.rules.house_rule:
                    raise Refusal(Reason.CANNOT_HOLD)
                return self._move(self.turn.roll(dice, hold), event.by_clock, self.throws + 1)
            case Keep():
                return self._move(self.turn.keep(), event.by_clock, self.throws)
            case Hint():
                if not self.choices:
                    raise Refusal(Reason.NO_CARGO)
                return self._replace(hinted=True)
            case Begin():
                raise Refusal(Reason.ALREADY_STARTED)

    def _check_playing(self, seat: int) -> None:
        if self.over:
            raise Refusal(Reason.MATCH_OVER)
        if seat not in self.playing:
            raise Refusal(Reason.ALREADY_OUT)

    def _move(self, turn: Turn, by_clock: bool, throws: int) -> "Match":
        moved = self._replace(turn=turn, hinted=False, throws=throws, version=self.version + 1)
        if not turn.over:
            return moved
        turns = (*self.turns, PlayedTurn(self.mover, self.round, turn, by_clock))
        return moved._replace(turn=FRESH_TURN, turns=turns, waiting=self.waiting[1:])._go_on()

    def _drop(self, seat: int) -> "Match":
        self._check_playing(seat)
        rest = self._replace(
            playing=tuple(other for other in self.playing if other != seat),
            waiting=tuple(other for other in self.waiting if other != seat),
            scores=self._scores_with({seat: self.cargoes.get(seat, 0)}),
            forfeited=(*self.forfeited, seat),
            version=self.version + 1,
        )
        if not rest.playing:  # a voyage has nobody to give way to
            raise Refusal(Reason.TOO_FEW_PLAYERS, needed=2)
        if len(rest.playing) == 1:
            scores = rest._scores_with(rest.cargoes)
            return rest._replace(scores=scores, waiting=(), turn=FRESH_TURN, winner=rest.playing[0])
        if seat == self.mover:
            rest = rest._replace(turn=FRESH_TURN, hinted=False)
        return rest._go_on()

    def _disqualify(self, seat: int) -> "Match":
        """Drop a player from a match that has just been decided, and decide it again."""
        if seat not in self.playing or self.roll_off:
            raise Refusal(Reason.MATCH_OVER)
        return self._replace(
            playing=tuple(other for other in self.playing if other != seat),
            forfeited=(*self.forfeited, seat),
            winner=None,
            version=self.version + 1,
        )._after_round()

    def _scores_with(self, cargoes: dict[int, int]) -> tuple[int, ...]:
        """The scores with some cargoes of an unfinished round, where cargo adds up."""
        scores = list(self.scores)
        if not self.roll_off and self.rules.format is not Format.WINS:
            for seat, cargo in cargoes.items():
                scores[seat] += cargo
        return tuple(scores)

    def _go_on(self) -> "Match":
        return self if self.waiting else self._close_round()

    def _close_round(self) -> "Match":
        cargoes = self.cargoes
        top = _highest(cargoes)
        closed = self._replace(rounds=(*self.rounds, Round(self.round, top, cargoes[top[0]])))
        if self.roll_off:
            return closed._decide(top)
        scores = tuple(
            score + self.rules.gain(cargoes.get(seat, 0), took_round=top == (seat,))
            for seat, score in enumerate(self.scores)
        )
        return closed._replace(scores=scores)._after_round()

    def _after_round(self) -> "Match":
        ahead = _highest({seat: self.scores[seat] for seat in self.playing})
        if self.won_by_forfeit or self.rules.ends_after(self.round, self.scores[ahead[0]]):
            return self._decide(ahead)
        return self._next_round()

    def _decide(self, best: tuple[int, ...]) -> "Match":
        if len(best) == 1:
            return self._replace(winner=best[0])
        return self._replace(playing=best, roll_off=self.roll_off + 1)._next_round()

    def _next_round(self) -> "Match":
        order = _starting_at(self.leader + 1, self.playing)
        return self._replace(round=self.round + 1, leader=order[0], waiting=order)


def steps(rules: Rules, seats: int, events: Sequence[Event]) -> Iterator[Match]:
    """The match after each event of a log."""
    first, *moves = events
    if not isinstance(first, Begin) or first.seat not in range(seats):
        raise ValueError("a match begins with the draw of a seat to lead off")
    match = Match.begin(rules, seats, first.seat)
    yield match
    for event in moves:
        match = match.apply(event)
        yield match


def replay(rules: Rules, seats: int, events: Sequence[Event]) -> Match:
    *_, match = steps(rules, seats, events)
    return match


def _starting_at(seat: int, seats: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(seats, key=lambda other: other < seat))


def _highest(by_seat: dict[int, int]) -> tuple[int, ...]:
    best = max(by_seat.values())
    return tuple(sorted(seat for seat, value in by_seat.items() if value == best))
