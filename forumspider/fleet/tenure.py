"""One visit's possession of its forum: no other process, and no other visit, reads it meanwhile."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import TypeVar
from weakref import WeakValueDictionary

from forumspider.console.text import duration
from forumspider.failures import CrawlError, Outcome
from forumspider.fleet.hosts import leased_host, server_of
from forumspider.fleet.leaseholder import Hold, Leaseholder, Taken
from forumspider.fleet.roster import Roster
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.store.leases import Lease, LeaseLost
from forumspider.store.protocols import CrawlState
from forumspider.visits.ports import PageItem, Ports

logger = logging.getLogger(__name__)

T = TypeVar("T")

LOOK_AGAIN = 0.5
"""Seconds between tries for a host that another has."""

Fences = dict[str, Lease]
"""The lease under which each site is written, by its id."""


class Tenancy:
    """Hands out the tenures of one process."""

    def __init__(self, leases: Leaseholder, fences: Fences, patience: float) -> None:
        self.leases, self.fences, self.patience = leases, fences, patience
        self._servers = WeakValueDictionary[str, asyncio.Lock]()

    @asynccontextmanager
    async def of(self, address: str, ports: Ports) -> AsyncIterator[Ports]:
        """Waits a while for the host. Raises CrawlError(PARTIAL) if it stays taken, or is lost."""
        async with AsyncExitStack() as stack:
            tenure = Tenure(self, ports, stack)
            await tenure.claim(address)
            yield replace(ports, fetch=tenure.fetch, memory=tenure, claim=tenure.claim)
            await tenure.confirm()

    def turn_at(self, server: str) -> asyncio.Lock:
        return self._servers.setdefault(server, asyncio.Lock())

    async def wait_for(self, host: str) -> Hold:
        deadline = time.monotonic() + self.patience
        try:
            return await self.leases.take(host)
        except Taken as taken:
            if not self.patience:
                raise
            wait = duration(self.patience)
            logger.info("%s is held by %s: waiting up to %s.", host, taken.lease.holder, wait)
        try:
            while True:
                await self.ask_for([host])
                await asyncio.sleep(LOOK_AGAIN)
                try:
                    return await self.leases.take(host)
                except Taken:
                    if time.monotonic() >= deadline:
                        raise
        finally:
            await self.stop_asking_for([host])

    async def ask_for(self, hosts: list[str]) -> None:
        """A `watch` lends its hosts to the crawls that ask."""
        leases = self.leases
        await leases.store.recall(
            lambda store: Roster(store).want(hosts, leases.holder, leases.seconds)
        )

    async def stop_asking_for(self, hosts: list[str]) -> None:
        await self.leases.store.recall(lambda store: Roster(store).stop_wanting(hosts))


class Tenure:
    """It grows as the visit learns where the forum really is. It is also the visit's memory."""

    def __init__(self, tenancy: Tenancy, ports: Ports, stack: AsyncExitStack) -> None:
        self._tenancy, self._ports, self._stack = tenancy, ports, stack
        self._holds: dict[str, Hold] = {}
        self._arrived = False

    async def claim(self, address: str) -> bool:
        """True if it is a new one, so that what was read from the store before may be outdated."""
        server = server_of(address)
        new = server not in self._holds
        if new:
            await self._take_turn(server)
            hold = self._holds[server] = await self._tenancy.wait_for(leased_host(address))
            self._stack.push_async_callback(self._tenancy.leases.give_back, hold)
        # The forum's home is claimed last, and all who write the site hold that.
        self._fence = self._holds[server].lease
        return new

    async def fetch(self, route: Route) -> Document:
        self._check()
        document = await self._ports.fetch(route)
        if not self._arrived:
            self._arrived = True
            if server_of(document.url) not in self._holds:
                await self.claim(document.url)
        return document

    async def recall(self, query: Callable[[CrawlState], T]) -> T:
        return await self._ports.memory.recall(query)

    async def record(self, item: PageItem) -> None:
        self._check()
        self._tenancy.fences[item.batch.site_id] = self._fence
        await self._ports.memory.record(item)

    async def confirm(self) -> None:
        """Raises LeaseLost if the store refuses what was recorded last."""
        await self.recall(lambda _: None)
        self._check()

    async def _take_turn(self, server: str) -> None:
        # Two visits that each hold a server and wait for the other's must not wait for ever.
        patience = self._tenancy.patience if self._holds else None
        try:
            async with asyncio.timeout(patience):
                await self._stack.enter_async_context(self._tenancy.turn_at(server))
        except TimeoutError:
            message = f"It leads to {server}, which is being read under another address."
            raise CrawlError(Outcome.PARTIAL, message) from None

    def _check(self) -> None:
        for hold in self._holds.values():
            if hold.lost:
                raise LeaseLost([hold.lease.host])
