"""Discord's rate limits: a bucket for each route, and the global limit on the bot's token."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from aiohttp import web

from tests.support.wire import Handler, answer, uses_bot_token


class Rate(NamedTuple):
    requests: int
    seconds: float


GLOBAL, USUAL = Rate(50, 1), Rate(20, 1)
# Discord publishes no rates for its routes, so these are ours. Each channel and token has its own.
RATES = {
    "POST messages": Rate(5, 5),
    "PATCH messages": Rate(5, 5),
    "DELETE messages": Rate(5, 1),
    "POST threads": Rate(10, 10),
    "POST webhooks": Rate(5, 2),
    "PATCH webhooks": Rate(5, 2),
}


@dataclass(slots=True)
class Bucket:
    left: int = 0
    resets_at: float = 0

    @property
    def seconds(self) -> float:
        return max(0.001, round(self.resets_at - time.monotonic(), 3))

    def take(self, rate: Rate) -> bool:
        if (now := time.monotonic()) >= self.resets_at:
            self.left, self.resets_at = rate.requests, now + rate.seconds
        if not self.left:
            return False
        self.left -= 1
        return True


class RateLimits:
    """For a slow bucket, change its entry in `rates`."""

    def __init__(self) -> None:
        self.rates = dict(RATES)
        self.refused: Counter[str] = Counter()  # the 429s, by route or as "global"
        self._buckets: dict[tuple[str, str], Bucket] = {}
        self._global = Bucket()
        self._block: float | None = None

    def block(self, retry_after: float) -> None:
        """Give the bot's next request a global 429, and all others until that has run out."""
        self._block = retry_after

    @web.middleware
    async def enforce(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if uses_bot_token(request) and not self._take_global():
            self.refused["global"] += 1
            return _too_many(self._global, "global")
        if request.path == "/gateway" or request.path.endswith("/callback"):
            return await handler(request)
        named = request.match_info
        name = "webhooks" if "token" in named else named.get("part", "other")
        route = f"{request.method} {name}"
        owner = named.get("channel") or named.get("token") or request.path
        rate = self.rates.get(route, USUAL)
        bucket = self._buckets.setdefault((route, owner), Bucket())
        if bucket.take(rate):
            response = await handler(request)
        else:
            self.refused[route] += 1
            response = _too_many(bucket, "user")
        response.headers.update(
            {
                "X-RateLimit-Bucket": f"{request.method}-{name}",
                "X-RateLimit-Limit": str(rate.requests),
                "X-RateLimit-Remaining": str(bucket.left),
                "X-RateLimit-Reset": f"{time.time() + bucket.seconds:.3f}",
                "X-RateLimit-Reset-After": str(bucket.seconds),
            }
        )
        return response

    def _take_global(self) -> bool:
        if self._block is not None:
            self._global, self._block = Bucket(0, time.monotonic() + self._block), None
        return self._global.take(GLOBAL)


def _too_many(bucket: Bucket, scope: str) -> web.Response:
    body = {"message": "rate limited", "retry_after": bucket.seconds, "global": scope == "global"}
    response = answer(body, 429)
    response.headers["Retry-After"] = str(math.ceil(bucket.seconds))
    response.headers["X-RateLimit-Scope"] = scope
    if body["global"]:
        response.headers["X-RateLimit-Global"] = "true"
    return response


def too_many_edits() -> web.Response:
    """Discord's limit on edits of messages that are over an hour old."""
    body = {"code": 30046, "message": "too many edits", "retry_after": 3, "global": False}
    return answer(body, 429)
