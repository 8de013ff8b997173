"""Everything a player can be refused, by name. `bot.refusals` has the words."""

from enum import Enum, auto


class Reason(Enum):
    # Moves
    MATCH_OVER = auto()
    NOT_YOUR_TURN = auto()
    ALREADY_OUT = auto()
    NO_CARGO = auto()
    CANNOT_HOLD = auto()
    WRONG_DICE = auto()
    OUTDATED = auto()
    HINTS_OFF = auto()
    # Rules
    LENGTH_OUT_OF_RANGE = auto()
    SINGLE_HAS_NO_LENGTH = auto()
    LENGTH_NEEDS_FORMAT = auto()
    # Tables
    SPECTATOR = auto()
    TABLE_CLOSED = auto()
    TABLE_FULL = auto()
    CROWDED = auto()
    ALREADY_SEATED = auto()
    ALREADY_STARTED = auto()
    NOT_HOST = auto()
    WAIT_FOR_HOST = auto()
    TOO_FEW_PLAYERS = auto()
    NOT_ALONE = auto()
    CHANNEL_BUSY = auto()
    PLAYING_COMPUTER = auto()
    # Challenges
    NOT_INVITED = auto()
    CHANNEL_TAKEN = auto()
    CHALLENGE_SELF = auto()
    CHALLENGE_BOT = auto()
    REFUSES_CHALLENGES = auto()
    OPPONENT_CANNOT_SEE = auto()
    COMPUTER_ONLY = auto()
    NO_REMATCH = auto()
    SLOW_WITH_RIVAL = auto()
    TOO_MANY_SLOW = auto()
    # Positions
    IMPOSSIBLE_CARGO = auto()
    IMPOSSIBLE_ROLLS = auto()
    IMPOSSIBLE_FACING = auto()
    IMPOSSIBLE_ROUND = auto()
    NEEDS_FORMAT = auto()
    NEEDS_HIGH_DIE = auto()
    NEEDS_ROUND = auto()
    IMPOSSIBLE_SCORE = auto()
    IMPOSSIBLE_WINS = auto()
    IMPOSSIBLE_HOLD = auto()
    # Servers
    SLOW_DOWN = auto()
    RESTARTING = auto()
    CUT_SHORT = auto()
    UNKNOWN_CONTROL = auto()
    WRONG_CHANNEL = auto()
    SERVER_ONLY = auto()
    BOT_NOT_ADDED = auto()
    NOT_IN_THREAD = auto()
    NO_THREADS_HERE = auto()
    NOT_ADMIN = auto()
    MISSING_PERMISSION = auto()
    UNKNOWN_MATCH = auto()
    NO_TABLE = auto()
    FINISHED_FIRST = auto()
    ALREADY_CLOSED = auto()
    ALREADY_VOID = auto()
    VOYAGE_VOID = auto()
    ALREADY_SHARED = auto()
    ALREADY_SAILED = auto()
    UNKNOWN_ZONE = auto()
    POST_NEEDS_BOT = auto()
    CANNOT_POST = auto()
    NOT_ALLOWED_THERE = auto()
    # All hands
    ROUND_CLOSED = auto()
    IN_ROLL_OFF = auto()
    ROUND_GONE = auto()
    ALREADY_ENTERED = auto()
    CANNOT_CLOSE = auto()
    # Tournaments
    TOURNAMENT_RUNNING = auto()
    TOURNAMENT_OVER = auto()
    TOURNAMENT_STARTED = auto()
    NOT_SIGNED_UP = auto()
    NOT_ORGANISER = auto()
    WAIT_FOR_ORGANISER = auto()
    STARTS_BY_ITSELF = auto()
    UNREADABLE_START = auto()
    START_OUT_OF_RANGE = auto()
    START_NEEDS_ZONE = auto()
    MOVE_TOO_SOON = auto()


class Refusal(Exception):
    """A player's mistake, as opposed to a fault. Nothing has changed."""

    def __init__(self, reason: Reason, **details: object) -> None:
        super().__init__(reason.name)
        self.reason = reason
        self.details = details
