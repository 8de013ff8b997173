"""`shipbot run` without one of its shortcuts: python -m bench.untuned NAME"""

import sys
from types import SimpleNamespace

from bench.items import as_view
from bot.cli import main
from bot.platform import footprint, garbage, internals
from cogs.delivery.reply import editing

AS_JSON = internals.JsonView
WITHOUT = {
    "JsonView": lambda parts, layout=True: (
        as_view(parts) if layout else AS_JSON(parts, layout=False)
    ),
    "use_fast_json": lambda: None,
    "update_unechoed": lambda press, view: press.response.edit_message(**editing(view, ())),
    "Collector": lambda: SimpleNamespace(take_over=lambda: None),
    "SMALL_BLOCKS": 0,
    "break_cycle": lambda interaction: None,
    "keep_heap_small": lambda: None,
}

if __name__ == "__main__":
    name = sys.argv[1]
    [module] = [each for each in (footprint, garbage, internals) if hasattr(each, name)]
    setattr(module, name, WITHOUT[name])
    main(["run"])
