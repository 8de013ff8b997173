"""Reads the loopback server's requests and writes its answers."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

API = "/api/v10/"

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Refused(Exception):
    """Ends a request with an HTTP status and one of Discord's error codes."""


def uses_bot_token(request: web.Request) -> bool:
    return request.path != "/gateway" and "token" not in request.match_info


async def body_of(request: web.Request) -> Any:
    content = await request.read()
    if request.content_type.startswith("multipart"):  # the JSON is its first part
        content = content.partition(b"\r\n\r\n")[2].partition(b"\r\n--")[0]
    return json.loads(content)


def answer(body: object, status: int = 200) -> web.Response:
    # discord.py parses only this exact content type, and retries a 429 only with a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status: int, code: int) -> web.Response:
    return answer({"code": code, "message": "refused", "retry_after": 0.05}, status)


@web.middleware
async def answer_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Refused as refused:
        return refusal(*refused.args)
