"""python -m bench.soak [KILLS [SEED]]"""

import asyncio
import sys
import tempfile
from pathlib import Path

from bench.report import missed
from bench.soak import measure

with tempfile.TemporaryDirectory() as scratch:
    asyncio.run(measure(Path(scratch), *map(int, sys.argv[1:])))
sys.exit(bool(missed))
