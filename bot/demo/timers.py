"""Keeps the bot's timers on SimCord's clock alone, so that a machine's speed changes nothing.

SimCord also fires timers in real time. It sits out any that comes within its limit for a hang,
and then reports a hang if that timer's work ends past the limit. It has no hook for this.
"""

import asyncio
from typing import Any

BRIEF_SECONDS = 8  # such as the rest between two edits, and less than the pause before a retry
HANG_SECONDS = 120
NAP_SECONDS = 0.002  # SimCord's own 50 ms, after each timer with nothing to do, is 17 s in a week


def detach_from_real_time(env: Any) -> None:
    """Have `advance_time` fire timers, and an action's end skip ahead to the brief ones."""
    settle = env._settle_internal
    brief: list[Any] = []

    def note_timer(timer: Any, *_: object) -> None:
        if timer.when < env._virtual_time + BRIEF_SECONDS:
            brief.append(timer)

    def next_brief(before: float) -> float | None:
        brief[:] = [t for t in brief if t.when > env._virtual_time and not t.handle.cancelled()]
        return min((timer.when for timer in brief if timer.when < before), default=None)

    async def settle_and_skip(**options: Any) -> None:
        await settle(**options | {"timeout": HANG_SECONDS, "idle": NAP_SECONDS})
        until = env._virtual_time + BRIEF_SECONDS
        while not env._advancing and (moment := next_brief(until)) is not None:
            await env._advance_to(moment, asyncio.get_running_loop().time() + HANG_SECONDS)

    env.settle_timeout = HANG_SECONDS
    env._schedule_timer, env._settle_internal = note_timer, settle_and_skip
