"""Scrapy's CLOSESPIDER_* limits, telling the spider which one was reached."""

from scrapy.extensions.closespider import CloseSpider

from forumspider.spiders.base import VisitSpider


class NamedLimits(CloseSpider):
    """Scrapy gives the reason only once the spider has closed, too late for a visit's record."""

    def _close_spider(self, reason: str, *, error: bool = False) -> None:
        if isinstance(self.crawler.spider, VisitSpider):
            self.crawler.spider.reach_limit(reason.upper(), failure=error)
        super()._close_spider(reason, error=error)
