"""The counters behind /metrics."""

import logging

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from data.errors import StoreError, reason

log = logging.getLogger(__name__)

REPLY_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.presses = Counter("shipbot_presses", "Buttons and menus pressed", registry=registry)
        self.commands = Counter("shipbot_commands", "Commands used", registry=registry)
        self.errors = Counter("shipbot_errors", "Failures by kind", ["kind"], registry=registry)
        self.reply_seconds = Histogram(
            "shipbot_reply_seconds",
            "From receiving an interaction to Discord taking the first reply",
            buckets=REPLY_BUCKETS,
            registry=registry,
        )
        self.open_tables = Gauge("shipbot_open_tables", "Tables in memory", registry=registry)
        self.gateway_latency = Gauge(
            "shipbot_gateway_latency_seconds", "Mean heartbeat round trip", registry=registry
        )
        for kind in ("discord", "database", "bug"):
            self.errors.labels(kind)

    def note_failure(self, error: Exception) -> None:
        """Count and log a request that the database or Discord failed."""
        kind = "database" if isinstance(error, StoreError) else "discord"
        self.errors.labels(kind).inc()
        log.warning("A %s request failed: %s", kind, reason(error))
