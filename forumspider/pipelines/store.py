"""Writes pages to the store in batches and in order, and then their posts to the feeds."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

from scrapy.crawler import Crawler

from forumspider.failures import CrawlError, Outcome
from forumspider.feeds.announcer import Announcer
from forumspider.store import open_store
from forumspider.store.feed import FeedRecord
from forumspider.store.leases import Lease, LeaseLost
from forumspider.store.protocols import Store
from forumspider.store.records import Batch
from forumspider.visits.ports import PageItem

logger = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_PAGES = 200
BATCH_SECONDS = 0.5
CALLS_AT_ONCE = 8


class StorePipeline:
    """After one failure it writes nothing more, as later state would cover the lost posts."""

    store: Store

    def __init__(self, crawler: Crawler) -> None:
        self.failure: CrawlError | None = None
        self.fences: dict[str, Lease] = {}
        """The lease under which each site is written, by its id."""
        self.on_lost: Callable[[Lease], None] = lambda _: None
        self._crawler = crawler
        # Its own, as the loop's few threads may all be waiting for dead sites' names.
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, "store")
        self._queue: list[PageItem] = []
        self._under_way: list[PageItem] = []
        self._writing = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None
        self._user: asyncio.Future[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def open(self, user: asyncio.Future[None], on_failure: Callable[[], None]) -> None:
        """Open the store and the feeds. They stay open until `user` is done."""
        self._on_failure = on_failure
        self.store = open_store(self._crawler.settings.get("FORUM_STORE"))
        self._user = user
        self.announcer = Announcer(self._crawler)
        await self.announcer.start()

    async def close_spider(self) -> None:
        if self._user:
            await asyncio.wait([self._user])
            async with self._writing:
                self.store.close()

    async def process_item(self, item: PageItem) -> PageItem:
        if self.failure:
            raise self.failure
        self._queue.append(item)
        if len(self._queue) >= BATCH_PAGES or self.announcer.followed:
            await self.flush()
        elif self._timer is None:
            self._timer = asyncio.create_task(self._flush_soon())
        return item

    def unwritten(self) -> list[Batch]:
        if self.failure:
            raise self.failure
        return [item.batch for item in self._under_way + self._queue]

    async def flush(self) -> None:
        """Returns once all that was queued is stored."""
        if self._queue or self._writing.locked():
            if self.store.remote:
                # A caller that is cancelled must not let the next write overtake this one.
                await asyncio.shield(self._write_queue())
            else:
                await self._write_queue()
        if self.failure:
            raise self.failure

    async def _flush_soon(self) -> None:
        await asyncio.sleep(BATCH_SECONDS)
        self._timer = None
        with suppress(CrawlError):
            await self.flush()

    async def _write_queue(self) -> None:
        async with self._writing:
            items, self._queue = self._queue, []
            if self.failure or not items:
                return
            self._under_way = items
            try:
                await self.announcer.announce(await self._write(items))
            except CrawlError as error:
                self._fail(error)
            except Exception as error:
                logger.debug("Storing failed.", exc_info=True)
                message = f"Storing failed ({error!r}): run again with -L DEBUG, and report it."
                self._fail(CrawlError(Outcome.STORE_FAILURE, message))
            self._under_way = []

    async def _write(self, items: list[PageItem]) -> list[FeedRecord]:
        sites = {item.batch.site_id for item in items}
        fences = {site: self.fences[site] for site in sites if site in self.fences}
        try:
            await self.call(lambda store: store.write([item.batch for item in items], fences))
        except LeaseLost as lost:
            items = [item for item in items if item.batch.site_id not in lost.site_ids]
            for site in lost.site_ids:
                self.on_lost(fences[site])
        if not any(item.changed for item in items):
            return []
        return await self.call(lambda store: _for_feeds(store, items))

    def _fail(self, error: CrawlError) -> None:
        self.failure = error
        self._on_failure()

    async def call(self, work: Callable[[Store], T]) -> T:
        # SQLite stays on the loop: in a thread it would only fight for the GIL.
        if not self.store.remote:
            return work(self.store)
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, self.store)


def _for_feeds(store: Store, items: list[PageItem]) -> list[FeedRecord]:
    sites = {item.batch.site_id for item in items if item.changed}
    forgotten = {site: store.forgotten(site) for site in sites}
    return [
        record
        for item in items
        if item.changed
        for record in forgotten[item.batch.site_id].screen_feed(item.changed)
    ]
