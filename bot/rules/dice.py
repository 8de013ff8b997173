"""Dice that anyone can check once the seed is out. docs/fair-dice.md has the recipe."""

import hashlib
import hmac
import secrets
from collections.abc import Callable

from bot.rules.turn import Faces

# (seed, message id, counter, sides, how many) -> numbers from 1 to sides
Draw = Callable[[bytes, int, int, int, int], Faces]

LEAD_OFF = 0  # the counter of the draw for the lead; rolls count up from 1


def new_seed() -> bytes:
    return secrets.token_bytes(32)


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def lead_off(draw: Draw, seed: bytes, message_id: int, seats: int) -> int:
    return draw(seed, message_id, LEAD_OFF, seats, 1)[0] - 1


def fair_draw(seed: bytes, message_id: int, counter: int, sides: int, count: int) -> Faces:
    limit = 256 - 256 % sides  # the bytes from here up would favour the low faces
    drawn: list[int] = []
    block = 0
    while len(drawn) < count:
        digest = hmac.digest(seed, f"{message_id}:{counter}:{block}".encode(), "sha256")
        drawn += [byte % sides + 1 for byte in digest if byte < limit]
        block += 1
    return tuple(drawn[:count])
