"""A visit that walks every link, and stores what board crawling would make of those pages."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Mapping
from posixpath import commonpath, dirname

from forumspider.breadth.hauls import Onlooker
from forumspider.breadth.shelf import NOT_REACHED
from forumspider.breadth.spool import Slot, Spool
from forumspider.breadth.strays import Strays, Watchful
from forumspider.breadth.walk import Course, Walk
from forumspider.failures import BadArgument
from forumspider.filtering.lead import Lead
from forumspider.filtering.sieve import Sieve
from forumspider.pages.document import Document
from forumspider.pages.reader import Reader
from forumspider.pages.records import BoardRow, ThreadRow
from forumspider.routes import Route
from forumspider.urls import host_of, target_of, without_fragment
from forumspider.visits.context import Context
from forumspider.visits.crawl import BoardCrawl
from forumspider.visits.fetching import Fetcher, Stopped
from forumspider.visits.ports import Ports
from forumspider.visits.report import Report
from forumspider.visits.visit import Visit

_READERS = 200
"""Threads that may wait for their next page at once. Waiting costs no request."""


class BreadthFirstVisit(Visit):
    """The walk alone decides what is requested when. Board crawling follows it over the pages
    that it has brought, so ids, records and state are the same whichever spider ran.
    """

    keeps_to_entry = False
    goes_on = "board_forum fetches the rest"

    def __init__(
        self,
        arguments: Mapping[str, str],
        ports: Ports,
        spool: Spool,
        *,
        filters: bool = False,
        depth_limit: int | None = None,
    ) -> None:
        self._download, self._spool = ports.fetch, spool
        self._filters, self._depth_limit = filters, depth_limit
        self._fetched: dict[str, Slot] = {}
        self._watchful = Watchful()
        self.ordered = 0
        """As `Walk.ordered`."""
        ports = dataclasses.replace(ports, fetch=self._fetch)
        super().__init__(arguments, ports, self._watchful, "breadth_first")

    async def _fetch(self, route: Route) -> Document:
        document = await self._download(route)
        if not isinstance(route, Lead) and not route.steps:
            self._fetched[route.url] = self._fetched[document.url] = self._spool.put(document)
        return document

    async def cover(self, context: Context, entry: BoardRow | ThreadRow | None) -> None:
        if self._topic:
            problem = (
                "This forum is crawled by a topic; use board_forum, or clear it with -a topic=."
            )
            raise BadArgument(problem)
        start = await self._start(context)
        timezone = context.ledger.site.arguments.get("timezone")
        onlooker = Onlooker(lambda: context.reader.saved, timezone)
        strays = Strays(context, onlooker, self._spool, self._watchful.read)
        sieve = Sieve((start, context.reader.home), self._filters)
        for url in self._fetched:
            sieve.claim(without_fragment(url), url)
        site = _Site(start, context.reader)
        course = Course(
            sieve, onlooker, self._spool, site.holds, self._depth_limit, strays.note, self._fetched
        )
        walk = Walk(context, course)
        walk.begin(start)
        reading = asyncio.create_task(BoardCrawl(self._following(context, walk)).run(None))
        try:
            await walk.run(reading)
        finally:
            self.ordered = walk.ordered
            await _to_its_end(self._finish(reading, strays))
        if walk.too_deep:
            self.stop("DEPTH_LIMIT")
            raise Stopped

    async def _start(self, context: Context) -> str:
        address = self.report.address
        if "://" not in address:
            address = f"{context.reader.home.partition('://')[0]}://{address}"
        return (await context.fetcher.peek(Route(address))).url

    def _following(self, context: Context, walk: Walk) -> Context:
        ports = dataclasses.replace(self._ports, fetch=walk.shelf.fetch, width=4 * _READERS)
        fetcher = Fetcher(ports, Report(self.report.address))
        return dataclasses.replace(context, fetcher=fetcher, width=_READERS)

    async def _finish(self, reading: Awaitable[None], strays: Strays) -> None:
        await reading
        await strays.store()
        self.report.failed = [miss for miss in self.report.failed if miss.reason != NOT_REACHED]


class _Site:
    """The folder that holds both the start and the forum's home, and the forum's own pages."""

    def __init__(self, start: str, reader: Reader) -> None:
        self._reader = reader
        self._hosts = {host_of(start), host_of(reader.home)}
        folders = [dirname(target_of(url).partition("?")[0]) for url in (start, reader.home)]
        self._folder = commonpath(folders).rstrip("/") + "/"

    def holds(self, url: str) -> bool:
        if host_of(url) not in self._hosts:
            return False
        if target_of(url).startswith(self._folder):
            return True
        return bool(self._reader.thread_key(url) or self._reader.board_key(url))


async def _to_its_end(work: Awaitable[None]) -> None:
    """A limit or a signal waits until the pages that have come are stored."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
