"""Runs a module at a later time of day: python -m tests.support.later SECONDS -m MODULE [...]

The bot reads the time of day only from `discord.utils.utcnow`.
"""

import runpy
import sys
from datetime import UTC, datetime, timedelta

import discord

if __name__ == "__main__":
    _, seconds, flag, *sys.argv = sys.argv
    assert flag == "-m", "only a module can be run later"
    ahead = timedelta(seconds=float(seconds))
    discord.utils.utcnow = lambda: datetime.now(UTC) + ahead
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
