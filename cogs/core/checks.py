"""Checks on where an interaction took place, which several features make."""

from bot.rules import Reason, Refusal
from cogs.delivery.reply import Reply


def check_server(reply: Reply) -> None:
    """Refuse outside the servers that have added the bot."""
    if reply.guest:
        raise Refusal(Reason.SERVER_ONLY)


def check_channel(reply: Reply) -> None:
    """Refuse outside the channels that the admins allow. Call it before any public post."""
    allowed = reply.server.channels
    parent = getattr(reply.interaction.channel, "parent_id", None)
    if allowed and reply.channel_id not in allowed and parent not in allowed:
        reply.interaction.client.dispatch("channel_refused", reply.guild_id)  # they may be gone
        raise Refusal(Reason.WRONG_CHANNEL, channels=" ".join(f"<#{id}>" for id in allowed))
