"""How long each thing is waited for."""

import math
import time
from dataclasses import dataclass
from enum import StrEnum, auto

TURN_SECONDS = (30, 45, 60, 90, 120, 180, 300)  # that an admin can choose from
HOST_SECONDS = 60  # with nobody joining or leaving, after which others may start for a host


class Wait(StrEnum):
    """Names one of a table's `TimeLimits`."""

    TURN = auto()
    COMPUTER = auto()
    CHALLENGE = auto()
    OPEN_TABLE = auto()
    IDLE = auto()
    DAY = auto()
    SLOW_OFFER = auto()


LONG_WAITS = (Wait.DAY, Wait.SLOW_OFFER)  # whose deadlines are stored


@dataclass(frozen=True)
class TimeLimits:
    """The length of each wait, in seconds."""

    turn: float = 60
    computer: float = 300  # for its table's first press
    challenge: float = 300
    open_table: float = 600
    sign_up: float = 2 * 3600
    idle: float = 24 * 3600  # for a table whose clock is paused
    day: float = 24 * 3600  # for a turn of a slow match, or against the computer
    slow_offer: float = 3 * 24 * 3600
    rest: float = 300  # with no press, after which a table that waits for days leaves memory

    def __getitem__(self, wait: Wait) -> float:
        seconds: float = getattr(self, wait)
        return seconds


def wait_for_host(changed_at: float, now: int) -> int | None:
    """When others may start in a host's place, in epoch seconds, or None if they may already.

    `changed_at` is when the seats last changed, by the monotonic clock.
    """
    left = changed_at + HOST_SECONDS - time.monotonic()
    return math.ceil(now / 1000 + left) if left > 0 else None
