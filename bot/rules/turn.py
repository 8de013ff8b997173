"""One player's turn: five dice, at most three rolls."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bot.rules.refusals import Reason, Refusal

Faces = tuple[int, ...]

FACES = (1, 2, 3, 4, 5, 6)
SLOTS = (6, 5, 4)  # ship, captain, crew
DICE = 5
ROLLS = 3
CARGOES = range(2, 13)


class Choice(NamedTuple):
    """What to do with a cargo. `hold` is the face left lying under the house rule."""

    reroll: bool
    hold: int | None = None


KEEP = Choice(reroll=False)
REROLL = Choice(reroll=True)


class Lay(NamedTuple):
    """Five dice on the table: how many are set aside, and the rest."""

    faces: Faces
    held: int
    free: Faces
    cargo: int | None


@lru_cache(maxsize=1024)  # all 7,776 would take 2 MB
def lay(faces: Faces) -> Lay:
    free = list(faces)
    for slot in SLOTS:
        if slot not in free:
            break
        free.remove(slot)
    held = len(faces) - len(free)
    return Lay(faces, held, tuple(free), sum(free) if held == len(SLOTS) else None)


@dataclass(frozen=True, slots=True)
class Turn:
    """Each roll lists the dice that stayed on the table, then those thrown."""

    rolls: tuple[Faces, ...] = ()
    kept: bool = False
    holds: tuple[tuple[int, int], ...] = ()  # a roll's index, and the cargo die that stayed for it
    cargo: int | None = field(init=False, compare=False)
    score: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        cargo = lay(self.rolls[-1]).cargo if self.rolls else None
        object.__setattr__(self, "cargo", cargo)
        object.__setattr__(self, "score", cargo or 0)

    @property
    def held(self) -> int:
        return lay(self.rolls[-1]).held if self.rolls else 0

    @property
    def free(self) -> Faces:
        return lay(self.rolls[-1]).free if self.rolls else ()

    @property
    def rolls_left(self) -> int:
        return ROLLS - len(self.rolls)

    @property
    def over(self) -> bool:
        return self.kept or not self.rolls_left

    def choices(self, house_rule: bool) -> tuple[Choice, ...]:
        if self.cargo is None or self.over:
            return ()
        holds = sorted(set(self.free), reverse=True) if house_rule else ()
        return (KEEP, REROLL, *(Choice(True, face) for face in holds))

    def dice_to_throw(self, hold: int | None = None) -> int:
        return DICE - self.held - (hold is not None)

    def roll(self, dice: Faces, hold: int | None = None) -> "Turn":
        if hold is not None and (self.cargo is None or hold not in self.free):
            raise Refusal(Reason.CANNOT_HOLD)
        if self.over or len(dice) != self.dice_to_throw(hold) or not set(dice) <= set(FACES):
            raise Refusal(Reason.WRONG_DICE)
        lying = SLOTS[: self.held] + (() if hold is None else (hold,))
        # Going through the cache lets all open tables share one tuple per roll.
        holds = self.holds if hold is None else (*self.holds, (len(self.rolls), hold))
        return Turn((*self.rolls, lay(lying + dice).faces), holds=holds)

    def keep(self) -> "Turn":
        if self.cargo is None:
            raise Refusal(Reason.NO_CARGO)
        return Turn(self.rolls, kept=True, holds=self.holds)
