"""How long each thing is waited for."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Wait(StrEnum):
    """Names one of a table's `Timeouts`."""

    TURN = auto()
    COMPUTER = auto()
    CHALLENGE = auto()
    OPEN_TABLE = auto()
    IDLE = auto()


@dataclass(frozen=True)
class Timeouts:
    """The length of each wait, in seconds."""

    turn: float = 60
    computer: float = 300
    challenge: float = 300
    open_table: float = 600
    sign_up: float = 2 * 3600
    idle: float = 24 * 3600  # for a voyage, and for a table whose clock is paused

    def __getitem__(self, wait: Wait) -> float:
        seconds: float = getattr(self, wait)
        return seconds
