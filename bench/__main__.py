"""Runs the benchmarks: python -m bench [PART ...]"""

import asyncio
import gc
import sys
import tempfile
from pathlib import Path

from bench import (
    all_hands,
    cpu,
    history,
    load,
    memory,
    servers,
    soak,
    solver,
    standings,
    tuning,
    waiting,
)
from bench.report import missed, report, yardsticks
from bench.yardstick import press_seconds

PARTS = {
    "solver": solver.measure,
    "memory": memory.measure,
    "cpu": cpu.measure,
    "load": load.measure,
    "leaks": load.measure_leaks,
    "allhands": all_hands.measure,
    "servers": servers.measure,
    "waiting": waiting.measure,
    "standings": standings.measure,
    "history": history.measure,
    "tuning": tuning.measure,
    "soak": soak.measure,
}
TIMED = ("solver", "load", "standings")

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"No such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    gc.collect()
    gc.disable()  # the stand-in's own pauses would be charged to the bot
    if name in TIMED:
        with tempfile.TemporaryDirectory() as folder:
            yardsticks.append(asyncio.run(press_seconds(Path(folder))))
        report("The yardstick: CPU per press of a do-nothing bot", yardsticks[-1] * 1000, "ms")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(PARTS[name](Path(folder)))
sys.exit(f"\nMissed: {'; '.join(missed)}" if missed else 0)
