"""Speed that discord.py's public interface does not offer.

pyproject.toml holds the library to one minor version for this, and tests/process has the checks.
"""

import time
from contextlib import suppress
from typing import Any

import discord
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context, interaction_message_response_params

SWEEP_SECONDS = 60


async def update_message(interaction: discord.Interaction[Any], **content: Any) -> None:
    """`response.edit_message`, which has Discord send the message back and then parses it."""
    update = discord.InteractionResponseType.message_update
    params = interaction_message_response_params(type=update.value, **content)
    route = Route(
        "POST",
        "/interactions/{webhook_id}/{webhook_token}/callback",
        webhook_id=interaction.id,
        webhook_token=interaction.token,
    )
    await async_context.get().request(
        route,
        interaction._session,
        payload=params.payload,
        multipart=params.multipart,
        files=params.files,
    )


def skip_pressed_components(client: discord.Client) -> None:
    """A press brings its whole message, of which we read only the id and flags."""
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def parse_less(data: dict[str, Any]) -> None:
        message = data.get("message")
        parse(data | {"message": message | {"components": []}} if message else data)

    parsers["INTERACTION_CREATE"] = parse_less


def lighten(interaction: discord.Interaction[Any]) -> None:
    """For one that has been answered, and is kept for its token."""
    interaction.message = None  # most of its weight
    with suppress(AttributeError):  # a cycle that only a full collection would free
        del interaction._cs_response  # type: ignore[attr-defined]


def sweep_buckets_rarely(http: HTTPClient) -> None:
    """The library walks every channel's rate limit each time that it meets a new channel."""
    sweep, due = http._try_clear_expired_ratelimits, 0.0

    def sweep_if_due() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + SWEEP_SECONDS
            sweep()

    http._try_clear_expired_ratelimits = sweep_if_due  # type: ignore[method-assign]
