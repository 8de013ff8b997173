"""The figures behind /metrics. They are plain, so only a host that serves them loads Prometheus."""

import logging
from bisect import bisect_left
from dataclasses import dataclass, field

from data.errors import StoreError, reason

log = logging.getLogger(__name__)

REPLY_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 3.0, float("inf"))  # in seconds


@dataclass
class Metrics:
    presses: int = 0
    commands: int = 0
    errors: dict[str, int] = field(default_factory=lambda: {"discord": 0, "database": 0, "bug": 0})
    replies: list[int] = field(default_factory=lambda: [0] * len(REPLY_BUCKETS))
    reply_seconds: float = 0  # of them all

    def note_reply(self, seconds: float) -> None:
        self.replies[bisect_left(REPLY_BUCKETS, seconds)] += 1
        self.reply_seconds += seconds

    def note_failure(self, error: Exception) -> None:
        """Count and log a request that the database or Discord failed."""
        kind = "database" if isinstance(error, StoreError) else "discord"
        self.errors[kind] += 1
        log.warning("A %s request failed: %s", kind, reason(error))
