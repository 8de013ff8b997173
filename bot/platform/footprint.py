"""Helps the bot fit a small host. `make bench PARTS=memory` also measures it without this."""

import ctypes
import platform

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from glibc's malloc.h
LARGE_BYTES = 1 << 19  # above a socket's buffer, and below a picture or a solver's array


def keep_heap_small() -> None:
    """Have glibc give back large blocks at once, and not keep a heap for each thread."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        mallopt(M_MMAP_THRESHOLD, LARGE_BYTES)
