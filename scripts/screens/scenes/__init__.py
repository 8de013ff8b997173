"""Every public async function in a module of this package is a scene, and is given a tour."""

import inspect
import pkgutil
from collections.abc import Awaitable, Callable
from importlib import import_module

from scripts.screens.tour import Tour

Scene = Callable[[Tour], Awaitable[None]]


def all_scenes() -> dict[str, Scene]:
    """By `module.function`, in the order in which each module defines them."""
    return {
        f"{area.name}.{name}": scene
        for area in pkgutil.iter_modules(__path__)
        for name, scene in vars(import_module(f"{__name__}.{area.name}")).items()
        if inspect.iscoroutinefunction(scene)
        and scene.__module__ == f"{__name__}.{area.name}"
        and not name.startswith("_")
    }
