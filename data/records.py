"""What goes into the store and comes out. Times are epoch milliseconds, days count from 1970."""

from dataclasses import dataclass
from typing import NamedTuple

COMPUTER = 0  # its user id
NO_SERVER = 0  # the guild id of matches in DMs and in servers that have not added the bot
DAY = 86_400_000
VOID = "void"  # the ending of a match that an admin has voided


class EventRow(NamedTuple):
    kind: str
    seat: int
    dice: str | None
    hold: int | None
    by_clock: bool


class Player(NamedTuple):
    id: int | None  # None once the member has asked to be forgotten
    name: str
    ready: bool = True  # False until an invitation is accepted


class MatchRow(NamedTuple):
    id: int
    kind: str
    guild_id: int
    channel_id: int
    message_id: int | None
    anchor_id: int | None
    format: str | None
    length: int | None
    house_rule: bool
    level: str
    language: str
    seed: str
    opened_at: int
    ended_at: int | None
    ending: str | None
    winner: int | None
    day: int | None
    tournament_id: int | None
    bout: int | None
    group_id: int | None = None
    roll_off: int | None = None
    score: int | None = None
    moved_to: int | None = None
    slow: bool = False
    due_at: int | None = None


class StoredMatch(NamedTuple):
    row: MatchRow
    players: list[Player]
    events: list[EventRow]


class Figures(NamedTuple):
    """One member's numbers for one match, or added up over many."""

    played: int = 0
    won: int = 0
    rounds_won: int = 0
    rounds_lost: int = 0
    rounds_tied: int = 0
    decisions: int = 0
    cost: float = 0.0
    stake: float = 0.0
    luck: float = 0.0
    streak: int = 0
    best_streak: int = 0
    faces: tuple[int, ...] = (0,) * 6  # how often each face was thrown
    scores: tuple[int, ...] = (0,) * 13  # how often each score ended a turn

    @property
    def lost(self) -> int:
        return self.played - self.won

    @property
    def accuracy(self) -> float | None:
        return 1 - self.cost / self.stake if self.stake else None

    def then(self, match: "Figures") -> "Figures":
        streak = self.streak + 1 if match.won else 0
        return Figures(
            played=self.played + match.played,
            won=self.won + match.won,
            rounds_won=self.rounds_won + match.rounds_won,
            rounds_lost=self.rounds_lost + match.rounds_lost,
            rounds_tied=self.rounds_tied + match.rounds_tied,
            decisions=self.decisions + match.decisions,
            cost=self.cost + match.cost,
            stake=self.stake + match.stake,
            luck=self.luck + match.luck,
            streak=streak,
            best_streak=max(self.best_streak, streak),
            faces=tuple(map(sum, zip(self.faces, match.faces, strict=True))),
            scores=tuple(map(sum, zip(self.scores, match.scores, strict=True))),
        )


class Outcome(NamedTuple):
    """What a finished match adds to the standings."""

    figures: dict[int, Figures]  # by user id
    lineup: tuple[int | None, ...]
    level: str | None  # the computer's, if it played, or `periods.ALL_HANDS`
    totals: dict[int, int] | None = None  # by user id, if the match was for the highest total


@dataclass(frozen=True, slots=True)
class Server:
    """An admin's settings."""

    guild_id: int
    channels: tuple[int, ...] = ()  # none means everywhere
    format: str | None = None
    turn_seconds: int | None = None
    hints: bool = False
    house_rule: bool = False
    language: str | None = None
    time_zone: str | None = None
    zone_day: int | None = None  # on which the zone was last changed
    zone_day_ends: int | None = None
    short_days: tuple[int, ...] = ()  # cut short by such a change, so a streak may miss them
    daily_channel: int | None = None
    daily_since: int | None = None  # the day on which that was chosen
    night_channel: int | None = None  # of the game night, if there is one
    night_weekday: int = 4  # from Monday, which is 0
    night_time: int = 20 * 60  # in minutes after the local midnight
    night_minutes: int = 60
    night_role: int | None = None  # to ping
    night_since: int | None = None  # when it was last set, or woke from a rest
    night_skipped: int | None = None  # the latest week that an admin has skipped
    champion_role: int | None = None

    def allows(self, channel_id: int) -> bool:
        return not self.channels or channel_id in self.channels


class ContestRow(NamedTuple):
    """A round for all hands."""

    id: int
    guild_id: int
    channel_id: int
    host_id: int | None
    turns: int
    minutes: int
    house_rule: bool
    language: str
    closes_at: int
    message_id: int | None = None
    roll_off: int = 0
    pinged: int = 0  # the latest roll-off whose players have been called
    ended_at: int | None = None
    closed_early: bool = False
    week: int | None = None  # if it is that week's game night
    starts_at: int | None = None  # when that was due
    day: int | None = None  # on which its card was sent

    @property
    def over(self) -> bool:
        return self.ended_at is not None


class EntryRow(NamedTuple):
    """One member's table in a contest, or in one of its roll-offs."""

    match_id: int
    hand: int  # the same for all of a member's entries: their id, while that is known
    player: Player
    roll_off: int
    live: bool
    score: int | None  # if it was finished and is not void


class TournamentRow(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    message_id: int | None
    organiser_id: int | None
    format: str
    length: int
    house_rule: bool
    language: str
    stage: str
    champion_id: int | None
    starts_at: int | None = None  # if it is planned
    called: bool = False  # its entrants have been pinged for that time
    call_due: bool = False  # that ping has been claimed
    put_off_from: int | None = None  # the start that was first planned


class BoutRow(NamedTuple):
    bout: int
    channel_id: int
    ending: str | None
    winner: int | None
    rolled: bool = True  # whether anyone has


class StoredTournament(NamedTuple):
    row: TournamentRow
    entrants: list[Player]
    bouts: list[BoutRow]


PostKey = tuple[str, int, int]


class PostRow(NamedTuple):
    """A message that the bot owes a channel, or has posted and may have to correct."""

    kind: str
    subject: int  # the id of what it is about
    number: int  # tells apart several of a kind about one subject
    guild_id: int
    channel_id: int
    nonce: str
    message_id: int | None = None
    tried_at: int | None = None  # the first try that may have landed unrecorded
    tried_until: int | None = None  # after which no such try was made, if that is known
    tried_as_reply: bool = False  # through an interaction, which takes no nonce
    due: int = 1  # counts the changes that Discord has yet to be told of
    deletions: int = 0  # by someone else

    @property
    def key(self) -> PostKey:
        return self.kind, self.subject, self.number

    @property
    def in_doubt(self) -> bool:
        """Whether it may be in its channel, though its id is unknown."""
        return self.tried_at is not None and not self.message_id


@dataclass(frozen=True)
class Shards:
    """The servers that one process plays in. With no count, it is all of them."""

    count: int | None = None
    ids: tuple[int, ...] | None = None

    def own(self, guild_id: int) -> bool:
        return not self.count or self.ids is None or shard_of(guild_id, self.count) in self.ids


def shard_of(guild_id: int, count: int) -> int:
    return (guild_id >> 22) % count
