"""One owner for each host at a time, across processes and machines."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Protocol

from msgspec import Struct

from forumspider.failures import CrawlError, Outcome


class Holder(Struct, frozen=True):
    machine: str
    pid: int
    job: str = ""
    """Whatever tells a person which crawl this is."""
    process_table: str = ""
    """The same for all processes to which `pid` means the same."""
    since: float = 0.0
    """When it was already running, which tells it from a later process with its pid."""

    def __str__(self) -> str:
        return f"{self.job or 'a crawl'} on {self.machine}, pid {self.pid}"


class Lease(Struct, frozen=True):
    host: str
    token: int
    """Rises with every claim of the host."""
    holder: Holder
    expires_at: datetime
    """By the store's clock, so that the nodes' clocks need not agree."""


class LeaseLost(CrawlError):
    def __init__(self, site_ids: Collection[str]) -> None:
        self.site_ids = frozenset(site_ids)
        names = ", ".join(sorted(site_ids))
        super().__init__(
            Outcome.PARTIAL, f"Another crawl has taken over {names}: let that one finish."
        )


class Leases(Protocol):
    def claim(
        self, host: str, holder: Holder, seconds: float, *, replacing: Lease | None = None
    ) -> Lease | None:
        """Take a host that is free, expired, or still under the lease `replacing`, atomically."""

    def renew(self, leases: Sequence[Lease], seconds: float) -> list[Lease]:
        """Extend and return those not released or taken over. An expired one is still renewed."""

    def release(self, lease: Lease) -> None:
        """Free the host, unless it has passed to another holder."""

    def held(self, host: str | None = None) -> list[Lease]:
        """The leases not released, expired ones too, by host; or only that host's."""

    def now(self) -> datetime:
        """The store's clock."""
