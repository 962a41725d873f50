"""A visit's fetches: a few at a time, none twice for learning's sake, and none once stopped."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from weakref import WeakSet

from forumspider.failures import Dropped, PageError
from forumspider.pages.document import Document
from forumspider.routes import Route
from forumspider.visits.ports import Archive, Ports
from forumspider.visits.report import Report


class Stopped(Exception):
    """The visit was told to fetch no more."""


def is_missing(error: PageError) -> bool:
    return error.status in (404, 410) or isinstance(error, Dropped)


class Fetcher:
    def __init__(self, ports: Ports, report: Report) -> None:
        self._fetch, self._report = ports.fetch, report
        self._slots = asyncio.Semaphore(ports.width)
        self._kept: dict[Route, Document] = {}
        self._once_kept: WeakSet[Document] = WeakSet()
        self.archive: Archive | None = None
        self.stopped = False

    @property
    def kept(self) -> list[Document]:
        return list(dict.fromkeys(self._kept.values()))

    def begin_archive(self, archive: Archive) -> None:
        """With the pages that were fetched before the site was known."""
        self.archive, seen = archive, set()
        for route, document in self._kept.items():
            if document not in seen or route.url != document.url:
                archive.keep(route, document)
            seen.add(document)

    async def peek(self, route: Route) -> Document:
        """Fetch a page, and keep it for whoever takes it."""
        if route not in self._kept:
            self.keep(route, await self._download(route))
        return self._kept[route]

    def keep(self, route: Route, document: Document) -> None:
        self._kept[route] = document
        self._once_kept.add(document)
        if not route.steps:
            self._kept.setdefault(Route(document.url, (), route.session), document)

    async def take(self, route: Route) -> Document:
        """A page that was kept is handed out once; after that it is fetched anew."""
        document = self._kept.get(route)
        if document is None:
            return await self._download(route)
        self._kept = {key: kept for key, kept in self._kept.items() if kept is not document}
        return document

    def was_kept(self, document: Document) -> bool:
        """If so, it may be older than the row that led to it."""
        return document in self._once_kept

    def forget(self) -> None:
        """The pages that were kept are not what a fetch would now give."""
        self._kept = {}

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    async def _download(self, route: Route) -> Document:
        async with self._slots:
            self.check()
            try:
                document = await self._fetch(route)
            except PageError as error:
                self._report.pages += not isinstance(error, Dropped) or error.redirected
                if self.archive and is_missing(error) and not isinstance(error, Dropped):
                    self.archive.note_missing(route)
                raise
            self._report.pages += 1
            if self.archive:
                self.archive.keep(route, document)
            return document


class Pager:
    """Tries the candidates for each next page of one list or thread."""

    def __init__(self, fetcher: Fetcher, first: Route) -> None:
        self._fetcher = fetcher
        self._tried = {hash(first)}
        self._rank = 0

    def has_tried(self, route: Route) -> bool:
        return hash(route) in self._tried

    async def candidates(self, routes: Sequence[Route]) -> AsyncIterator[tuple[Route, Document]]:
        """The caller leaves off at the right one, whose rank is then tried first on later pages.

        If none is right and one could not be had, that PageError is raised.
        """
        failure: PageError | None = None
        for rank, route in sorted(enumerate(routes), key=lambda pair: pair[0] != self._rank):
            if hash(route) in self._tried:
                continue
            self._tried.add(hash(route))
            try:
                document = await self._fetcher.take(route)
            except Dropped:
                continue
            except PageError as error:
                failure = error if failure is None or is_missing(failure) else failure
                continue
            self._rank = rank
            yield route, document
        if failure:
            raise failure
