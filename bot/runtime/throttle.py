"""A limit on how often each member may do something."""

from collections import Counter
from collections.abc import Callable

from bot.rules import Reason, Refusal


class Throttle:
    """Allows each member so many uses. All counts start afresh together, so none is kept.

    `now` dates a refusal. `ticks` measures the window, in milliseconds.
    """

    def __init__(
        self,
        uses: int,
        seconds: int,
        now: Callable[[], int],
        ticks: Callable[[], int],
    ) -> None:
        self.enabled = True
        self._uses, self._window = uses, seconds * 1000
        self._now, self._ticks = now, ticks
        self._used: Counter[int] = Counter()
        self._until = 0

    def spend(self, user_id: int) -> None:
        ticks = self._ticks()
        if ticks >= self._until:
            self._used, self._until = Counter(), ticks + self._window
        if self.enabled and self._used[user_id] >= self._uses:
            free_at = self._now() + self._until - ticks
            raise Refusal(Reason.SLOW_DOWN, when=-(-free_at // 1000))
        self._used[user_id] += 1

    def forgive(self, user_id: int | None) -> None:
        self._used.pop(user_id or 0, None)
