"""Keeps a stranger's links away from this machine and its network."""

import asyncio
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

_NAT64 = ip_network("64:ff9b::/96")
_INTERNET6 = ip_network("2000::/3")


class Refused(Exception):
    """A request that will not be made or used. The message is the reason, as it is counted."""


class Forbidden(Refused):
    """No request was made. If a feed lists it again, it is checked again."""


class Failed(Refused):
    """The host did not answer well. A later run tries again."""


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := inner or address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address not in _INTERNET6:
            return False
    return address.is_global and not address.is_multicast


def origin(url: httpx.URL) -> tuple[str, int]:
    return url.host, url.port or (443 if url.scheme == "https" else 80)


class Addresses:
    """A host is looked up once and then reached by address, so that its answer cannot change."""

    def __init__(self, given: Iterable[httpx.URL]) -> None:
        self._trusted = set(map(origin, given))  # The user named these.
        self._known: dict[str, list[str]] = {}

    async def of(self, url: httpx.URL) -> list[str]:
        if url.scheme not in ("http", "https") or not url.host:
            raise Refused("a link that is not to the web")
        if url.host not in self._known:
            try:
                look_up = asyncio.get_running_loop().getaddrinfo
                found = await look_up(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
            except OSError, UnicodeError:
                raise Failed("a host that was not found") from None
            self._known.setdefault(url.host, list(dict.fromkeys(str(f[4][0]) for f in found)))
        addresses = self._known[url.host]
        if origin(url) not in self._trusted and not all(
            is_public(ip_address(a)) for a in addresses
        ):
            raise Forbidden("a link to a private address")
        return addresses
