"""A table: who sits where, under which rules, and the match once it has begun."""

from enum import StrEnum
from typing import Literal, NamedTuple

from bot.rules import Event, Format, Match, Reason, Refusal, Rules
from bot.solver.computer import Level
from bot.tables.modes import MODES, SLOW_MODES, Kind, Mode, Occupies
from bot.tables.time_limits import LONG_WAITS, Wait
from data.records import COMPUTER, NO_SERVER, Player

THE_COMPUTER = Player(COMPUTER, "")
FORGOTTEN = Player(None, "")

# A channel, and the member if the spot is theirs alone. Each may also have one offer there.
Spot = tuple[int, int | None] | tuple[int, int | None, Literal["offer"]]


class Ending(StrEnum):
    """How a table ended."""

    WON = "won"
    VOID = "void"
    # The rest leave no result.
    ABSENT = "absent"
    EXPIRED = "expired"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    MOVED = "moved"  # to a thread, where a new table took its place
    BY_ADMIN = "by_admin"
    CANCELLED = "cancelled"
    THREAD_CLOSED = "thread_closed"
    NO_ACCESS = "no_access"
    UNREADABLE = "unreadable"


class Terms(NamedTuple):
    """What was asked for. With no format, the players at the start decide it."""

    format: Format | None = None
    length: int | None = None
    house_rule: bool = False
    level: Level = Level.CAPTAIN
    slow: bool = False  # a day a turn


class Table(NamedTuple):
    """An immutable value. Every move makes a new one."""

    id: int
    kind: Kind
    guild_id: int
    channel_id: int
    language: str
    players: tuple[Player, ...]  # the host first
    terms: Terms
    seed: bytes
    opened_at: int
    message_id: int | None = None
    anchor_id: int | None = None  # the first message, whose id goes into every roll
    day: int | None = None
    tournament_id: int | None = None
    bout: int | None = None
    events: tuple[Event, ...] = ()
    match: Match | None = None
    ending: Ending | None = None
    ended_at: int | None = None
    group_id: int | None = None  # the contest that it is an entry in
    roll_off: int | None = None  # of that contest
    moved_to: int | None = None  # the thread in which another table took its place
    due_at: int | None = None  # its deadline, if it `waits_long`

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def mode(self) -> Mode:
        return (SLOW_MODES if self.terms.slow else MODES)[self.kind]

    @property
    def wait(self) -> Wait:
        """What its clock is set to now."""
        return self.mode.turn_wait if self.match else self.mode.lobby_wait

    @property
    def waits_long(self) -> bool:
        return not self.ending and self.wait in LONG_WAITS

    @property
    def begins_when_shown(self) -> bool:
        """Whether all that it waits for is its first message."""
        mode = self.mode
        return not (self.match or self.invited or mode.host_starts or mode.open_seats)

    @property
    def turn(self) -> tuple[int, int] | None:
        """The round and the seat to move, while the match is played."""
        return (self.match.round, self.match.mover) if self.match and not self.ending else None

    @property
    def rules(self) -> Rules:
        if self.match:
            return self.match.rules
        usual = Format.usual(
            2 if self.terms.slow else len(self.players), computer=self.mode.computer
        )
        return Rules.of(self.terms.format or usual, self.terms.length, self.terms.house_rule)

    @property
    def version(self) -> int:
        return self.match.version if self.match else -1

    @property
    def winner(self) -> int | None:
        decided = self.match and self.ending in (Ending.WON, Ending.VOID)
        return self.match.winner if self.match and decided else None

    @property
    def score(self) -> int | None:
        """The cargo of a table for one, once it has been played out."""
        played_out = self.match and self.mode.solo and self.ending is Ending.WON
        return self.match.scores[0] if self.match and played_out else None

    @property
    def level(self) -> Level | None:
        """The computer's level, if it plays."""
        return self.terms.level if self.mode.computer else None

    @property
    def guest(self) -> bool:
        """Whether it is in a DM, or in a server that has not added the bot."""
        return self.guild_id == NO_SERVER

    @property
    def spot(self) -> Spot | None:
        """What the table occupies while it is live."""
        occupies = self.mode.occupies
        if self.ending or occupies is Occupies.NOTHING:
            return None
        if self.is_offer:
            return self.channel_id, self.players[0].id, "offer"
        return self.channel_id, self.players[0].id if occupies is Occupies.OWN_SPOT else None

    @property
    def is_offer(self) -> bool:
        """Whether it is a challenge, or a duel's rematch, that has not begun."""
        return not self.match and self.mode.offer

    @property
    def invited(self) -> list[int]:
        return [player.id for player in self.players if player.id and not player.ready]

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, p in enumerate(self.players) if p.id == user_id), None)

    def has_in_play(self, user_id: int) -> bool:
        seat = self.seat_of(user_id)
        return seat is not None and (not self.match or seat in self.match.playing)

    def live_match(self) -> Match:
        if self.ending or not self.match:
            raise Refusal(Reason.MATCH_OVER if self.match else Reason.TABLE_CLOSED)
        return self.match

    def play(self, event: Event) -> "Table":
        match = self.live_match().apply(event)
        ending = Ending.WON if match.over else None
        return self._replace(events=(*self.events, event), match=match, ending=ending)

    def call_off(self, ending: Ending) -> "Table":
        return self if self.ending else self._replace(ending=ending)
