"""Where the walk leaves what each link led to, and where the reading of the forum waits for it."""

import asyncio
from collections.abc import Callable

from forumspider.breadth.spool import Slot, Spool
from forumspider.failures import Dropped, PageError
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.urls import SessionIds, without_fragment

NOT_REACHED = "the breadth-first crawl ended before it"

Result = Slot | PageError


class Shelf:
    """`order` makes sure that the walk will come to a route, or returns False."""

    def __init__(self, spool: Spool, order: Callable[[Route], bool]) -> None:
        self._spool, self._order = spool, order
        self._sessions = SessionIds()
        self._results: dict[Route, Result] = {}
        self._awaited: dict[Route, asyncio.Event] = {}
        self._closed = False

    def place_of(self, route: Route) -> Route:
        """As a reader would write it."""
        return Route(without_fragment(self._sessions.strip(route.url)), route.steps, route.session)

    def is_awaited(self, route: Route) -> bool:
        return self.place_of(route) in self._awaited

    def put(self, route: Route, result: Result | None) -> None:
        """None if the route was passed over. Whoever needs it will order it again."""
        place = self.place_of(route)
        is_own_alias = isinstance(result, Dropped) and self._is_at(result.same_as, place)
        has_page = isinstance(self._results.get(place), Slot)
        if result is not None and not is_own_alias and not has_page:
            self._results[place] = result
        if arrival := self._awaited.pop(place, None):
            arrival.set()

    def close(self) -> None:
        self._closed = True
        while self._awaited:
            self._awaited.popitem()[1].set()

    async def fetch(self, route: Route) -> Document:
        result, tried = await self._result(route), {route.url}
        while isinstance(result, Dropped) and result.same_as and result.same_as not in tried:
            tried.add(result.same_as)
            result = await self._result(Route(result.same_as))
        if isinstance(result, Slot):
            return self._spool.get(result)
        if isinstance(result, Dropped):
            raise result
        raise PageError(route.url, result.reason, result.status, result.outcome)

    async def _result(self, route: Route) -> Result:
        place = self.place_of(route)
        while place not in self._results:
            if self._closed or not self._order(route):
                return PageError(route.url, NOT_REACHED)
            await self._awaited.setdefault(place, asyncio.Event()).wait()
        return self._results[place]

    def _is_at(self, url: str, place: Route) -> bool:
        return bool(url) and self.place_of(Route(url)) == place
