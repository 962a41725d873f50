"""Scrapy's CLOSESPIDER_* limits, telling the spider which one was reached."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider
from scrapy.http import Response

from forumspider.middlewares.url_filter import redirect_dropped
from forumspider.spiders.base import VisitSpider


class NamedLimits(CloseSpider):
    """Scrapy gives the reason only once the spider has closed, too late for a visit's record."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._count_redirect, redirect_dropped)

    def _count_redirect(self, request: Request) -> None:
        assert self.crawler.spider is not None
        self.page_count(Response(request.url), request, self.crawler.spider)

    def _close_spider(self, reason: str, *, error: bool = False) -> None:
        if isinstance(self.crawler.spider, VisitSpider):
            self.crawler.spider.reach_limit(reason.upper(), failure=error)
        super()._close_spider(reason, error=error)
