"""Keeps the names that earlier releases of `bot` and `data` had working.

It lies in the lowest package, so that importing either of the two installs it.
"""

import functools
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

MODULES = {
    "bot.chores": "bot.tasks",
    "bot.connection": "bot.hosting.connection",
    "bot.dice_emoji": "bot.platform.emoji",
    "bot.doctor": "bot.hosting.doctor",
    "bot.failures": "bot.platform.failures",
    "bot.health": "bot.hosting.health",
    "bot.logs": "bot.hosting.logs",
    "bot.registration": "bot.platform.registration",
    "bot.runner": "bot.hosting.runner",
}
NAMES = {
    "bot.chores:Chores": "bot.tasks:BackgroundTasks",
    "bot.client:USUAL_PATIENCE": "bot.client:DEFAULT_TIMEOUTS",
    "bot.doctor:Visitor": "bot.hosting.doctor:ReadOnlyBot",
    "bot.failures:promptly": "bot.platform.failures:with_timeout",
    "bot.play.clock:Patience": "bot.play.timeouts:Timeouts",
    "bot.play.referee:missed_latest_move": "bot.play.absence:missed_latest_move",
    "bot.play.tables:SERIAL_BITS": "bot.play.stamps:SERIAL_BITS",
    "bot.play.tables:made_at": "bot.play.stamps:made_at",
    "bot.runner:new_loop": "bot.hosting.loop:new_loop",
    "data.leaderboards:Board": "data.leaderboards:Ranking",
    "data.leaderboards:RANKINGS": "data.leaderboards:SORTING",
    "data.postgres:CHORES": "data.postgres:ALONE",
    "data.postgres:FOREIGN_OPTIONS": "data.connector:FOREIGN_OPTIONS",
}
# A class's methods, attributes and keyword arguments.
MEMBERS = {
    "bot.client:ShipBot": {
        "patience": "timeouts",
        "hears_all": "all_connected",
        "chores": "services.tasks",
        **{name: f"services.{name}" for name in ("store", "metrics", "referee", "tables", "dice")},
        **{name: f"services.{name}" for name in ("command_limit", "challenge_limit")},
    },
    "bot.play.clock:Clock": {
        "patience": "timeouts",
        "wind": "restart",
        "stop": "pause",
        "remove": "cancel",
    },
    "bot.play.session:Session": {"doubtful": "unconfirmed", "wound_at": "started_at"},
    "bot.play.tables:Tables": {"patience": "timeouts"},
}


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _Loader(None))
        spec = PathFinder.find_spec(name, path) if name in _AFFECTED else None
        if spec:
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader(Loader):
    """Loads a module, or copies the one that it became, and then adds its old names."""

    def __init__(self, source: Loader | None) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)  # `get_source` and the like, for tracebacks

    def exec_module(self, module: ModuleType) -> None:
        if self._source:
            self._source.exec_module(module)
        else:
            new = vars(importlib.import_module(MODULES[module.__name__]))
            vars(module).update({k: v for k, v in new.items() if not k.startswith("__")})
        for old, moved in _within(module, NAMES).items():
            setattr(module, old, pkgutil.resolve_name(moved))
        for name, members in _within(module, MEMBERS).items():
            for old, renamed in members.items():
                _alias_member(getattr(module, name), old, renamed)


def _within(module: ModuleType, table: dict[str, Any]) -> dict[str, Any]:
    prefix = f"{module.__name__}:"
    return {key.removeprefix(prefix): new for key, new in table.items() if key.startswith(prefix)}


def _alias_member(cls: Any, old: str, new: str) -> None:
    *path, name = new.split(".")

    def owner(instance: object) -> object:
        return functools.reduce(getattr, path, instance)

    forward = property(
        lambda self: getattr(owner(self), name), lambda self, to: setattr(owner(self), name, to)
    )
    setattr(cls, old, getattr(cls, new, forward))
    if new in inspect.signature(cls.__init__).parameters:
        cls.__init__ = _alias_keyword(cls.__init__, old, new)


def _alias_keyword(function: Any, old: str, new: str) -> Any:
    @functools.wraps(function)
    def call(*args: object, **kwargs: object) -> Any:
        return function(*args, **{new if key == old else key: kwargs[key] for key in kwargs})

    # Tools that check a call against the signature must find the released name in its place.
    signature = inspect.signature(function)
    now = signature.parameters[new]
    listed = [now.replace(name=old) if p is now else p for p in signature.parameters.values()]
    vars(call)["__signature__"] = signature.replace(
        parameters=[*listed, now.replace(kind=now.KEYWORD_ONLY, default=None)]
    )
    return call


_AFFECTED = {key.partition(":")[0] for key in (*NAMES, *MEMBERS)}
sys.meta_path.insert(0, _Finder())
