"""First in, first out: every link on the site, each URL once."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from forumspider.breadth.hauls import Novelty, Onlooker, haul_of
from forumspider.breadth.links import is_sponsored, label_of, links_on
from forumspider.breadth.shelf import Shelf
from forumspider.breadth.spool import Slot, Spool
from forumspider.failures import Dropped, PageError
from forumspider.filtering.lead import Lead
from forumspider.filtering.shapes import Yield
from forumspider.filtering.sieve import Sieve
from forumspider.filtering.traps import FARM_LINKS
from forumspider.pages.document import Document
from forumspider.pages.records import Page
from forumspider.routes import Route
from forumspider.urls import without_fragment
from forumspider.visits.context import Context


@dataclass(frozen=True)
class Course:
    """What one walk goes by."""

    sieve: Sieve
    onlooker: Onlooker
    spool: Spool
    is_on_site: Callable[[str], bool]
    depth_limit: int | None
    on_posts: Callable[[Page, Document, Slot], None]
    fetched: dict[str, Slot]
    """The pages from which the site was learned, by URL. They are not asked for again."""


class Walk:
    def __init__(self, context: Context, course: Course) -> None:
        self._context, self._course, self._sieve = context, course, course.sieve
        self.shelf = Shelf(course.spool, self._order)
        self.too_deep = False
        """Some link lay beyond the limit."""
        self.ordered = 0
        """Pages that the forum's reader needed, but no link led to or a filter had dropped."""
        self._queue: deque[tuple[Lead, int]] = deque()
        self._seen: set[str] = set()
        self._coming: Counter[Route] = Counter()
        self._novelty = Novelty()
        self._depth = 0
        self._stirred = asyncio.Event()

    def begin(self, url: str) -> None:
        self._enqueue(Lead(url, sieve=self._sieve, needed=True), 0)

    async def run(self, reading: asyncio.Future[None]) -> None:
        """Until no link is left and `reading` wants no more. Raises Stopped at a limit.

        Several pages are under way at once, but they are taken in the queue's order.
        """
        under_way: deque[tuple[Lead, int, asyncio.Task[Document | PageError]]] = deque()
        reading.add_done_callback(lambda _: self._stirred.set())
        try:
            while not (reading.done() and reading.exception()):
                while self._queue and len(under_way) < self._context.width:
                    lead, self._depth = self._queue.popleft()
                    lead = replace(lead, needed=lead.needed or self.shelf.is_awaited(lead))
                    under_way.append((lead, self._depth, asyncio.create_task(self._fetch(lead))))
                if under_way:
                    lead, depth, task = under_way[0]
                    self._take(lead, depth, await task)
                    under_way.popleft()
                elif reading.done():
                    return
                else:
                    self._stirred.clear()
                    await self._stirred.wait()
        finally:
            self._abandon(under_way)
            self.shelf.close()

    def _abandon(
        self, under_way: deque[tuple[Lead, int, asyncio.Task[Document | PageError]]]
    ) -> None:
        """What has come already is not wasted."""
        for lead, depth, task in under_way:
            if not task.cancel() and not task.cancelled() and not task.exception():
                self._take(lead, depth, task.result())

    async def _fetch(self, lead: Lead) -> Document | PageError:
        fetched, url = self._course.fetched, lead.url
        if url not in fetched:
            try:
                return await self._context.fetcher.take(lead)
            except PageError as error:
                if not isinstance(error, Dropped) or error.same_as not in fetched:
                    # Its causes would keep the response alive for as long as it is shelved.
                    error.__cause__ = error.__context__ = None
                    return error.with_traceback(None)
                url = error.same_as
        return self._course.spool.get(fetched[url])

    def _take(self, lead: Lead, depth: int, result: Document | PageError) -> None:
        place = self.shelf.place_of(lead)
        self._coming[place] -= 1
        if not self._coming[place]:
            del self._coming[place]
        if isinstance(result, Document):
            self.shelf.put(lead, self._read(lead, depth, result))
        elif not isinstance(result, Dropped):
            self._sieve.count(lead, Yield.NOTHING)
            self.shelf.put(lead, result)
        else:
            if result.redirected:
                self._sieve.count(lead, Yield.COPY if result.same_as else Yield.NOTHING)
            self.shelf.put(lead, result if lead.needed or result.same_as else None)
        report = self._context.report
        report.pages_expected = report.pages + len(self._queue)

    def _read(self, lead: Lead, depth: int, document: Document) -> Slot:
        course = self._course
        slot = course.spool.put(document)
        links = links_on(document)
        self._seen.add(without_fragment(document.url))
        fresh = [url for url in links if url not in self._seen and course.is_on_site(url)]
        page = course.onlooker.read(document)
        if page.posts:
            course.on_posts(page, document, slot)
        haul = haul_of(page, document)
        result = self._novelty.judge(haul)
        self._sieve.count(lead, result)
        if haul.content is not None:
            self._sieve.compare(document.url, haul.content, list(links))
        barren_run = 0 if result is Yield.NEW or lead.needed else lead.barren_run + 1
        is_farm = bool(barren_run) and haul.content is None and len(fresh) >= FARM_LINKS
        for url in fresh:
            node = links[url]
            found = Lead(
                url,
                sieve=self._sieve,
                label=label_of(node),
                sponsored=is_sponsored(node),
                barren_run=barren_run,
                from_farm=is_farm,
            )
            self._enqueue(found, depth + 1)
        return slot

    def _order(self, route: Route) -> bool:
        if self.shelf.place_of(route) in self._coming:
            return True
        lead = Lead(route.url, route.steps, route.session, sieve=self._sieve, needed=True)
        # A link that was dropped by mistake had been within the limit.
        is_queued = self._enqueue(lead, self._depth + (route.url not in self._seen))
        self.ordered += is_queued
        return is_queued

    def _enqueue(self, lead: Lead, depth: int) -> bool:
        if self._course.depth_limit is not None and depth > self._course.depth_limit:
            self.too_deep = True
            return False
        self._seen.add(lead.url)
        self._coming[self.shelf.place_of(lead)] += 1
        self._queue.append((lead, depth))
        self._stirred.set()
        return True
