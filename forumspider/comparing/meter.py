"""Counts one crawl's requests as the site would see them, cached or not, and holds its budget."""

import time
from collections import Counter
from dataclasses import dataclass, field

from forumspider.breadth.spool import Slot, Spool
from forumspider.failures import CrawlError, Dropped, Outcome, PageError
from forumspider.pages.document import Document, Fetch
from forumspider.routes import Route


class BudgetSpent(CrawlError):
    def __init__(self) -> None:
        super().__init__(Outcome.PARTIAL, "The budget is spent.")


@dataclass(frozen=True, slots=True)
class Trip:
    """One fetch, with its redirects and retries."""

    requests: int
    page: Slot | None = None
    repeats: bool = False
    """It was redirected to a page that had been asked for."""


@dataclass
class Meter:
    budget: int
    spool: Spool
    requests: int = 0
    bytes: int = 0
    trips: list[Trip] = field(default_factory=list)
    _under_way: Counter[Route] = field(default_factory=Counter)

    def charge(self, route: Route) -> None:
        if self.requests >= self.budget:
            raise BudgetSpent
        self.requests += 1
        self._under_way[route] += 1

    async def follow(self, fetch: Fetch, route: Route) -> Document:
        page, repeats = None, False
        try:
            document = await fetch(route)
            page = self.spool.put(document)
        except PageError as error:
            repeats = isinstance(error, Dropped) and bool(error.same_as)
            raise
        finally:
            if requests := self._under_way.pop(route, 0):
                self.trips.append(Trip(requests, page, repeats))
        return document


class Stopwatch:
    """How long the site takes for a request, its pace included, when several may be under way."""

    def __init__(self) -> None:
        self.downloads = 0
        self._busy = self._since = 0.0
        self._under_way = 0

    @property
    def pace(self) -> float:
        return self._busy / max(self.downloads, 1)

    def begin(self) -> None:
        if not self._under_way:
            self._since = time.monotonic()
        self._under_way += 1

    def end(self) -> None:
        self._under_way -= 1
        self.downloads += 1
        if not self._under_way:
            self._busy += time.monotonic() - self._since
