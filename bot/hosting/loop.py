"""Chooses the event loop."""

import asyncio


def new_loop() -> asyncio.AbstractEventLoop:
    """Make uvloop's event loop where it is installed, and otherwise asyncio's."""
    try:
        import uvloop
    except ImportError:  # it is not made for every machine
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()
