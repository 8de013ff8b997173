"""What can happen in a match. Dice are inputs, so a log of these replays exactly."""

from dataclasses import dataclass

from bot.rules.turn import Faces


@dataclass(frozen=True, slots=True)
class Begin:
    """The seat drawn to lead off."""

    seat: int


@dataclass(frozen=True, slots=True)
class Roll:
    seat: int
    dice: Faces
    hold: int | None = None
    by_clock: bool = False


@dataclass(frozen=True, slots=True)
class Keep:
    seat: int
    by_clock: bool = False


@dataclass(frozen=True, slots=True)
class Forfeit:
    seat: int
    by_clock: bool = False


@dataclass(frozen=True, slots=True)
class Hint:
    """The player saw the coach's advice for the decision that follows."""

    seat: int


Event = Begin | Roll | Keep | Forfeit | Hint
