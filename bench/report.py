"""Prints each measure, and remembers the targets that were missed."""

from collections.abc import Sequence

missed: list[str] = []
yardsticks: list[float] = []  # the do-nothing bot's seconds per press, as last measured

UNITS = {"s": 1, "ms": 1e3, "µs": 1e6}


def report(measure: str, value: float, unit: str, most: float | None = None) -> None:
    verdict = ""
    if most is not None:
        verdict = f"at most {most:g}: {'met' if value <= most else 'MISSED'}"
        if value > most:
            missed.append(measure)
    print(
        f"{measure:<62}{value:>9.{0 if value == int(value) else 2}f} {unit:<6}{verdict}", flush=True
    )


def report_time(measure: str, seconds: float, unit: str, most: float) -> None:
    """Judge a time by how many of the yardstick's presses it lasts, as machines differ."""
    report(measure, seconds * UNITS[unit], unit)
    report(
        f"  {measure.strip()[:36]}, against the yardstick", seconds / yardsticks[-1], "times", most
    )


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]
