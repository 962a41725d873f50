"""Which of many sites is due next, and how they share an overall budget."""

from heapq import heappop, heappush
from math import inf

from msgspec.structs import replace

from forumspider.scheduling.budget import Purse, share_out
from forumspider.scheduling.site import SiteScheduler

TURNS_A_SHARING = 10
"""The budget is shared out again once each site has had about this many polls."""
NOTABLE_CHANGE = 0.1
"""In the number of sites."""


class Agenda:
    """A site is either waiting here or, between `take` and `put`, being polled."""

    def __init__(self, budget: float | None, now: float) -> None:
        self.purse = Purse(budget, now) if budget else None
        self.sites: dict[str, SiteScheduler] = {}
        self._limits: dict[str, float] = {}
        self._shares: dict[str, float] = {}
        self._waiting: dict[str, float] = {}
        self._queue: list[tuple[float, str]] = []
        self._takes_to_sharing = 0

    @property
    def due(self) -> float:
        """When `take` will next have a site."""
        queue = self._queue
        while queue and self._waiting.get(queue[0][1]) != queue[0][0]:
            heappop(queue)
        if not queue:
            return inf
        return max(queue[0][0], self.purse.solvent_at) if self.purse else queue[0][0]

    def add(self, key: str, site: SiteScheduler, now: float) -> None:
        """The budget in the site's terms is its own limit."""
        self.sites[key], self._limits[key] = site, site.terms.budget
        self._shares.pop(key, None)
        if self.purse and len(self.sites) > (1 + NOTABLE_CHANGE) * len(self._shares):
            self._share()
        self.put(key, now)

    def remove(self, key: str) -> None:
        for table in (self.sites, self._limits, self._shares, self._waiting):
            table.pop(key, None)

    def take(self, now: float) -> str | None:
        if self.due > now:
            return None
        _, key = heappop(self._queue)
        del self._waiting[key]
        self._takes_to_sharing -= 1
        if self.purse and self._takes_to_sharing <= 0:
            self._share()
        return key

    def put(self, key: str, now: float, limit: float | None = None) -> None:
        """Hand a site back after its poll, with its own limit if that has changed."""
        site = self.sites.get(key)
        if site is None:
            return
        if limit is not None:
            self._limits[key] = limit
        budget = self._budget(key)
        if budget != site.terms.budget:
            site.set_terms(replace(site.terms, budget=budget), now)
        self._waiting[key] = site.due
        heappush(self._queue, (site.due, key))

    def pay(self, key: str, now: float) -> float:
        """Pay for one request to a site. Returns when it may be sent."""
        site = self.sites.get(key)
        allowed = site.purse.pay(now) if site else now
        return max(allowed, self.purse.pay(now)) if self.purse else allowed

    def _budget(self, key: str) -> float:
        if self.purse is None:
            return self._limits[key]
        return min(self._limits[key], self._shares.get(key, self.purse.per_hour / len(self.sites)))

    def _share(self) -> None:
        assert self.purse is not None
        self._takes_to_sharing = TURNS_A_SHARING * len(self.sites)
        weights = [site.weight for site in self.sites.values()]
        limits = [self._limits[key] for key in self.sites]
        shares = share_out(self.purse.per_hour, weights, limits)
        self._shares = dict(zip(self.sites, shares, strict=True))
