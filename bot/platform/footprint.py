"""Two ways to fit a small host. `make bench PARTS=memory` measures the bot without each."""

import ctypes
import platform
import sys
from types import ModuleType

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h
LARGE_BYTES = 1 << 19  # above a socket's buffer, and below a picture or a solver's array


def keep_heap_small() -> None:
    """Have glibc give back large blocks at once, and not keep a heap for each thread."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, LARGE_BYTES)


def leave_out_orm() -> None:
    """Keep SQLAlchemy's asyncio package from loading the ORM, which the store does not use.

    It works only before that package is imported.
    """
    for name in ("sqlalchemy.ext.asyncio.session", "sqlalchemy.ext.asyncio.scoping"):
        sys.modules.setdefault(name, _Unused(name))


class _Unused(ModuleType):
    """Stands in for a module whose names are imported and never used."""

    def __getattr__(self, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)
