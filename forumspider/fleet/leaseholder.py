"""The leases of one process: taken, renewed, doubted and given back."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from forumspider.failures import CrawlError, Outcome
from forumspider.fleet.hosts import lease_name
from forumspider.fleet.identity import is_dead, live_holders
from forumspider.store.leases import Holder, Lease, LeaseLost
from forumspider.store.protocols import Store

logger = logging.getLogger(__name__)

T = TypeVar("T")

RENEWALS_A_TERM = 4
TRUSTED_SHARE = 0.8
"""Of a lease's term. Past it, nothing is sent until the store has confirmed the lease."""


class StoreAccess(Protocol):
    async def recall(self, query: Callable[[Store], T]) -> T:
        """Once all that was recorded before is stored."""


class Taken(CrawlError):
    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        super().__init__(
            Outcome.PARTIAL,
            f"Another crawl is reading {lease.host} ({lease.holder}): let that one finish.",
        )


@dataclass(frozen=True)
class _Instant:
    """On both clocks: one stands still while a laptop sleeps, and the other may be set back."""

    wall: float
    monotonic: float

    @classmethod
    def now(cls) -> "_Instant":
        return cls(time.time(), time.monotonic())

    @property
    def age(self) -> float:
        return max(time.time() - self.wall, time.monotonic() - self.monotonic)


@dataclass(eq=False)
class Hold:
    """A lease, which the process's visits to its host share."""

    lease: Lease
    confirmed: _Instant
    users: int = 0
    lost: bool = False


class Leaseholder:
    def __init__(self, store: StoreAccess, holder: Holder, seconds: float) -> None:
        self.store, self.holder, self.seconds = store, holder, seconds
        self._holds: dict[str, Hold] = {}
        self._turns = WeakValueDictionary[str, asyncio.Lock]()
        self._renewing = asyncio.Lock()

    async def take(self, host: str) -> Hold:
        """Raises Taken. Every hold must be given back."""
        async with self._turns.setdefault(host, asyncio.Lock()):
            hold = self._holds.get(host)
            if hold is None or hold.lost:
                asked = _Instant.now()
                lease = await self.store.recall(lambda store: self._claim(store, host))
                hold = self._holds[host] = Hold(lease, asked)
            hold.users += 1
            return hold

    async def give_back(self, *holds: Hold) -> None:
        """The last user frees the host, once what was read there is stored."""
        for hold in holds:
            hold.users -= 1
        for hold in [hold for hold in holds if not hold.users]:
            await self._release(hold)

    async def held_by_others(self) -> set[str]:
        """The hosts that `take` would now refuse."""
        holders = await self.store.recall(lambda store: live_holders(store.leases, self.holder))
        return {host for host, holder in holders.items() if holder != self.holder}

    async def keep(self) -> None:
        """Renews all leases, until cancelled."""
        while True:
            await asyncio.sleep(self.seconds / RENEWALS_A_TERM)
            try:
                async with self._renewing:
                    await self._renew()
            except CrawlError as error:
                logger.warning("The leases could not be renewed: %s", error)

    async def permit(self, hostname: str) -> None:
        """Awaited before each request. Raises LeaseLost if the host has passed to another."""
        if hold := self._holds.get(lease_name(hostname)):
            if self._in_doubt(hold):
                async with self._renewing:
                    if self._in_doubt(hold):
                        await self._renew()
            if hold.lost:
                raise LeaseLost([hold.lease.host])

    def lose(self, lease: Lease) -> None:
        hold = self._holds.get(lease.host)
        if hold and hold.lease.token == lease.token and not hold.lost:
            hold.lost = True
            logger.warning("The lease on %s has passed to another crawl.", lease.host)

    async def _release(self, hold: Hold) -> None:
        host = hold.lease.host
        async with self._turns.setdefault(host, asyncio.Lock()):
            if not hold.users and self._holds.get(host) is hold:
                del self._holds[host]
                await self.store.recall(lambda store: store.leases.release(hold.lease))

    def _in_doubt(self, hold: Hold) -> bool:
        return not hold.lost and hold.confirmed.age > TRUSTED_SHARE * self.seconds

    async def _renew(self) -> None:
        holds, asked = [hold for hold in self._holds.values() if not hold.lost], _Instant.now()
        leases = [hold.lease for hold in holds]
        renewed = await self.store.recall(lambda store: store.leases.renew(leases, self.seconds))
        kept = {lease.host for lease in renewed}
        for hold in holds:
            if hold.lease.host in kept:
                hold.confirmed = asked
            else:
                self.lose(hold.lease)

    def _claim(self, store: Store, host: str) -> Lease:
        stale = None
        while not (lease := store.leases.claim(host, self.holder, self.seconds, replacing=stale)):
            stale = next(iter(store.leases.held(host)), None)
            # It is this process's own if a claim was cancelled on its way.
            if stale and stale.holder != self.holder and not is_dead(stale.holder, self.holder):
                raise Taken(stale)
        return lease
