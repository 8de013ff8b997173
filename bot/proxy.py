"""Reads the address of a forward proxy, and keeps its credentials apart from it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

# The credentials end at the last @, so that a password needs no escapes.
URL = re.compile(
    r"(?P<scheme>https?://)(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[\da-f:]+\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Proxy:
    """`address` is safe to print."""

    address: str
    user: str = field(repr=False)
    password: str = field(repr=False)


def read_proxy(url: str) -> Proxy:
    found = URL.fullmatch(url)
    if not found or int(found["port"] or 0) >= 2**16:
        raise ValueError(
            "write an HTTP proxy as http://host:port or http://user:password@host:port"
        )
    user, password = unquote(found["user"] or ""), unquote(found["password"] or "")
    if ":" in user:
        raise ValueError("a proxy's user name cannot contain a colon")
    port = f":{found['port']}" if found["port"] else ""
    return Proxy(found["scheme"] + found["host"] + port, user, password)
