"""The kinds of table. A record for each says how its tables are seated, timed and counted."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from bot.i18n import N_
from bot.rules import MAX_PLAYERS
from bot.tables.time_limits import Wait


class Kind(StrEnum):
    """The name of a mode, as it is stored and exported."""

    OPEN = "open"
    CHALLENGE = "challenge"
    REMATCH = "rematch"
    GROUP_REMATCH = "group_rematch"  # until it begins
    COMPUTER = "computer"
    BOUT = "tournament"
    VOYAGE = "daily"
    ENTRY = "allhands"


class Occupies(Enum):
    """What a live table keeps other tables from."""

    CHANNEL = auto()
    OWN_SPOT = auto()  # each member has one in each channel
    NOTHING = auto()


class OnTimeout(Enum):
    """What happens when the mover's time is up."""

    PLAY_TURN = auto()
    FORFEIT = auto()


class Hints(Enum):
    ALWAYS = auto()
    IF_ALLOWED = auto()  # by the server
    NEVER = auto()


@dataclass(frozen=True)
class Mode:
    """How one kind of table is seated, shown, timed and counted."""

    icon: str
    title: str
    seats: int = 2  # at most
    open_seats: bool = False  # anyone may join, and a host who leaves hands the table on
    host_starts: bool = False  # otherwise it begins once it is shown and all have accepted
    assigned: bool = False  # its seats cannot be left, and it is kept though it never began
    computer: bool = False  # has the second seat
    private: bool = False  # only its player sees the board
    occupies: Occupies = Occupies.CHANNEL
    lobby_wait: Wait = Wait.CHALLENGE
    turn_wait: Wait = Wait.TURN
    on_timeout: OnTimeout = OnTimeout.PLAY_TURN
    hints: Hints = Hints.IF_ALLOWED
    counts: bool = True  # as a win or a loss
    rematch: bool = True  # a finished board offers one
    offer: bool = False  # it occupies nothing until it has been accepted
    played_as: Kind | None = None  # the kind that it takes on when it begins
    own_clock: bool = True  # otherwise its day or its contest keeps the time

    @property
    def solo(self) -> bool:
        return self.seats == 1

    def allows_hints(self, server_allows: bool) -> bool:
        return self.hints is Hints.ALWAYS or (self.hints is Hints.IF_ALLOWED and server_allows)


MODES = {
    Kind.OPEN: Mode(
        "⚓",
        N_("Ship, Captain, Crew"),
        seats=MAX_PLAYERS,
        open_seats=True,
        host_starts=True,
        lobby_wait=Wait.OPEN_TABLE,
    ),
    Kind.CHALLENGE: Mode("⚔️", N_("Challenge"), offer=True),
    Kind.REMATCH: Mode("⚔️", N_("Rematch"), seats=MAX_PLAYERS, offer=True),
    Kind.GROUP_REMATCH: Mode(
        "⚔️",
        N_("Rematch"),
        seats=MAX_PLAYERS,
        open_seats=True,
        host_starts=True,
        played_as=Kind.REMATCH,
    ),
    Kind.COMPUTER: Mode(
        "⚓",
        N_("Ship, Captain, Crew"),
        host_starts=True,
        computer=True,
        occupies=Occupies.OWN_SPOT,
        lobby_wait=Wait.COMPUTER,
        turn_wait=Wait.DAY,
        on_timeout=OnTimeout.FORFEIT,
        hints=Hints.ALWAYS,
    ),
    Kind.BOUT: Mode("🏆", N_("Tournament match"), assigned=True, rematch=False),
    Kind.VOYAGE: Mode(
        "🧭",
        N_("Daily voyage"),
        seats=1,
        assigned=True,
        private=True,
        occupies=Occupies.NOTHING,
        own_clock=False,
        hints=Hints.NEVER,
        counts=False,
        rematch=False,
    ),
}
MODES[Kind.ENTRY] = replace(MODES[Kind.VOYAGE], icon="⚓", title=N_("All hands"))
# What becomes of the kinds that can be played a day a turn.
SLOW_MODES = {
    kind: replace(
        MODES[kind],
        seats=2,
        host_starts=False,
        occupies=Occupies.NOTHING,
        lobby_wait=Wait.SLOW_OFFER,
        turn_wait=Wait.DAY,
    )
    for kind in (Kind.OPEN, Kind.CHALLENGE, Kind.REMATCH)
}
