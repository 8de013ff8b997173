"""Redraws the messages that the last process left, without flooding Discord."""

import asyncio
from collections.abc import Sequence

from cogs.delivery.context import DeliveryContext
from cogs.delivery.live_message import LATE_EDIT_SECONDS, LiveMessage
from cogs.delivery.pacer import INTERVAL


async def redraw_restored(context: DeliveryContext, messages: Sequence[LiveMessage]) -> None:
    """Draw each message that no press has drawn, in order and at the pacer's rate."""
    tasks = context.services.tasks
    if messages:
        tasks.start_after(LATE_EDIT_SECONDS, lambda: _cover_late_edits(context, messages))
    for message in messages:
        if tasks.closing:
            return
        if message.outdated:
            tasks.start(message.catch_up())
            await context.pacer.room()


async def _cover_late_edits(context: DeliveryContext, messages: Sequence[LiveMessage]) -> None:
    """Draw again whatever was drawn while an edit from the last process could land on it."""
    tasks = context.services.tasks
    for message in [each for each in messages if not each.outdated]:
        await asyncio.sleep(INTERVAL)  # the pacer holds back no edit made with a token
        await context.pacer.room()
        if tasks.closing:
            return
        tasks.start(message.redraw())
