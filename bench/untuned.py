"""`shipbot run` without one of its shortcuts: python -m bench.untuned NAME"""

import sys
from types import SimpleNamespace

from bench.items import as_view
from bot.cli import main
from bot.platform import footprint, garbage, internals
from cogs.delivery.reply import editing
from cogs.tables.views import scorecard
from cogs.ui import names, words

AS_JSON = internals.JsonView
WITHOUT = {
    "JsonView": lambda parts, layout=True: (
        as_view(parts) if layout else AS_JSON(parts, layout=False)
    ),
    "update_unechoed": lambda press, view: press.response.edit_message(**editing(view, ())),
    "Collector": lambda: SimpleNamespace(take_over=lambda: None),
    "SMALL_BLOCKS": 0,
    "break_cycle": lambda interaction: None,
    "keep_heap_small": lambda: None,
}

CACHED = (names.looks, names.width, names._width, words.escape, scorecard._sum_line)


def drop_caches() -> None:
    """In every module that has imported one of them, so far or later."""
    for module in list(sys.modules.values()):
        for cached in CACHED:
            if vars(module).get(cached.__name__) is cached:
                setattr(module, cached.__name__, cached.__wrapped__)


if __name__ == "__main__":
    if (name := sys.argv[1]) == "caches":
        drop_caches()
    else:
        [module] = [each for each in (footprint, garbage, internals) if hasattr(each, name)]
        setattr(module, name, WITHOUT[name])
    main(["run"])
