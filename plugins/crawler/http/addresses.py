"""Tells public addresses from private ones, so that no site can send us into the user's own network."""

import asyncio
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".home.arpa")


async def may_lead_to(source: str, target: str, through_proxy: bool) -> bool:
    """A proxy looks names up itself, so through one only an address or a name that is plainly private is known."""
    sources, targets = [await _addresses(url, through_proxy) for url in (source, target)]
    if any(address.is_link_local for address in targets):  # a cloud's metadata lies there
        return False
    is_source_private = bool(sources) and not any(address.is_global for address in sources)
    return is_source_private or all(address.is_global for address in targets)


async def _addresses(url: str, through_proxy: bool) -> list[IPv4Address | IPv6Address]:
    host = (urlsplit(url).hostname or "").rstrip(".")
    with suppress(ValueError):
        return [_plain(host)]
    if "." not in host or host.endswith(_PRIVATE_NAMES):
        return [ip_address("127.0.0.1")]
    with suppress(OSError, UnicodeError):
        found = [] if through_proxy else await asyncio.get_running_loop().getaddrinfo(host, None)
        return [_plain(str(each[4][0])) for each in found]
    return []


def _plain(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
