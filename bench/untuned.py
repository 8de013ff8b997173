"""`shipbot run` without one of its shortcuts: python -m bench.untuned NAME"""

import sys

from bench.items import as_view
from bot.cli import main
from bot.platform import footprint, internals

WITHOUT = {
    "JsonView": as_view,
    "collect_fully_once_an_hour": lambda: None,
    "break_cycle": lambda interaction: None,
    "keep_heap_small": lambda: None,
}

if __name__ == "__main__":
    name = sys.argv[1]
    setattr(internals if hasattr(internals, name) else footprint, name, WITHOUT[name])
    main(["run"])
