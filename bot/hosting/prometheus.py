"""The bot's figures in the form that Prometheus reads."""

import time
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CONTENT_TYPE_LATEST, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)

from bot.client import ShipBot
from bot.metrics import REPLY_BUCKETS


class Exporter:
    content_type = CONTENT_TYPE_LATEST

    def __init__(self, bot: ShipBot) -> None:
        self._bot = bot
        self._process = ProcessCollector(registry=None)
        self._since = time.time()

    def page(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        services, since = self._bot.services, self._since
        counted = services.metrics
        yield from self._process.collect()
        yield CounterMetricFamily(
            "shipbot_presses", "Buttons and menus pressed", counted.presses, created=since
        )
        yield CounterMetricFamily(
            "shipbot_commands", "Commands used", counted.commands, created=since
        )
        errors = CounterMetricFamily("shipbot_errors", "Failures by kind", labels=["kind"])
        for kind, count in counted.errors.items():
            errors.add_metric([kind], count, since)
        yield errors
        bounds = (*map(str, REPLY_BUCKETS[:-1]), "+Inf")
        yield HistogramMetricFamily(
            "shipbot_reply_seconds",
            "From receiving an interaction to Discord taking the first reply",
            list(zip(bounds, accumulate(counted.replies), strict=True)),
            counted.reply_seconds,
        )
        yield GaugeMetricFamily("shipbot_open_tables", "Tables in memory", len(services.tables))
        yield GaugeMetricFamily(
            "shipbot_gateway_latency_seconds", "Mean heartbeat round trip", self._bot.latency
        )
