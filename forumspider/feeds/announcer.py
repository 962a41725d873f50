"""Tells the feeds, the stats and Scrapy's extensions of each post that was stored."""

from collections.abc import Sequence

from pydispatch.dispatcher import getReceivers  # type: ignore[import-untyped]
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats

from forumspider.failures import BadArgument
from forumspider.feeds.extension import PostFeeds
from forumspider.store.feed import FeedRecord


class Announcer:
    """To Scrapy an item is a post, as in CLOSESPIDER_ITEMCOUNT.

    A signal for each post costs more than storing it, so it is sent only if someone listens.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.feeds = crawler.get_extension(PostFeeds)
        if stats := crawler.get_extension(CoreStats):
            crawler.signals.disconnect(stats.item_scraped, signals.item_scraped)
        self.followed = bool(getReceivers(crawler, signals.item_scraped))

    async def start(self) -> None:
        if self.feeds:
            await self.feeds.start()
        elif self._crawler.settings.getdict("FEEDS"):
            message = "The feed cannot be set up: check its format and its address."
            raise BadArgument(message)

    async def announce(self, records: Sequence[FeedRecord]) -> None:
        crawler, spider = self._crawler, self._crawler.spider
        assert spider is not None
        crawler.stats.inc_value("item_scraped_count", len(records))
        if self.feeds and records:
            await self.feeds.export(records, spider)
        for record in records if self.followed else ():
            await crawler.signals.send_catch_log_async(
                signals.item_scraped, item=record, response=None, spider=spider
            )
