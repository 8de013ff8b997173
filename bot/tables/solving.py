"""Solves each set of rules when it is first used, away from the event loop."""

import asyncio

from bot.rules import Rules
from bot.solver.coach import solve


class Solving:
    """Await `ready` before anything that asks the solver, which would otherwise solve in place."""

    def __init__(self) -> None:
        self._solved: set[Rules] = set()
        self._one_at_a_time = asyncio.Lock()

    async def ready(self, rules: Rules) -> None:
        if rules not in self._solved:
            async with self._one_at_a_time:
                if rules not in self._solved:
                    await asyncio.to_thread(solve, rules)
                    self._solved.add(rules)
