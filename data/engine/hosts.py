"""libpq's `host` and `hostaddr`, as arguments for asyncpg."""

import asyncio
from ipaddress import ip_address
from typing import Any, Self

from data.errors import Unusable


def bracketed(hosts: str) -> str:
    """The driver takes a bare IPv6 address for a name and a port."""
    return ",".join(
        f"[{host}]" if host.count(":") > 1 and host[0] not in "[/" else host
        for host in hosts.split(",")
    )


def may_be_socket(hosts: str) -> bool:
    """With no host, the driver tries the usual folders."""
    return any(host[:1] in ("", "/") for host in hosts.split(","))


class Pinned(str):
    """A host's name, for its certificate and the password file, and the address to dial."""

    __slots__ = ("address",)
    address: str

    @classmethod
    def each(cls, hosts: str, addresses: str) -> list[Self]:
        given, pinned = addresses.split(","), []
        try:
            for host, address in zip(hosts.split(",") if hosts else given, given, strict=True):
                named = not (address and may_be_socket(host))
                pinned.append(cls(host if named else address))
                pinned[-1].address = str(ip_address(address)) if address else host
        except ValueError:
            raise Unusable("hostaddr must give one numeric address for each host.") from None
        return pinned


class PinningLoop:
    """The running loop, except that it dials a `Pinned` host's address."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loop, name)

    async def create_connection(self, protocol: Any, host: Pinned, port: int, **tls: Any) -> Any:
        if tls.get("ssl"):
            tls["server_hostname"] = host
        return await self._loop.create_connection(protocol, host.address, port, **tls)
