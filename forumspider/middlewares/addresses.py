"""Keeps a page from sending the crawler into the network that the crawler stands in."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.resolver import dnscache
from scrapy.utils.misc import load_object
from twisted.internet import address as twisted

from forumspider.failures import PageError
from forumspider.fetching.guest import Guest, guest_of, host_of

Address = IPv4Address | IPv6Address

NAME_SECONDS = 300
_IPV4_IN_IPV6 = [ip_network(net) for net in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]
# Many, and begun only when needed: a dead site's name keeps one waiting for long.
_LOOKUPS = ThreadPoolExecutor(128, "dns")


async def resolve(name: str) -> list[str]:
    found = await asyncio.get_running_loop().run_in_executor(
        _LOOKUPS, socket.getaddrinfo, name, None, socket.AF_UNSPEC, socket.SOCK_STREAM
    )
    return [str(entry[4][0]) for entry in found]


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _IPV4_IN_IPV6):
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address.sixtofour:
            return is_public(address.sixtofour)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


class AddressGuardMiddleware:
    """Only the addresses of the site that the user gave may be other than public."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._resolve = load_object(crawler.settings["FORUM_RESOLVER"])
        self._names: dict[str, tuple[float, list[Address]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        try:
            await self.check(request.url, host_of(request), guest_of(request))
        except CannotResolveHostError:
            # Behind a proxy, outside names may be known to the proxy alone.
            if not request.meta.get("proxy"):
                raise

    async def check(self, url: str, host: str, guest: Guest) -> None:
        """Raises PageError unless the guest may go to `host`."""
        addresses = await self._addresses(host)
        if guest.vetted.get(host) is addresses:
            return
        for address in addresses:
            if not is_public(address) and address not in await self._own_addresses(guest):
                self._crawler.stats.inc_value("forum/private_addresses_refused")
                raise PageError(url, f"it leads to a private address ({address})")
        if host == guest.host:
            await self._own_addresses(guest)
        guest.vetted[host] = addresses
        # The connection goes to the very addresses that were checked, whatever DNS says next.
        dnscache[host] = [_for_twisted(address) for address in addresses]

    async def _own_addresses(self, guest: Guest) -> list[Address]:
        """As they were when the visit began, so that a name cannot turn private later."""
        if guest.addresses is None:
            with suppress(CannotResolveHostError):
                guest.addresses = await self._addresses(guest.host)
        return guest.addresses or []

    async def _addresses(self, name: str) -> list[Address]:
        expires, addresses = self._names.get(name, (0, []))
        if not addresses or expires <= time.monotonic():
            addresses = await self._look_up(name)
            self._names[name] = (time.monotonic() + NAME_SECONDS, addresses)
        return addresses

    async def _look_up(self, name: str) -> list[Address]:
        try:
            return [ip_address(name)]
        except ValueError:
            pass
        try:
            async with asyncio.timeout(self._crawler.settings.getfloat("DNS_TIMEOUT")):
                return [ip_address(found) for found in await self._resolve(name)]
        except (OSError, UnicodeError) as error:
            raise CannotResolveHostError(name) from error


def _for_twisted(address: Address) -> object:
    kind = twisted.IPv4Address if address.version == 4 else twisted.IPv6Address
    return kind("TCP", str(address), 0)
