"""Scrapy's feed exports, fed by the store instead of by items."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from forumspider.failures import BadArgument, CrawlError, Outcome
from forumspider.store.feed import FeedRecord


class PostFeeds(FeedExporter):
    """Writes posts once they are stored.

    A post reaches a feed only once, so a feed that cannot be written ends the crawl.
    """

    _started = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        feeds = super().from_crawler(crawler)
        crawler.signals.disconnect(feeds.item_scraped, signals.item_scraped)
        return feeds

    @property
    def uris(self) -> list[str]:
        return [slot.uri for slot in self.slots]

    async def start(self) -> None:
        if len(self.slots) < len(self.feeds):
            raise BadArgument("A feed's name has an unknown %(placeholder)s.")
        with self._failing_as(Outcome.BAD_ARGUMENT, "choose another path"):
            for slot in self.slots:
                if slot.store_empty:
                    await slot.start_exporting()
        self._started = True

    async def export(self, records: Sequence[FeedRecord], spider: Spider) -> None:
        cure = "make room and run the crawl again, and `forumspider export` has every post"
        with self._failing_as(Outcome.STORE_FAILURE, cure):
            for record in records:
                await self._export_item(record, spider)
            for slot in self.slots:
                if slot.file:
                    slot.file.flush()

    async def close_spider(self, spider: Spider) -> None:
        # A crawl that never began, for a mistyped argument say, leaves the files alone.
        if self._started:
            await super().close_spider(spider)

    @contextmanager
    def _failing_as(self, outcome: Outcome, cure: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._started = False
            names = ", ".join(self.uris)
            message = f"The feed {names} cannot be written ({error.strerror or error}): {cure}."
            raise CrawlError(outcome, message) from error
