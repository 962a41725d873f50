"""Writes pages to the store in batches and in order, and then their posts to the feeds."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

from scrapy.crawler import Crawler

from forumspider.failures import CrawlError, Outcome
from forumspider.feeds.announcer import Announcer
from forumspider.store import open_store
from forumspider.store.feed import FeedRecord
from forumspider.store.protocols import Store
from forumspider.visits.ports import PageItem

logger = logging.getLogger(__name__)

T = TypeVar("T")

BATCH_PAGES = 200
BATCH_SECONDS = 0.5


class StorePipeline:
    """After one failure it writes nothing more, as later state would cover the lost posts."""

    store: Store

    def __init__(self, crawler: Crawler) -> None:
        self.failure: CrawlError | None = None
        self._crawler = crawler
        self._queue: list[PageItem] = []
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
            try:
                await self.announcer.announce(await self.call(lambda store: _write(store, items)))
            except CrawlError as error:
                self._fail(error)
            except Exception as error:
                logger.debug("Storing failed.", exc_info=True)
                message = f"Storing failed ({error!r}): run again with -L DEBUG, and report it."
                self._fail(CrawlError(Outcome.STORE_FAILURE, message))

    def _fail(self, error: CrawlError) -> None:
        self.failure = error
        self._on_failure()

    async def call(self, work: Callable[[Store], T]) -> T:
        # SQLite stays on the loop: in a thread it would only fight for the GIL.
        return await asyncio.to_thread(work, self.store) if self.store.remote else work(self.store)


def _write(store: Store, items: list[PageItem]) -> list[FeedRecord]:
    store.write([item.batch for item in items])
    sites = {item.batch.site_id for item in items if item.changed}
    forgotten = {site: store.forgotten(site) for site in sites}
    return [
        record
        for item in items
        if item.changed
        for record in forgotten[item.batch.site_id].screen_feed(item.changed)
    ]
