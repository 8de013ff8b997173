"""How long each of the bot's lives lasts, and how much time passes before the next."""

import random
from collections.abc import Iterator
from typing import NamedTuple

DAY = 86_400
FIRST_START = DAY - 180  # in the day, so that a midnight soon passes
EVE = 6  # seconds before a midnight, so that it passes while the bot is up
LONG_LIFE = 18  # in which a player who dawdles is pinged
TO_AN_EVE = -1

# The first three outlast a nonce. They also see a tournament that is planned four minutes ahead
# called, put off and started.
DOWNTIMES = (130, 360, 305, 0, DAY, 0, 130, 130, 0, TO_AN_EVE)


class Life(NamedTuple):
    seconds: float
    downtime: int

    @property
    def ends_a_day(self) -> bool:
        return self.downtime in (DAY, TO_AN_EVE)

    def skipped(self, now: float) -> float:
        """The seconds that pass after it. On the way to an eve, a whole day does."""
        return 3 * DAY - now % DAY - EVE if self.downtime == TO_AN_EVE else self.downtime


def lives(kills: int, dice: random.Random) -> Iterator[Life]:
    """One for each kill. The last is followed by a midnight."""
    for number in range(kills):
        downtime = DOWNTIMES[number % len(DOWNTIMES)] if number < kills - 1 else TO_AN_EVE
        if number < 5:  # these are all that a short soak has
            yield Life(5, downtime)
        elif number % 20 == 16:
            yield Life(LONG_LIFE, downtime)
        else:  # the bot takes two seconds to get ready, and should act before time moves on
            yield Life(dice.uniform(2.5, 4) if downtime else dice.uniform(0.2, 2.5), downtime)


def day_of(seconds: float) -> int:
    return int(seconds // DAY)
