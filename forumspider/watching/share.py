"""One worker's share of the forums: it leases its part of the hosts, and watches their sites."""

import asyncio
import logging
import random
import time
from collections.abc import Mapping, Sequence

from forumspider.fleet.hosts import leased_host
from forumspider.fleet.leaseholder import Hold, Taken
from forumspider.fleet.tenure import Tenancy
from forumspider.tasks import task_group
from forumspider.watching.catalogue import Catalogue, Entry, enrol
from forumspider.watching.charges import Charges
from forumspider.watching.heartbeat import Heartbeat, Outlook
from forumspider.watching.watcher import Watcher

logger = logging.getLogger(__name__)

BEATS_A_TERM = 12
TOLERANCE = 1.1
"""A worker keeps so many times its quota before it sheds hosts."""


class Share:
    """Leases alone keep two workers off one host. The quota only evens out the load."""

    _catalogue: Catalogue
    _outlook: Outlook

    def __init__(
        self, watcher: Watcher, tenancy: Tenancy, given: Sequence[Mapping[str, str]], rescan: float
    ) -> None:
        self._watcher, self._leases, self._given = watcher, tenancy.leases, given
        self._recall = tenancy.leases.store.recall
        self._charges = Charges(watcher, tenancy, given)
        self._heartbeat = Heartbeat(self._leases.holder, self._leases.seconds)
        self._rescan, self._read_at = rescan, 0.0
        self._pause = min(self._leases.seconds / BEATS_A_TERM, rescan)
        self._own = {leased_host(site["site"]) for site in given}
        self._hosts: dict[str, list[Entry]] = {}
        self._holds: dict[str, Hold] = {}
        self._told = 0

    async def run(self) -> None:
        """Until cancelled."""
        await self._recall(lambda store: enrol(store, self._given))
        await self._beat()
        await self._read_catalogue()
        if not self._hosts:
            logger.warning("There is no forum to watch yet: crawl one, or give -a site=URL.")
        async with task_group() as group:
            group.create_task(self._keep_beating())
            while True:
                await self._adjust()
                await asyncio.sleep(self._pause)

    async def close(self) -> None:
        """Once the watcher has stopped. Other workers can take the hosts at once."""
        if self._holds:
            await self._charges.settle(self._catalogue)
        await self._recall(self._heartbeat.end)
        await self._leases.give_back(*self._holds.values())

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(self._pause)
            await self._beat()

    async def _beat(self) -> None:
        hosts, sites = len(self._holds), len(self._watcher.sites)
        self._outlook = await self._recall(lambda store: self._heartbeat.beat(store, hosts, sites))

    async def _read_catalogue(self) -> None:
        self._catalogue, self._read_at = await self._recall(Catalogue), time.monotonic()
        self._hosts = self._catalogue.by_host()

    async def _adjust(self) -> None:
        revised = self._outlook.revision != self._catalogue.revision
        if reads := revised or time.monotonic() - self._read_at >= self._rescan:
            await self._read_catalogue()
        if await self._charges.settle(self._catalogue):
            self._hosts = self._catalogue.by_host()
        shed = [self._holds[host] for host in self._to_shed()]
        kept = self._holds.keys() - {hold.lease.host for hold in shed}
        await self._charges.retire_all_but(self._catalogue, kept)
        await self._leases.give_back(*(self._holds.pop(hold.lease.host) for hold in shed))
        for host, hold in self._holds.items():
            await self._charges.admit(self._hosts[host], hold)
        await self._take_more(just_read=reads)
        if self._told != (sites := len(self._watcher.sites)):
            self._told = sites
            logger.info("Forums under watch: %d.", sites)

    def _to_shed(self) -> list[str]:
        gone = {
            host
            for host, hold in self._holds.items()
            if hold.lost or host not in self._hosts or host in self._outlook.wanted
        }
        kept, quota = self._holds.keys() - gone, self._quota
        if len(kept) <= TOLERANCE * quota:
            return list(gone)
        # A first crawl would go on elsewhere, but a site at rest loses nothing at all.
        busy = self._charges.crawling
        dearest_first = sorted(kept, key=lambda host: (host not in self._own, host not in busy))
        return [*gone, *dearest_first[quota:]]

    @property
    def _quota(self) -> int:
        return self._outlook.quota(len(self._hosts))

    async def _take_more(self, *, just_read: bool) -> None:
        covered = len(self._holds) + sum(worker.hosts for worker in self._outlook.others)
        if len(self._holds) >= self._quota or (covered >= len(self._hosts) and not just_read):
            return
        taken = await self._leases.held_by_others()
        if not just_read and self._free(taken):
            await self._read_catalogue()  # Their last owners may have changed their entries.
        for host in self._free(taken):
            if len(self._holds) >= self._quota:
                return
            try:
                self._holds[host] = await self._leases.take(host)
            except Taken:
                continue
            await self._charges.admit(self._hosts[host], self._holds[host])

    def _free(self, taken: set[str]) -> list[str]:
        """In no fixed order, so that workers who begin together seldom meet."""
        free = self._hosts.keys() - taken - self._holds.keys() - self._outlook.wanted
        return sorted(free, key=lambda host: (host not in self._own, random.random()))
