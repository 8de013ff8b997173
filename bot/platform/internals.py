"""Every private part of a library that the bot uses.

pyproject.toml holds discord.py to one minor version for this. `make bench PARTS=tuning`
measures the bot without each shortcut.
"""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket, KeepAliveHandler
from discord.http import Ratelimit, Route, json_or_text
from discord.webhook.async_ import AsyncDeferredLock, async_context

from bot.platform.failures import BLOCKING, Blocked

ENTRY_POINT = 4  # the type of the command that launches an app's Activity
LAYOUT = discord.MessageFlags(components_v2=True).value
BARE: dict[str, Any] = {"content": None, "attachments": [], "allowed_mentions": {"parse": []}}

_detached: set[asyncio.Task[Any]] = set()  # the event loop holds its tasks only weakly


# What discord.py offers no setting for.


def api_url() -> str:
    return Route.BASE


def use_api(url: str) -> None:
    """Send every request of this process to a proxy or a stand-in for Discord."""
    Route.BASE = url.rstrip("/")


def use_gateway(url: str) -> None:
    """Connect every shard of this process to this gateway."""
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)


async def gateway_advice(client: discord.Client) -> tuple[int, str, Any]:
    """Ask Discord for the number of shards, the gateway's address, and the logins left today."""
    return await client.http.get_bot_gateway()


async def entry_points(client: discord.Client) -> list[Any]:
    """The app's Entry Point commands as Discord's JSON. The library's model drops the handler."""
    route = Route("GET", "/applications/{id}/commands", id=client.application_id)
    listed = await client.http.request(route, params={"with_localizations": "true"})
    return [each for each in listed if each.get("type") == ENTRY_POINT]


async def overwrite_commands(
    client: discord.Client, guild: discord.Object | None, commands: list[Any]
) -> list[discord.app_commands.AppCommand]:
    """As `CommandTree.sync`, which can send only what the library has a class for."""
    http, id = client.http, client.application_id or 0
    listed = await (
        http.bulk_upsert_guild_commands(id, guild.id, commands)
        if guild
        else http.bulk_upsert_global_commands(id, commands)
    )
    return [discord.app_commands.AppCommand(data=each, state=client._connection) for each in listed]


def has_user_install(interaction: discord.Interaction[Any]) -> bool:
    """Whether anyone's own install allows this. The library only asks about the presser's."""
    return discord.app_commands.AppInstallationType.USER in interaction._integration_owners


def uncache_thread(thread: discord.Thread) -> None:
    """The library keeps a private thread in its cache after the bot is removed from it."""
    thread.guild._remove_thread(thread)


def silence_voice_warnings() -> None:
    """The library warns at each start that voice will not work, and the bot has no voice."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def follow_ups(interaction: discord.Interaction[Any]) -> discord.Webhook:
    """The interaction's webhook, which after a 5xx does not quietly post a second time."""
    webhook = interaction.followup
    if not isinstance(webhook.session, _Unrepeated):
        webhook.session = _Unrepeated(webhook.session)  # type: ignore[assignment]
    return webhook


class _Unrepeated:
    """Stands in for an aiohttp session, and raises for a 5xx before the library sees it."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    def request(self, *arguments: Any, **options: Any) -> Any:
        return self._session.request(*arguments, **options, raise_for_status=_raise_for_5xx)


async def _raise_for_5xx(response: aiohttp.ClientResponse) -> None:
    if response.status >= 500:
        response.release()
        raise aiohttp.ClientError(f"{response.status} {response.reason}")  # the URL is a secret


def keep_web_pages_out() -> None:
    """The library takes a web page for Discord's answer, and quotes it whole in its errors."""
    discord.http.json_or_text = _answer_in
    discord.webhook.async_.json_or_text = _answer_in  # type: ignore[attr-defined]


async def _answer_in(response: aiohttp.ClientResponse) -> dict[str, Any] | str:
    try:
        answer = await json_or_text(response)
    except UnicodeDecodeError:
        answer = ""
    status, is_page = response.status, isinstance(answer, str)
    # The edge can answer in JSON too, but only Discord's own limits come with a Via.
    if (is_page and status in BLOCKING) or (status == 429 and "Via" not in response.headers):
        raise Blocked(response)
    if is_page and status == 200 and response.content_type == "text/html":
        raise aiohttp.ClientError("a web page came in place of Discord's answer")
    return "" if is_page else answer


# What finds out whether a gateway connection is alive.


def dispatch_heartbeat_acks() -> None:
    """Have each answer to a heartbeat dispatched as `on_heartbeat_ack(shard_id)`."""
    discord.gateway.KeepAliveHandler = _KeepAlive  # type: ignore[misc]


class _KeepAlive(KeepAliveHandler):
    def ack(self) -> None:
        super().ack()
        self.ws._dispatch("heartbeat_ack", self.shard_id)


def has_heartbeats(client: discord.AutoShardedClient, shard_id: int) -> bool:
    """Whether a shard is on a real connection, which SimCord's are not."""
    return isinstance(client._get_websocket(shard_id=shard_id), DiscordWebSocket)


async def send_heartbeat(client: discord.AutoShardedClient, shard_id: int) -> None:
    """Send one ahead of its time. On a connection that is closing, nothing is sent."""
    socket = client._get_websocket(shard_id=shard_id)
    if socket._keep_alive:
        with suppress(OSError, aiohttp.ClientError, discord.ConnectionClosed):
            await socket.send_heartbeat(socket._keep_alive.beat())


# What makes it safe to put a time limit on a request.


def shield_requests(client: discord.Client) -> None:
    """Let a caller give up on a request with the bot's token, without cancelling the library.

    Cancelled while it sleeps out a global 429, the library never sends another request.
    """
    send = client.http.request

    async def request(route: Route, **options: Any) -> Any:
        attempts = _Attempts()
        sending = _detach(send(route, middlewares=(attempts,), **options))
        try:
            await asyncio.wait([sending])
        finally:
            attempts.stop()
        return sending.result()

    client.http.request = request  # type: ignore[method-assign]


class _Attempts:
    """The aiohttp middleware of one request, so that one which was given up is not sent later."""

    def __init__(self) -> None:
        self._stopped = False
        self._in_flight: asyncio.Timeout | None = None

    async def __call__(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        if self._stopped:
            raise TimeoutError
        try:
            async with asyncio.timeout(None) as self._in_flight:
                response = await send(request)
                await response.read()
                return response
        finally:
            self._in_flight = None

    def stop(self) -> None:
        """Hang up on the attempt in flight, and fail any that follow."""
        self._stopped = True
        if self._in_flight:
            self._in_flight.reschedule(0)


def return_before_buckets_refill() -> None:
    """Have the next request wait for an emptied rate limit, and not the success that emptied it."""
    discord.http.Ratelimit = _Bucket  # type: ignore[misc]
    discord.webhook.async_.AsyncDeferredLock = _TokenBucket  # type: ignore[misc]


class _Bucket(Ratelimit):
    __slots__ = ()

    async def __aexit__(self, *error: Any) -> None:
        _detach(super().__aexit__(*error))


class _TokenBucket(AsyncDeferredLock):
    async def __aexit__(self, *error: Any) -> None:
        if self.delta:
            asyncio.get_running_loop().call_later(self.delta, self.lock.release)
        else:
            self.lock.release()


def _detach(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """Run work to its end, whether or not anyone waits for it or reads its error."""
    task = asyncio.create_task(work)
    _detached.add(task)
    task.add_done_callback(_detached.discard)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return task


# Shortcuts for speed.


class JsonView(discord.ui.LayoutView):
    """A message given as Discord's own JSON, which spares building `discord.ui` items."""

    def __init__(self, components: list[dict[str, Any]], *, layout: bool = True) -> None:
        super().__init__(timeout=None)
        self._layout = layout  # otherwise they are rows of buttons under plain text
        self._components = components
        self.stop()  # presses are routed by their id, and the library never stores a stopped view

    def has_components_v2(self) -> bool:
        return self._layout

    def to_components(self) -> list[dict[str, Any]]:
        return self._components


async def update_unechoed(interaction: discord.Interaction[Any], view: Any) -> None:
    """Answer a press with a card that has no files, and do not ask to be sent the message back."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    card = {"flags": LAYOUT, "components": view.to_components(), **BARE}
    http = interaction.client.http
    await async_context.get().request(
        Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token),
        interaction._session,
        payload={"type": discord.InteractionResponseType.message_update.value, "data": card},
        proxy=http.proxy,
        proxy_auth=http.proxy_auth,
    )


def break_cycle(interaction: discord.Interaction[Any]) -> None:
    """Let an answered interaction be freed as soon as it is dropped, and not an hour later."""
    with suppress(AttributeError):
        del interaction._cs_response  # type: ignore[attr-defined]
