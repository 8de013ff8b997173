"""How long each of the bot's lives lasts, and how much time passes before the next."""

import itertools
import random
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

DAY = 86_400
EPOCH = date(1970, 1, 1)
FIRST_START = DAY - 180  # in the day, so that a midnight soon passes
EVE = 6  # seconds before a midnight, so that it passes while the bot is up
LONG_LIFE = 18  # in which a player who dawdles is pinged
AHEAD_OF_A_DEADLINE = 10  # seconds, in which the bot starts
TO_AN_EVE, TO_A_DEADLINE = -1, -2

# The first three outlast a nonce. They also see a tournament that is planned four minutes ahead
# called, put off and started.
DOWNTIMES = (130, 360, 305, TO_A_DEADLINE, 0, DAY, 0, 130, 0, TO_AN_EVE)


class Life(NamedTuple):
    seconds: float
    downtime: int

    @property
    def ends_a_day(self) -> bool:
        return self.downtime in (DAY, TO_AN_EVE, TO_A_DEADLINE)

    def skipped(self, now: float, deadline: float | None) -> float:
        """The seconds that pass after it. On the way to an eve, a whole day does."""
        if self.downtime == TO_A_DEADLINE:
            return max(0, deadline - AHEAD_OF_A_DEADLINE - now) if deadline else DAY
        return 3 * DAY - now % DAY - EVE if self.downtime == TO_AN_EVE else self.downtime


def lives(kills: int, dice: random.Random) -> Iterator[Life]:
    """One for each kill. The last is followed by a midnight."""
    for number in range(kills):
        downtime = DOWNTIMES[number % len(DOWNTIMES)] if number < kills - 1 else TO_AN_EVE
        if DOWNTIMES[(number - 1) % len(DOWNTIMES)] == TO_A_DEADLINE:  # which must pass in it
            yield Life(AHEAD_OF_A_DEADLINE + 3, downtime)
        elif number < 5:  # these are all that a short soak has
            yield Life(5, downtime)
        elif number % 20 == 16:
            yield Life(LONG_LIFE, downtime)
        else:  # the bot takes two seconds to get ready, and should act before time moves on
            yield Life(dice.uniform(2.5, 4) if downtime else dice.uniform(0.2, 2.5), downtime)


def first_start(now: float) -> float:
    """The next eve of a month's last day, so that even a short soak sees a season end."""
    day = next(day for day in itertools.count(day_of(now) + 1) if date_of(day + 2).day == 1)
    return day * DAY + FIRST_START


def date_of(day: int) -> date:
    return EPOCH + timedelta(day)


def day_of(seconds: float) -> int:
    return int(seconds // DAY)
