"""A killed process leaves strays that the next cannot know of."""

import asyncio
from collections.abc import Sequence

from bot.chores import Chores
from cogs.ui.live_message import STRAY_SECONDS, LiveMessage
from cogs.ui.pacer import INTERVAL, Pacer


def outlast_last_process(chores: Chores, pacer: Pacer, restored: Sequence[LiveMessage]) -> None:
    """Draw once more whatever gets drawn while they can land."""

    async def draw_again() -> None:
        for message in [each for each in restored if not each.behind]:
            await asyncio.sleep(INTERVAL)  # the pacer holds back no edit made with a token
            await pacer.room()
            if chores.closing:
                return
            chores.start(message.redraw())

    if restored:
        chores.start_after(STRAY_SECONDS, draw_again)
