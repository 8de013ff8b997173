"""python -m bench [PART ...]"""

import asyncio
import gc
import sys
import tempfile
from pathlib import Path

from bench import cpu, load, soak, solver, standings
from bench.report import missed

PARTS = {
    "solver": solver.measure,
    "cpu": cpu.measure,
    "load": load.measure,
    "leaks": load.measure_leaks,
    "standings": standings.measure,
    "soak": soak.measure,
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"No such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}", flush=True)
    gc.collect()
    gc.disable()  # the stand-in's own pauses would be charged to the bot
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(PARTS[name](Path(folder)))
sys.exit(f"\nMissed: {'; '.join(missed)}" if missed else 0)
